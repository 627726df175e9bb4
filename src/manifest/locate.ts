import { basename, join, relative, resolve } from "node:path";
import { exists, inspectTarget } from "../file_info.ts";
import { ancestors } from "../paths.ts";
import { Refusal } from "../refusal.ts";

export const CONFIG_NAME = "heni.config.ts";
export const DEFAULT_NAMES = [CONFIG_NAME, "heni.json", "heni.jsonc"];

export function isManifestPath(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

/** The absolute path of the config: the one given, or the default one in the given directory. */
export function locateConfig(given = ".", directory = "."): string {
  const path = resolve(directory, given);
  const found = inspectTarget(path);
  if (!found) {
    const cure = /^[\w-]+$/.test(given)
      ? `Check the path; to take one case, give --case ${given}.`
      : 'Check the path, or run "heni init" to write one.';
    throw new Refusal(`There is no config at ${given}. ${cure}`);
  }
  if (!found.isDirectory) {
    if (/\/faults\/.*\.heni\.ts$/.test(path)) {
      throw new Refusal(
        `${given} is a saved fault, not a config. Take it by its ID: --case ${basename(path, ".heni.ts")}`,
      );
    }
    if (isManifestPath(path) || /\.m?[tj]s$/.test(path)) return path;
    throw new Refusal(`${given} is not a config: its name must end in .ts, .json or .jsonc.`);
  }
  const standard = configIn(path);
  if (standard) return standard;
  const above = ancestors(path).values().map(configIn).find(Boolean);
  const cure = above
    ? `Run Heni beside ${relative(Deno.cwd(), above)} or name it, or run "heni init" to write one here.`
    : 'Run "heni init" to write one, or name a config.';
  throw new Refusal(`There is no heni.config.ts or heni.json in ${path}. ${cure}`);
}

function configIn(directory: string): string | undefined {
  return DEFAULT_NAMES.map((name) => join(directory, name)).find(exists);
}
