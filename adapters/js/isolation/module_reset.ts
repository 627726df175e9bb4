import Module, { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { cacheCompiledCode, type CommonJsModule } from "./compile_cache.ts";
import { esmLoader } from "./internals.ts";

const commonJs = createRequire(import.meta.url).cache;
// The loader's own `delete` leaves the key behind.
const { delete: forget } = Map.prototype;

/**
 * Makes `require` and `import` evaluate anew every module that was loaded since its construction. Construct it once the
 * framework is loaded, in a process or thread that Node started with `ISOLATION_ARGUMENTS`.
 */
export class ModuleReset {
  readonly #esm = esmLoader().loadCache;
  readonly #residentPaths = new Set(Object.keys(commonJs));
  readonly #residentUrls = new Set(this.#esm.keys());
  readonly #residentChildren = Object.values(commonJs).map((module) => [module!.children, module!.children.length]);

  constructor() {
    cacheCompiledCode();
    this.#keepTransformers();
  }

  /** Whether a file stays loaded, so that a change to it would go unseen: refuse such a run. */
  holds(path: string): boolean {
    return this.#residentPaths.has(path) || this.#residentUrls.has(pathToFileURL(path).href);
  }

  /** Spares loaded files from resets until the function that it gives is called. */
  keep(paths: string[]): () => void {
    const urls = paths.map((path) => pathToFileURL(path).href);
    paths.forEach((path) => this.#residentPaths.add(path));
    urls.forEach((url) => this.#residentUrls.add(url));
    return () => {
      paths.forEach((path) => this.#residentPaths.delete(path));
      urls.forEach((url) => this.#residentUrls.delete(url));
    };
  }

  /** The files that were loaded since the last reset. */
  loaded(): string[] {
    const urls = [...this.#esm.keys()].filter((url) => url.startsWith("file:") && !this.#residentUrls.has(url));
    const paths = Object.keys(commonJs).filter((path) => !this.#residentPaths.has(path));
    return [...new Set([...paths, ...urls.map((url) => fileURLToPath(url))])];
  }

  reset(): void {
    for (const path in commonJs) {
      // A native addon cannot be loaded twice.
      if (!this.#residentPaths.has(path) && !path.endsWith(".node")) delete commonJs[path];
    }
    for (const url of this.#esm.keys()) {
      if (!this.#residentUrls.has(url) && !url.startsWith("node:")) forget.call(this.#esm, url);
    }
    for (const [children, length] of this.#residentChildren as [unknown[], number][]) children.length = length;
  }

  /** What a hook such as `@babel/register` loads before it hands a file on for compiling is part of that hook. */
  #keepTransformers(): void {
    const prototype = Module.prototype as unknown as CommonJsModule;
    const { load, _compile: compile } = prototype;
    const resident = this.#residentPaths;
    const transforming = new Set<CommonJsModule>();
    prototype.load = function (filename) {
      if (transforming.size > 0) resident.add(filename);
      else if (!resident.has(filename)) transforming.add(this);
      try {
        return load.call(this, filename);
      } finally {
        transforming.delete(this);
      }
    };
    prototype._compile = function (content, filename, format) {
      transforming.delete(this);
      return compile.call(this, content, filename, format);
    };
  }
}
