import { join, resolve } from "node:path";
import { exists, inspect, inspectTarget } from "../file_info.ts";
import { messageOf, Refusal } from "../refusal.ts";

export const DEFAULT_OUTPUT = "mutation-results";
export const JOURNAL = "journal.jsonl";
export const REPORT = "report.json";
export const PAGE = "report.html";
export const MUTATIONS = "mutation.json";

const IGNORE_ALL = "# Written by Heni.\n*\n";

/** Whether a run wrote this directory. It is then no part of the source, whatever its name. */
export function isOutputDirectory(path: string): boolean {
  const ignoreFile = join(path, ".gitignore");
  return exists(join(path, JOURNAL)) && exists(ignoreFile) && Deno.readTextFileSync(ignoreFile) === IGNORE_ALL;
}

/** The output directories in a folder, the latest first. */
export function runsIn(folder: string): string[] {
  const paths = inspectTarget(folder)?.isDirectory
    ? [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name))
    : [];
  return paths.flatMap((path) => {
    const time = inspectTarget(join(path, JOURNAL))?.mtime?.getTime();
    return time === undefined ? [] : { path, time };
  }).sort((a, b) => b.time - a.time || (a.path < b.path ? 1 : -1)).map(({ path }) => path);
}

/** The absolute path for a run's output, which must not exist yet. */
export function newOutputPath(given: string): string {
  const path = resolve(given);
  if (!inspect(path)) return path;
  throw new Refusal(`The output directory ${given} exists already. Name a new one, or remove it first.`);
}

export function createOutputDirectory(path: string): void {
  try {
    Deno.mkdirSync(join(path, "logs"), { recursive: true });
    Deno.writeTextFileSync(join(path, ".gitignore"), IGNORE_ALL, { createNew: true });
  } catch (error) {
    throw new Refusal(
      `The output directory ${path} cannot be made: ${messageOf(error)}. Choose another with --output.`,
    );
  }
}
