// Keeps what Node derives from a module's text, so that evaluating the module again costs little more than a call.
import { existsSync } from "node:fs";
import Module from "node:module";
import { dirname } from "node:path";
import { internal } from "./internals.ts";
import { TextCache } from "./text_cache.ts";

export interface CommonJsModule {
  filename: string;
  path: string;
  loaded: boolean;
  exports: unknown;
  load(filename: string): void;
  _compile(content: string, filename: string, format?: string): unknown;
}

interface Compiled {
  function?: (...parameters: unknown[]) => unknown;
  canParseAsESM?: boolean;
  sourceMapURL?: string;
}

interface CommonJsLoader {
  kIsExecuting: symbol;
  wrapSafe(filename: string, content: string, module: CommonJsModule, format?: string): Compiled;
}

type Resolve = (request: string, parent?: CommonJsModule, isMain?: boolean, options?: object) => string;
type Load = (request: string, parent?: CommonJsModule, ...rest: unknown[]) => unknown;
type Translate = (url: string, loaded: unknown, ...rest: unknown[]) => unknown;

const { apply } = Reflect;
const exists = existsSync;

export function cacheCompiledCode(): void {
  const stripped = new TextCache<string>();
  const stripTypes = (text: string, file: string) =>
    stripped.get(file, text, () => {
      type Stripper = { stripTypeScriptModuleTypes(text: string, file: string): string };
      return internal<Stripper>("modules/typescript").stripTypeScriptModuleTypes(text, file);
    });
  cacheCommonJs(stripTypes);
  cacheTypedModules(stripTypes);
  cacheResolutions();
}

function cacheCommonJs(stripTypes: (text: string, file: string) => string): void {
  const { wrapSafe, kIsExecuting } = internal<CommonJsLoader>("modules/cjs/loader");
  const { makeRequireFunction } = internal<{ makeRequireFunction(module: object): unknown }>("modules/helpers");
  const maps = internal<{ maybeCacheSourceMap(file: string, text: string, module: object): void }>(
    "source_map/source_map_cache",
  );
  const wrappers = new TextCache<Compiled>();
  const prototype = Module.prototype as unknown as CommonJsModule;
  const compile = prototype._compile;
  // Libraries such as rewire add code of their own around a module for a moment.
  const wrapping = () => Module.wrap("");
  const usualWrapping = wrapping();
  prototype._compile = function (content, filename, format) {
    if (format?.endsWith("typescript")) {
      content = stripTypes(content, filename);
      format = format === "typescript" ? undefined : format.slice(0, -"-typescript".length);
    }
    const compiled = format === "module" || typeof filename !== "string" || wrapping() !== usualWrapping
      ? undefined
      : wrappers.get(filename, content, () => wrapSafe(filename, content, this, format));
    if (!compiled?.function || compiled.canParseAsESM) return compile.call(this, content, filename, format);
    if (compiled.sourceMapURL) maps.maybeCacheSourceMap(filename, content, this);
    Reflect.set(this, kIsExecuting, true);
    const parameters = [this.exports, makeRequireFunction(this), this, filename, dirname(filename)];
    const result = apply(compiled.function, this.exports, parameters);
    Reflect.set(this, kIsExecuting, false);
    return result;
  };
}

function cacheTypedModules(stripTypes: (text: string, file: string) => string): void {
  const { translators } = internal<{ translators: Map<string, Translate> }>("modules/esm/translators");
  const [typed, plain] = [translators.get("module-typescript"), translators.get("module")!];
  if (!typed) return;
  const { stringify } = internal<{ stringify(source: unknown): string }>("modules/helpers");
  translators.set("module-typescript", function (this: unknown, url, loaded, ...rest) {
    // Later versions of Node wrap the source in a context.
    const isContext = typeof loaded === "object" && loaded !== null && Object.hasOwn(loaded, "source");
    const source = stripTypes(stringify(isContext ? Reflect.get(loaded, "source") : loaded), url);
    return plain.call(this, url, isContext ? { __proto__: null, ...loaded, source } : source, ...rest);
  });
}

/** Node forgets where a request led when it forgets the module. Edits that create or delete files run cold. */
function cacheResolutions(): void {
  const loader = Module as unknown as {
    _resolveFilename: Resolve;
    _load: Load;
    _pathCache: object;
    _cache: Record<string, CommonJsModule>;
  };
  const { _resolveFilename: resolve, _load: load, _cache: modules } = loader;
  const resolved = new Map<string, string>();
  const keyOf = (request: string, parent: CommonJsModule) => `${parent.path}\0${request}`;
  let hidden: CommonJsModule | undefined;
  const reveal = () => {
    if (hidden) modules[hidden.filename] = hidden;
    hidden = undefined;
  };
  loader._resolveFilename = function (request, parent, isMain, options) {
    reveal();
    if (options || !parent?.filename) return resolve.call(this, request, parent, isMain, options);
    const key = keyOf(request, parent);
    const known = resolved.get(key);
    if (known && (known[0] !== "/" || known.includes("/node_modules/") || exists(known))) return known;
    // An earlier run wrote the file, and it is gone.
    if (known) { for (const stale in loader._pathCache) Reflect.deleteProperty(loader._pathCache, stale); }
    return resolved.set(key, resolve.call(this, request, parent, isMain)).get(key)!;
  };
  // `import` enters a re-exported module in the cache before it runs. Node's shortcut for a request that it knows from
  // an earlier run would take that for a cycle and give empty exports, so the entry is hidden from the shortcut.
  loader._load = function (request, parent, ...rest) {
    const entry = parent ? modules[resolved.get(keyOf(request, parent)) ?? ""] : undefined;
    if (entry?.loaded === false) delete modules[(hidden = entry).filename];
    try {
      return load.call(this, request, parent, ...rest);
    } finally {
      reveal();
    }
  };
}
