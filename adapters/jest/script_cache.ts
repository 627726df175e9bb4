import vm from "node:vm";

type Import = (...parameters: unknown[]) => unknown;

type Options = Pick<vm.ScriptOptions, "filename" | "lineOffset"> & { importModuleDynamically?: unknown };

interface Compiled {
  code: string;
  script: vm.Script;
  /** That of the runtime that last asked for the script. */
  importModule: Import;
}

const TEXTS_KEPT = 3;
const { Script, compileFunction } = vm;
const scripts = new Map<string, Compiled[]>();

/** A script belongs to no context, so one compilation, with the bytecode that it gathers, serves every sandbox. */
function compiled(key: string, code: string, options: Options, wrap = (text: string) => text): vm.Script {
  const entries = scripts.get(key) ?? [];
  let entry = entries.find((each) => each.code === code);
  if (!entry) {
    const importModuleDynamically = (...parameters: unknown[]) => entry!.importModule(...parameters) as vm.Module;
    const script = new Script(wrap(code), { ...options, importModuleDynamically });
    entry = { code, script, importModule: importModuleDynamically };
  }
  entry.importModule = options.importModuleDynamically as Import;
  if (entries[0] !== entry) scripts.set(key, [entry, ...entries.filter((each) => each !== entry)].slice(0, TEXTS_KEPT));
  return entry.script;
}

/** Jest compiles every module anew for each test file: version 29 as a script, version 30 as a function. */
export function cacheScripts(): void {
  const isJests = (options?: Options) => typeof options?.importModuleDynamically === "function";
  vm.Script = new Proxy(Script, {
    construct: (target, [code, options], newTarget) =>
      isJests(options) && code.startsWith('({"Object.<anonymous>":')
        ? compiled(options.filename, code, options)
        : Reflect.construct(target, [code, options], newTarget),
  });
  vm.compileFunction = (code, parameters = [], options = {}) => {
    const { filename, parsingContext, importModuleDynamically } = options;
    if (!isJests(options) || !parsingContext || parameters[0] !== "module") {
      return compileFunction(code, parameters, options);
    }
    const wrap = (text: string) => {
      // This throws Jest's own syntax error, and keeps stray braces from closing the wrapper.
      compileFunction(text, parameters, { filename });
      return `(function(${parameters}){\n${text}\n})`;
    };
    const scriptOptions = { filename, lineOffset: -1, importModuleDynamically };
    return compiled(`${filename}\0${parameters}`, code, scriptOptions, wrap).runInContext(parsingContext);
  };
}
