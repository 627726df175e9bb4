// Heni's modules may be files or URLs, and a packed copy holds JavaScript.
import { fileURLToPath } from "node:url";
// These are started by URL, and a package holds only what its module graph does.
import type {} from "../cli/engine.ts";
import type {} from "../config/evaluate.ts";

const TOP = new URL("../../", import.meta.url);

/** The URL of one of Heni's modules, given its path with no extension. */
export function ownModule(path: string): string {
  return new URL(path + (import.meta.url.endsWith(".js") ? ".js" : ".ts"), TOP).href;
}

/** What a process must be allowed to read in order to load them. */
export function ownDirectories(): string[] {
  return TOP.protocol === "file:" ? [fileURLToPath(TOP)] : [];
}
