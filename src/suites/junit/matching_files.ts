import { existsSync, globSync } from "node:fs";
import { basename, resolve } from "node:path";

/** The absolute paths that exist and that `patterns` name or match, sorted. A glob does not enter `node_modules`. */
export function matchingFiles(patterns: string[], cwd: string): string[] {
  const exclude = (path: string) => basename(path) === "node_modules";
  const found = patterns.flatMap((pattern) =>
    existsSync(resolve(cwd, pattern)) ? pattern : globSync(pattern, { cwd, exclude })
  );
  return [...new Set(found.map((path) => resolve(cwd, path)))].sort();
}
