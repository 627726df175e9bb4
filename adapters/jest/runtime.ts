import { createRequire } from "node:module";
import { protectDiskCache } from "./disk_cache.ts";
import { jestPackage, settings } from "./installation.ts";
import { Run } from "./run.ts";
import { ownRuntimes } from "./suite.ts";
import type { TransformCache } from "./transform_cache.ts";
import type { Runtime, RuntimeParameters, Transformer } from "./types.ts";

type RuntimeClass = new (...parameters: RuntimeParameters) => Runtime;

const require = createRequire(import.meta.url);
const prepared = new WeakSet<Transformer>();
let transforms: TransformCache | undefined;

export const StandardRuntime = jestPackage<{ default: RuntimeClass }>("jest-runtime").default;

/**
 * Jest builds a `runtime` for each test file, whatever its project, environment and setup files, which makes it the
 * one place where Heni can join in and displace nothing. Jest `require`s the class, so `runtime.cjs` stands for it.
 */
export function provideRuntime(cache?: TransformCache): void {
  transforms = cache;
  require("./runtime.cjs").default = createRuntime;
}

/** Jest calls this with `new`. */
export function createRuntime(...parameters: RuntimeParameters): Runtime {
  const [config, environment, , transformer, texts, , testPath] = parameters;
  Run.current.observe(testPath, environment);
  if (!prepared.has(transformer)) {
    prepared.add(transformer);
    protectDiskCache(transformer);
    transforms?.shareTexts(texts);
    transforms?.attach(transformer, config);
    watchLoads(transformer);
  }
  const own = ownRuntimes.get(config);
  const Base: RuntimeClass = own ? require(own).default ?? require(own) : StandardRuntime;
  return new Base(...parameters);
}

function watchLoads(transformer: Transformer): void {
  for (const method of ["transform", "transformAsync", "transformJson"] as const) {
    const original: (file: string, options: object, source: string) => unknown = transformer[method].bind(transformer);
    Reflect.set(transformer, method, (file: string, options: object, source: string) => {
      Run.current.noteLoaded(file);
      return original(file, options, source);
    });
  }
  // Dependencies really are in the checkout, where a pattern such as `<rootDir>/node_modules/` would miss them.
  const { checkout, root } = settings;
  const shouldTransform = transformer.shouldTransform.bind(transformer);
  transformer.shouldTransform = (file) => {
    const isShared = file.startsWith(`${checkout}/`) && !file.startsWith(`${root}/`);
    return shouldTransform(isShared ? root + file.slice(checkout.length) : file);
  };
}
