// Loading Chai costs more than the few tests of a typical run. All its state can be seen from its exports, so it stays
// loaded for as long as no run changes it, as a plug-in or a setting would.
import { createRequire } from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";
import type { ModuleReset } from "../js/isolation/module_reset.ts";
import { PropertySnapshot } from "../js/isolation/property_snapshot.ts";

/** Every object and class that can be reached through plain properties, and the functions at the top. */
function partsOf(exports: object): Set<object> {
  const parts = new Set([exports, ...Object.values(exports).filter((value) => typeof value === "function")]);
  for (const part of parts) {
    for (const { value } of Object.values(Object.getOwnPropertyDescriptors(part))) {
      if (typeof value === "object" && value !== null) parts.add(value);
    }
  }
  return parts;
}

/** Gives the check to make after each run. */
export async function keepChai(modules: ModuleReset): Promise<() => void> {
  const require = createRequire(`${process.cwd()}/`);
  let snapshots: PropertySnapshot[] = [];
  let kept: string[] = [];
  try {
    const entry = require.resolve("chai");
    const chai = await import(pathToFileURL(entry).href);
    const loaded = modules.loaded();
    if (loaded.every((path) => path.includes("/node_modules/"))) {
      snapshots = [...partsOf(chai.default ?? chai)].map((part) => new PropertySnapshot(part));
      kept = loaded.filter((path) => path.includes("/node_modules/chai/"));
    }
  } catch {
    // The project has no Chai, or its tests will show why it does not load.
  }
  const release = modules.keep(kept);
  modules.reset();
  return () => {
    if (snapshots.every((snapshot) => snapshot.restore() && !snapshot.changed)) return;
    snapshots = [];
    release();
    modules.reset();
  };
}
