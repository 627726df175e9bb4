// What a live worker keeps from run to run: transformed and compiled code, by the text that it came from.
import { readFileSync } from "node:fs";
import vm from "node:vm";
import { stampOf } from "../stamp.ts";
import type { FetchResult, ModuleRunner } from "../types.ts";

/** Enough for the original text to outlast a few faults in a row. */
const MOST_TEXTS = 6;
const read = readFileSync;

interface Entry {
  result: FetchResult;
  stamp: string;
  /** The least recently used comes first. */
  byText: Map<string, FetchResult>;
}

export class TransformCache {
  readonly #entries = new Map<string, Entry>();

  /** The result for `key` if the file has a text that was seen before, or else that of `transform`. */
  async get(key: string, transform: () => Promise<FetchResult>): Promise<FetchResult> {
    const entry = this.#entries.get(key);
    if (entry && (!entry.result.file || stampOf(entry.result.file) === entry.stamp)) return entry.result;
    const result = entry?.byText.get(textOf(entry.result.file)) ?? await transform();
    const byText = entry?.byText ?? new Map<string, FetchResult>();
    const text = textOf(result.file);
    byText.delete(text);
    byText.set(text, result);
    if (byText.size > MOST_TEXTS) byText.delete(byText.keys().next().value!);
    // Every run starts with no modules, and an invalidation would evaluate one twice.
    if (result.invalidate) result.invalidate = false;
    this.#entries.set(key, { result, byText, stamp: result.file ? stampOf(result.file) : "" });
    return result;
  }
}

function textOf(path: string | null | undefined): string {
  try {
    return read(path!, "latin1");
  } catch {
    return "\0";
  }
}

/** Compiles each transform once, and decodes its source map once. Reusing the function keeps it optimised, too. */
export function cacheCompilation({ evaluator, evaluatedModules }: ModuleRunner): void {
  const functions = new WeakMap<object, unknown>();
  const evaluate = evaluator.runInlinedModule.bind(evaluator);
  const compile = vm.runInThisContext;
  let pending: object | undefined;
  // The evaluator wraps the code and hands it to this function before it first waits.
  vm.runInThisContext = (code, options) => {
    const meta = pending;
    pending = undefined;
    if (!meta) return compile(code, options);
    return functions.get(meta) ?? functions.set(meta, compile(code, options)).get(meta);
  };
  evaluator.runInlinedModule = (context, code, module) => {
    pending = module.meta;
    try {
      return evaluate(context, code, module);
    } finally {
      pending = undefined;
    }
  };

  const maps = new WeakMap<object, unknown>();
  const decode = evaluatedModules.getModuleSourceMapById.bind(evaluatedModules);
  evaluatedModules.getModuleSourceMapById = (id) => {
    const meta = evaluatedModules.idToModuleMap.get(id)?.meta;
    return meta ? maps.get(meta) ?? maps.set(meta, decode(id)).get(meta) : decode(id);
  };
}
