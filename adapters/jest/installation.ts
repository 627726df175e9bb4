import { createRequire } from "node:module";
import process from "node:process";
import type { Settings } from "./types.ts";

export const settings: Settings = JSON.parse(process.env.HENI_JEST!);

/** The CommonJS modules that Node itself has loaded: those outside the tests' sandbox. */
export const outerModules = createRequire(import.meta.url).cache;

/** A package of the Jest that is running, wherever the package manager put it. */
export function jestPackage<T>(name: string): T {
  const core = Object.keys(outerModules).find((path) => path.endsWith("/@jest/core/build/index.js"))!;
  return createRequire(core)(name === "@jest/core" ? core : name);
}

export function isDependency(path: string): boolean {
  return path.includes("/node_modules/");
}

export function isProjectFile(path: string): boolean {
  return path.startsWith(`${settings.root}/`) && !isDependency(path.slice(settings.root.length));
}
