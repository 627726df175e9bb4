// Hooks such as ts-node's and `@babel/register`, which a host loads once.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { extname } from "node:path";
import type { CommonJsModule } from "./compile_cache.ts";
import { TextCache } from "./text_cache.ts";

type Hook = (module: CommonJsModule, filename: string) => void;
type Compilation = Parameters<CommonJsModule["_compile"]>;

const { _extensions: hooks } = Module as unknown as { _extensions: Record<string, Hook> };
const read = readFileSync;

/** What a hook hands on to be compiled, if it does not fill in the module by itself. */
function transform(hook: Hook, module: CommonJsModule, filename: string): Compilation | undefined {
  let compilation: Compilation | undefined;
  const compile = module._compile;
  module._compile = (...parameters) => compilation = parameters;
  try {
    hook(module, filename);
  } finally {
    module._compile = compile;
  }
  return compilation;
}

/**
 * Keeps what the hooks make of each text. They first get `sample` to transform, since some put off part of their
 * set-up until then, and it must be in place before the state of the process is taken as normal.
 */
export function settleRequireHooks(sample: string | undefined): void {
  const isNodes = (extension: string) => extension === ".node" || /\bloadSource\(/.test(String(hooks[extension]));
  const outputs = new TextCache<Compilation | undefined>();
  for (const extension of Object.keys(hooks).filter((extension) => !isNodes(extension))) {
    const hook = hooks[extension];
    try {
      if (extname(sample ?? "") === extension) {
        transform(hook, new Module(sample!) as unknown as CommonJsModule, sample!);
      }
    } catch {
      // The run will meet the same error, and report it.
    }
    hooks[extension] = (module, filename) => {
      let isNew = false;
      const compilation = outputs.get(filename, read(filename, "utf8"), () => {
        isNew = true;
        return transform(hook, module, filename);
      });
      if (compilation) module._compile(...compilation);
      else if (!isNew) hook(module, filename);
    };
  }
}
