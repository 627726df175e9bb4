// The user's paths and globs, for frameworks that read no globs.
import { existsSync, globSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { SuiteSetting } from "./adapter.ts";

type Patterns = Pick<SuiteSetting, "files" | "cwd">;

/** A glob enters `node_modules` only if it says so. What matches nothing stays, for the framework to explain. */
export function expandFiles({ files, cwd }: Patterns): string[] {
  return files.flatMap((file) => {
    if (!/[*?[{(]/.test(file) || existsSync(resolve(cwd, file))) return file;
    const exclude = (path: string) => basename(path) === "node_modules" && !file.includes("node_modules");
    const matches = globSync(file, { cwd, exclude }).sort();
    return matches.length > 0 ? matches : file;
  });
}

/** Those that exist: absolute, sorted, and each once. */
export function existingFiles(patterns: Patterns): string[] {
  const paths = expandFiles(patterns).map((path) => resolve(patterns.cwd, path));
  return [...new Set(paths)].filter((path) => existsSync(path)).sort();
}
