import { createRequire } from "node:module";
import process from "node:process";
import type { ProjectConfig, Settings, Transformer } from "./types.ts";

export const settings: Settings = JSON.parse(process.env.HENI_JEST!);

/** The CommonJS modules that Node itself has loaded: those outside the tests' sandbox. */
export const outerModules = createRequire(import.meta.url).cache;

const core = Object.keys(outerModules).find((path) => path.endsWith("/@jest/core/build/index.js"))!;

/** A package of the Jest that is running, wherever the package manager put it. */
export function jestPackage<T>(name: string, dependent = "@jest/core"): T {
  const pathOf = (each: string) => each === "@jest/core" ? core : createRequire(core).resolve(each);
  return createRequire(pathOf(dependent))(name === "@jest/core" ? core : name);
}

export function createTransformer(config: ProjectConfig, texts?: Map<string, string>): Promise<Transformer> {
  type Transform = { createScriptTransformer: typeof createTransformer };
  return jestPackage<Transform>("@jest/transform").createScriptTransformer(config, texts);
}

export function isDependency(path: string): boolean {
  return path.includes("/node_modules/");
}

export function isProjectFile(path: string): boolean {
  return path.startsWith(`${settings.root}/`) && !isDependency(path.slice(settings.root.length));
}
