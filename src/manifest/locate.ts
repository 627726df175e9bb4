import { join, resolve } from "node:path";
import { exists, inspectTarget } from "../file_info.ts";
import { Refusal } from "../refusal.ts";

const DEFAULT_NAMES = ["heni.config.ts", "heni.json", "heni.jsonc"];

export function isManifestPath(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

/** The absolute path of the config: the one given, or the default one in the given or the current directory. */
export function locateConfig(given = "."): string {
  const path = resolve(given);
  const found = inspectTarget(path);
  if (!found) throw new Refusal(`There is no config at ${given}. Check the path, or run "heni init" to write one.`);
  if (!found.isDirectory) {
    if (isManifestPath(path) || /\.m?[tj]s$/.test(path)) return path;
    throw new Refusal(`${given} is not a config: its name must end in .ts, .json or .jsonc.`);
  }
  const standard = DEFAULT_NAMES.map((name) => join(path, name)).find((each) => exists(each));
  if (standard) return standard;
  throw new Refusal(
    `There is no heni.config.ts or heni.json in ${path}. Run "heni init" to write one, or name a config.`,
  );
}
