// Node runs any file that it is given by name, and reads globs only from version 21 on, so Heni finds the files.
import { readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import type { SuiteSetting } from "../adapter.ts";
import { existingFiles } from "../expand_files.ts";

type Place = Pick<SuiteSetting, "files" | "cwd">;

const DEFAULT_CHOICE = /(^|\/)(test\/.+|test(-[^/]+)?|[^/]+[._-]test)\.[cm]?[jt]s$/s;
const OUTSIDE = /^\.\.\/|(^|\/)node_modules\//;

function isChosenByDefault(path: string): boolean {
  return DEFAULT_CHOICE.test(path) && !OUTSIDE.test(path);
}

function filesUnder(directory: string): string[] {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    return entry.name === "node_modules" ? [] : entry.isDirectory() ? filesUnder(path) : [path];
  });
}

/** The suite's files, absolute and sorted. A directory stands for Node's default choice in it. */
export function testFiles({ files, cwd }: Place): string[] {
  const found = existingFiles({ files: files.length > 0 ? files : ["."], cwd }).flatMap((path) => {
    if (!statSync(path).isDirectory()) return path;
    const base = relative(cwd, path).startsWith("..") ? join(path, "..") : cwd;
    return filesUnder(path).filter((file) => isChosenByDefault(relative(base, file)));
  });
  return [...new Set(found)].sort();
}

/** Those of `paths` that are files of the suite. */
export function amongTestFiles(paths: string[], place: Place): string[] {
  if (place.files.length === 0) return paths.filter((path) => isChosenByDefault(relative(place.cwd, path)));
  const suite = new Set(testFiles(place));
  return paths.filter((path) => suite.has(path));
}

/** A file as an argument that names it alone, where Node would read it as a glob that knows no backslash. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[(]/g, "[$&]").replace(/[{}\\]/g, "?");
}
