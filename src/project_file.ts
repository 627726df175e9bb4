// Reads the settings that a project keeps for its other tools. Those tools refuse what is wrong in them, so this does not.
import { parseJsonc } from "./deps/jsonc.ts";
import { exists } from "./file_info.ts";
import { asTyped } from "./workspace/text.ts";

/** Deno takes the first that exists. */
export const DENO_CONFIGS = ["deno.json", "deno.jsonc"];

/** With LF line ends and no byte-order mark; empty if there is no such file. */
export function projectText(path: string): string {
  return exists(path) && Deno.statSync(path).isFile ? asTyped(Deno.readTextFileSync(path)) : "";
}

/** The fields of a JSON object, which may have comments and trailing commas; none if there is no such object. */
export function projectJson<Fields>(path: string): Partial<Fields> {
  const value = parseJsonc(projectText(path));
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}
