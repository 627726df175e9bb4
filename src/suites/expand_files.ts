import { existsSync, globSync } from "node:fs";
import { resolve } from "node:path";
import type { SuiteSetting } from "./adapter.ts";

/** The user's `files` for a framework that reads no globs. What matches nothing is left for it to explain. */
export function expandFiles({ files, cwd }: Pick<SuiteSetting, "files" | "cwd">): string[] {
  return files.flatMap((file) => {
    const matches = /[*?[{]/.test(file) && !existsSync(resolve(cwd, file)) ? globSync(file, { cwd }).sort() : [];
    return matches.length > 0 ? matches : [file];
  });
}
