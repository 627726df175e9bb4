// Lets the project's Mocha read its own configuration, and stops it just before it would load anything.
import { existsSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { join } from "node:path";
import type { MochaClass } from "./types.ts";

export type Options = Record<string, unknown> & { require?: string[]; file?: string[] };

interface Helpers {
  handleRequires(modules?: string[]): Promise<object>;
  runMocha(mocha: unknown, options: Options): void;
}

interface NodeFlags {
  isNodeFlag(name: string): boolean;
  unparseNodeFlags(flags: object): string[];
}

const require = createRequire(import.meta.url);

export class CommandLine {
  readonly #directory: string;
  readonly #options: Options = {};
  readonly Mocha: MochaClass;
  /** What the `mocha` program would start Node with. */
  readonly nodeFlags: string[];
  /** Loads modules as `--require` does, and gives the root hooks and global fixtures that they export. */
  readonly handleRequires: Helpers["handleRequires"];

  constructor(directory: string, parameters: string[]) {
    this.#directory = directory;
    // A host never watches, and the watcher takes a tenth of its start.
    require.cache[this.#pathOf("cli/watch-run")] = Object.assign(new Module(""), { loaded: true });
    this.Mocha = this.#load("mocha");
    this.handleRequires = this.#load<Helpers>("cli/run-helpers").handleRequires;
    const { isNodeFlag, unparseNodeFlags } = this.#load<NodeFlags>("cli/node-flags");
    const { loadOptions } = this.#load<{ loadOptions(parameters: string[]): Options }>("cli/options");
    const { "node-option": nodeOptions, ...options } = loadOptions(parameters);
    const forNode: Options = {};
    for (const [name, value] of Object.entries(options)) {
      if (isNodeFlag(name)) forNode[name.replace(/^v8-/, "")] = value;
      else this.#options[name] = value;
    }
    this.nodeFlags = (nodeOptions as string[] | undefined)?.map((flag) => `--${flag}`) ?? unparseNodeFlags(forNode);
  }

  /** The options as Mocha's constructor would get them, but for what `--require` adds. */
  parse(): Promise<Options> {
    const helpers = this.#load<Helpers>("cli/run-helpers");
    return new Promise((resolve) => {
      helpers.handleRequires = () => Promise.resolve({});
      helpers.runMocha = (_, options) => resolve(options);
      // A reporter or an interface that `--require` registers is not there yet.
      const options = { ...this.#options, reporter: "spec", ui: "bdd" };
      this.#load<{ main(parameters: [], options: Options): void }>("cli/cli").main([], options);
    }).then((options) => ({ ...options as Options, ui: this.#options.ui }));
  }

  testFiles({ ignore = [], extension = [], file = [], recursive, sort, spec }: Options): string[] {
    type Found = string[] | { files: string[]; unmatchedFiles: unknown[] };
    const collect = this.#load<(options: object) => Found>("cli/collect-files");
    const found = collect({ ignore, extension, file, recursive, sort, spec });
    return Array.isArray(found) ? found : found.files;
  }

  #load<T>(name: string): T {
    return require(this.#pathOf(name));
  }

  #pathOf(name: string): string {
    const path = join(this.#directory, "lib", name);
    return existsSync(`${path}.cjs`) ? `${path}.cjs` : `${path}.js`;
  }
}
