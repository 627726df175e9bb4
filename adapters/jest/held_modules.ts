// The modules that a warm host's own process holds, outside the tests' sandbox.
import { fileURLToPath, pathToFileURL } from "node:url";
import { internal } from "../js/isolation/internals.ts";
import { isProjectFile, outerModules } from "./installation.ts";

type Loader = { getOrInitializeCascadedLoader(): { loadCache: Map<string, unknown> } };

const imported = internal<Loader>("modules/esm/loader").getOrInitializeCascadedLoader().loadCache;

export function importedFiles(): string[] {
  return [...imported.keys()].filter((url) => url.startsWith("file:")).map((url) => fileURLToPath(url));
}

export function isHeld(path: string): boolean {
  return path in outerModules || importedFiles().includes(path);
}

/** Lets go of one of the project's modules, and of those that it required. */
export function forget(path: string): void {
  if (!isProjectFile(path)) return;
  const children = outerModules[path]?.children ?? [];
  delete outerModules[path];
  // The cache's own `delete` leaves the key behind.
  Map.prototype.delete.call(imported, pathToFileURL(path).href);
  for (const child of children) if (child.filename in outerModules) forget(child.filename);
}
