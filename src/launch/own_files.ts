// Heni's modules may be files or URLs, and a packed copy holds JavaScript.
import { fileURLToPath } from "node:url";

const TOP = new URL("../../", import.meta.url);

/** A package that `deno pack` built names its dependencies as npm does, and finds them in `node_modules`. */
const IS_PACKED = import.meta.url.endsWith(".js");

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

/** Flags with which Deno runs one of them whatever project it is started in. */
export function ownRunFlags(): string[] {
  const packages = `--node-modules-dir=${IS_PACKED ? "manual" : "none"}`;
  return ["run", "-q", "--no-config", "--no-lock", "--no-prompt", packages];
}

/** Deno's arguments for one of the small programs that need all permissions: the watchdog, and the barrier's entry. */
export function helperArguments(path: string): string[] {
  return [...ownRunFlags(), "-A", ownModule(path)];
}

/** For Heni's own Deno processes. Deno would load what NODE_OPTIONS preloads, which is meant for the tests. */
export const HELPER_ENVIRONMENT = { NODE_OPTIONS: "", NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", RUST_BACKTRACE: "0" };
