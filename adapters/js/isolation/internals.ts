import { createRequire } from "node:module";
import process from "node:process";

const FLAG = "--expose-internals";
const require = createRequire(import.meta.url);

/** Whether this process or thread was started with `ISOLATION_ARGUMENTS`. */
export const hasInternals: boolean = process.execArgv.includes(FLAG);

// The processes that tests fork must start as they do in a cold run.
if (hasInternals) process.execArgv.splice(process.execArgv.indexOf(FLAG), 1);

/** One of Node's own modules, by its path under `lib/internal/`. Node has no public way to forget an ES module. */
export function internal<T>(id: string): T {
  if (!hasInternals) throw new Error(`A warm host must be started with ${FLAG}`);
  return require(`internal/${id}`);
}

/** Node's record of one of its own modules. */
export interface CoreModule {
  id: string;
  exports: object;
  loaded: boolean;
  /** Runs whenever `require` or `import` asks for the module. */
  compileForPublicLoader(): object;
}

export function coreModule(id: string): CoreModule {
  return internal<{ loadBuiltinModule(id: string): CoreModule }>("modules/helpers").loadBuiltinModule(id);
}

export interface EsmLoader {
  loadCache: Map<string, unknown>;
  /** Without a parent, the module is the program's entry. */
  import(specifier: string, parent: string | undefined, ...rest: unknown[]): Promise<unknown>;
}

export function esmLoader(): EsmLoader {
  return internal<{ getOrInitializeCascadedLoader(): EsmLoader }>("modules/esm/loader").getOrInitializeCascadedLoader();
}
