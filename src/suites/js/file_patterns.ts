import { posix } from "node:path";
import { picomatch } from "../../deps/picomatch.ts";
import type { SuiteSetting } from "../adapter.ts";

/** The user's `files` (paths, folders or globs) as regular expressions over paths from the working directory. */
export function filePatterns({ files, cwd }: Pick<SuiteSetting, "files" | "cwd">): string[] {
  return files.map((file) => posix.relative(cwd, posix.resolve(cwd, file))).flatMap((path) => [
    path === "" ? "" : `^${RegExp.escape(path)}(/|$)`,
    picomatch.makeRe(path || "**", { dot: true }).source,
  ]);
}
