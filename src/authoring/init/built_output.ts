// Tests that load built output see a fault only after a build, even where the test script leaves that to its user.
import { dirname, join, normalize } from "node:path";
import { projectJson } from "../../project_file.ts";
import type { Finding } from "./finding.ts";
import type { Folder } from "./folder.ts";
import { scriptsOf } from "./scripts.ts";
import { TestSources } from "./test_sources.ts";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}(?:\/[^"'\n]*)?)["']/g;

/** Adds the project's `build` script, if the tests load what it writes. */
export function withBuild(finding: Finding, folder: Folder): Finding {
  const scripts = scriptsOf(folder).find(({ source, texts }) => source.includes(".json") && texts.has("build"));
  // A plain command may well build by itself.
  if (
    finding.build || Array.isArray(finding.runner) || !scripts || !loadsOutput(folder, finding.options?.files ?? [])
  ) return finding;
  return { ...finding, build: scripts.commandFor("build") };
}

function loadsOutput(folder: Folder, testFiles: string[]): boolean {
  const { compilerOptions } = projectJson<{ compilerOptions: { outDir?: string } }>(join(folder.path, "tsconfig.json"));
  const outputs = ["dist", compilerOptions?.outDir ?? []].flat().map((path) => join(String(path), "/"));
  const imported = [...new TestSources(folder).texts].flatMap(([path, text]) =>
    [...text.matchAll(RELATIVE_IMPORT)].map(([, specifier]) => join(dirname(path), specifier, "/"))
  );
  const entry = imported.includes("./") ? [String(folder.json("package.json").main)] : [];
  return [...testFiles, ...imported, ...entry].map((path) => normalize(`${path}/`))
    .some((path) => outputs.some((output) => output !== "./" && path.startsWith(output)));
}
