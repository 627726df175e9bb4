// Evaluating every module again is most of a run. These shortcuts leave out the work that gives the same result each time.
import vm from "node:vm";
import type { FetchResult, ModuleRunner } from "../types.ts";
import type { TransformCache } from "./transform_cache.ts";

export function speedUpLoading(runner: ModuleRunner, transforms: TransformCache): void {
  skipTransport(runner, transforms);
  reuseFunctions(runner);
  reuseSourceMaps(runner);
  const { options } = runner;
  const createImportMeta = options.createImportMeta;
  const metas = new Map<string, object>();
  options.createImportMeta = (path) => ({ ...metas.get(path) ?? metas.set(path, createImportMeta(path)).get(path) });
}

/** Finds a module that is known, and that no mock can concern, without the layers that lead to the host. */
function skipTransport(runner: ModuleRunner, transforms: TransformCache): void {
  const { mocker, evaluatedModules } = runner;
  const ask = runner.cachedModule.bind(runner);
  runner.cachedModule = (url, importer) => {
    const mayBeMocked = mocker.constructor.pendingIds.length > 0 || mocker.registeringMocks ||
      (mocker.registries.size > 0 && mocker.getDependencyMockByUrl(url));
    const result = mayBeMocked ? undefined : transforms.peek(url);
    if (!result?.id || !result.url) return ask(url, importer);
    const known = evaluatedModules.getModuleByUrl(url);
    if (known?.meta) return known;
    const module = evaluatedModules.ensureModule(result.id, result.url);
    module.meta = result;
    return module;
  };
}

/** Compiles each transform once, which also keeps its functions optimised, and makes no `require` that is not used. */
function reuseFunctions({ evaluator }: ModuleRunner): void {
  const compiled = new WeakMap<FetchResult, { wrapper?: unknown; mayRequire: boolean }>();
  const evaluate = evaluator.runInlinedModule.bind(evaluator);
  const createRequire = evaluator.createRequire.bind(evaluator);
  const compile = vm.runInThisContext;
  // The evaluator calls the two functions below before it first waits.
  let pending: ReturnType<typeof compiled.get>;
  evaluator.runInlinedModule = (context, code, module) => {
    const meta = module.meta!;
    pending = compiled.get(meta) ?? compiled.set(meta, { mayRequire: /require|eval/.test(code) }).get(meta);
    try {
      return evaluate(context, code, module);
    } finally {
      pending = undefined;
    }
  };
  evaluator.createRequire = (url) => pending?.mayRequire === false ? undefined : createRequire(url);
  vm.runInThisContext = (code, options) => {
    const entry = pending;
    pending = undefined;
    return entry ? entry.wrapper ??= compile(code, options) : compile(code, options);
  };
}

function reuseSourceMaps({ evaluatedModules }: ModuleRunner): void {
  const maps = new WeakMap<FetchResult, unknown>();
  const decode = evaluatedModules.getModuleSourceMapById.bind(evaluatedModules);
  evaluatedModules.getModuleSourceMapById = (id) => {
    const meta = evaluatedModules.idToModuleMap.get(id)?.meta;
    return meta ? maps.get(meta) ?? maps.set(meta, decode(id)).get(meta) : decode(id);
  };
}
