import { createHash, randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { isProjectFile, outerModules, settings } from "./installation.ts";
import { compilesWithTypes } from "./ts_jest.ts";
import type { Transformer } from "./types.ts";

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** Code that Babel completes from other files. */
const MACRO = /[./]macro["']|@preval|@codegen/;

const digests = new Map<string, string>();

/** Whether what a file compiles to may change with the project's other scripts. */
export function dependsOnOthers(transformer: Transformer, file: string, source: string): boolean {
  return compilesWithTypes(transformer, file) || (isProjectFile(file) && MACRO.test(source));
}

/**
 * Jest keys a transform by the file and the config, so a fault in a project's own transformer, in a Babel plug-in or in
 * a file that they read would be hidden by the cache, or outlast its case there. This adds those files to the key.
 */
export function protectDiskCache(transformer: Transformer): void {
  const buildKey = transformer._buildCacheKeyFromFileInfo.bind(transformer);
  transformer._buildCacheKeyFromFileInfo = (source, file, ...rest) => {
    const inputs = [...Object.keys(outerModules).filter(isProjectFile), ...settings.edited.filter(isUnseenInput)];
    const salt = dependsOnOthers(transformer, file, source) ? randomUUID() : inputs.map(digestOf).join();
    return createHash("sha1").update(buildKey(source, file, ...rest) + salt).digest("hex");
  };
}

/** Node lists neither the data that a transformer reads nor the ES modules that it imports. */
function isUnseenInput(path: string): boolean {
  return !SCRIPT.test(path) || path.endsWith(".mjs");
}

function digestOf(path: string): string {
  if (!digests.has(path)) {
    digests.set(path, createHash("sha1").update(path).update(existsSync(path) ? readFileSync(path) : "").digest("hex"));
  }
  return digests.get(path)!;
}
