import { relative } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import type { RequestedFile } from "../js/protocol.ts";
import { settings } from "./installation.ts";
import { withoutTypeChecks } from "./ts_jest.ts";
import type { ProjectConfig, TestFile } from "./types.ts";

const RUNTIME = fileURLToPath(new URL("runtime.cjs", import.meta.url));

/** The `runtime` that each adjusted config had. */
export const ownRuntimes = new WeakMap<ProjectConfig, string | undefined>();

/** The files that Jest found, within the user's `files`, by path and then by project, set up to be observed. */
export function arrangeSuite(found: TestFile[]): TestFile[] {
  const patterns = settings.include.map((source) => new RegExp(source));
  const isIncluded = ({ path }: TestFile) =>
    patterns.length === 0 || patterns.some((pattern) => pattern.test(relative(process.cwd(), path)));
  for (const context of new Set(found.map((file) => file.context))) {
    const config = { ...settings.ignoreTypes ? withoutTypeChecks(context.config) : context.config, runtime: RUNTIME };
    ownRuntimes.set(config, context.config.runtime);
    context.config = config;
  }
  return found.filter(isIncluded).sort((a, b) => a.path === b.path ? 0 : a.path < b.path ? -1 : 1);
}

export function selectFiles(suite: TestFile[], requested: RequestedFile[] | undefined): TestFile[] {
  if (!requested) return suite;
  const places = new Map(requested.map(({ path }, index) => [path, index]));
  return suite.filter(({ path }) => places.has(path)).sort((a, b) => places.get(a.path)! - places.get(b.path)!);
}
