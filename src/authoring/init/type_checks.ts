// A config imports a package that the project may lack, which concerns editors and the project's own type checks.
import { join, normalize } from "node:path";
import { picomatch } from "../../deps/picomatch.ts";
import { inspect } from "../../file_info.ts";
import { ownDirectories } from "../../launch/own_files.ts";
import { VERSION } from "../../launch/version.ts";
import { shellWord } from "../../process/tool.ts";
import { projectJson } from "../../project_file.ts";
import type { Folder } from "./folder.ts";
import type { InitResult } from "./types.ts";

type FileLists = Record<"files" | "include" | "exclude", string[]>;

/** Those of Heni's files, as globs, that the project's `tsconfig.json` takes and could not compile. */
export function takenByCompiler(folder: Folder): string[] {
  if (!folder.has("tsconfig.json") || folder.dependsOn("@heni/cli")) return [];
  const { files, include = files ? [] : ["**"], exclude } = projectJson<FileLists>(join(folder.path, "tsconfig.json"));
  const covers = (patterns: string[] = [], path: string) =>
    [patterns].flat().map((pattern) => normalize(String(pattern)))
      .some((pattern) => picomatch([pattern, join(pattern, "**")])(path));
  return ["heni.config.ts", "faults/**/*.heni.ts"].filter((glob) => {
    const sample = glob.replace("**/*", "a");
    return covers(include, sample) && !covers(exclude, sample);
  });
}

export function typesAdvice(): InitResult["types"] {
  const [own] = ownDirectories();
  const clone = own && inspect(join(own, "src/config/mod.ts")) ? own : "PATH/TO/CLONE";
  const archive = shellWord(join(clone, `heni-cli-${VERSION}.tgz`));
  return {
    deno: `Add to "imports" in deno.json: "@heni/cli/config": ${JSON.stringify(join(clone, "src/config/mod.ts"))}`,
    node: `Run "deno pack" in ${clone}, and here: npm install --save-dev ${archive}`,
  };
}
