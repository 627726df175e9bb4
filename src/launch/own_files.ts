// Heni's modules may be files or URLs, and a packed copy holds JavaScript.
import { fileURLToPath } from "node:url";

const TOP = new URL("../../", import.meta.url);

/** A package that `deno pack` built names its dependencies as npm does, and finds them in `node_modules`. */
export const IS_PACKED = import.meta.url.endsWith(".js");

/** The URL of one of Heni's modules, given its path with no extension. */
export function ownModule(path: string): string {
  return new URL(path + (IS_PACKED ? ".js" : ".ts"), TOP).href;
}

/** What a process must be allowed to read in order to load them. */
export function ownDirectories(): string[] {
  if (TOP.protocol !== "file:") return [];
  return [IS_PACKED ? fileURLToPath(TOP).replace(/(?<=\/node_modules)\/.*/, "") : fileURLToPath(TOP)];
}

/** Flags that let Deno fetch them for a module that is not one of them. */
export function ownImportFlags(): string[] {
  return TOP.protocol === "file:" || TOP.host === "jsr.io" ? [] : [`--allow-import=${TOP.host},jsr.io`];
}
