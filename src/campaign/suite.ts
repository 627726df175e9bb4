// What a case runs, with its names looked up and its programs found.
import { basename, dirname, join, normalize, resolve } from "node:path";
import { adapterOptions } from "../manifest/rules.ts";
import type { AdapterName, Case, Command, Manifest, Resource } from "../manifest/types.ts";
import { ancestors } from "../paths.ts";
import { findProgram, isExecutable, searchPath } from "../process/find_program.ts";
import { Refusal } from "../refusal.ts";
import type { Adapter } from "../suites/adapter.ts";
import { BUILT_IN } from "../suites/built_in.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import type { Retention } from "../workspace/workspace.ts";

export interface Tool {
  name: string;
  command: Command;
  /** Its absolute path on this machine; absent for `./...`, which is looked for in the workspace. */
  program?: string;
}

export interface Provider extends Resource {
  steps: Partial<Record<"setup" | "reset" | "teardown", Tool>>;
}

export type SuiteChoice = Pick<Case, "build" | "test" | "adapter" | "resources" | "confined">;

export interface Suite {
  /** Equal for equal choices. */
  key: string;
  build?: Tool;
  test?: Tool;
  adapter?: { name: AdapterName; files?: string[]; reports?: string[]; builtIn?: Adapter };
  /** In the order of acquisition. */
  resources: Provider[];
  retention: Retention;
  /** Whether its faults are generated ones, which may write only their own files. */
  confined: boolean;
}

const BUILD_DIRECTORIES: Record<string, string> = { cargo: "target", cabal: "dist-newstyle", stack: ".stack-work" };

/** Resolves each distinct choice once. */
export class Suites {
  readonly #suites = new Map<string, Suite>();
  readonly #providers = new Map<string, Provider>();

  constructor(readonly manifest: Manifest, readonly snapshot: Snapshot) {}

  /** Refuses if a program is missing or too old. */
  async resolve(choice: SuiteChoice): Promise<Suite> {
    const options = choice.adapter ? adapterOptions(choice.adapter) : undefined;
    const { confined = false } = choice;
    const key = JSON.stringify([choice.build, choice.test, options, choice.resources.toSorted(), confined]);
    if (this.#suites.has(key)) return this.#suites.get(key)!;

    const builtIn = options && options.name !== "heni-v1" ? (await BUILT_IN[options.name]()).adapter : undefined;
    const build = this.#tool(choice.build);
    const test = this.#tool(choice.test, options?.name === "junit" ? undefined : builtIn);
    if (test?.program) {
      await builtIn?.verify?.({ program: test.program, root: this.snapshot.root, cwd: this.#cwd(test.command) });
    }
    const resources = this.manifest.resources.filter(({ name }) => choice.resources.includes(name)).map((each) =>
      this.#provider(each)
    );
    const paths = [...new Set([...retained(build), ...retained(test, builtIn)])];
    // What a framework retains for itself, it keeps right under any arguments.
    const owner = paths.length === 0
      ? ""
      : JSON.stringify([build?.name ?? (builtIn?.retain ? options?.name : test?.name), paths]);
    const suite = {
      key,
      build,
      test,
      adapter: options && { ...options, builtIn },
      resources,
      retention: { owner, paths },
      confined,
    };
    this.#suites.set(key, suite);
    return suite;
  }

  #provider(resource: Resource): Provider {
    if (!this.#providers.has(resource.name)) {
      const [setup, reset, teardown] = [resource.setup, resource.reset, resource.teardown].map((name) =>
        this.#tool(name)
      );
      this.#providers.set(resource.name, { ...resource, steps: { setup, reset, teardown } });
    }
    return this.#providers.get(resource.name)!;
  }

  #cwd(command: Command): string {
    return resolve(this.snapshot.root, command.workingDirectory ?? ".");
  }

  #tool(name: string | null | undefined, framework?: Adapter): Tool | undefined {
    if (!name) return undefined;
    const command = this.manifest.commands[name];
    const { executable } = command;
    if (executable.startsWith("./")) return { name, command };
    const cwd = this.#cwd(command);
    const path = searchPath({ PATH: command.environment.PATH ?? Deno.env.get("PATH") });
    const own = [
      ...ancestors(cwd).map((directory) => join(directory, "node_modules", ".bin")),
      // Those of tox and nox hold an installed copy of the project, which no edit reaches.
      ...ancestors(cwd).flatMap((directory) =>
        this.snapshot.environments.filter(({ source }) => dirname(source) === directory)
      ).map(({ source }) => join(source, "bin")),
    ];
    const program = executable.includes("/")
      ? [resolve(cwd, executable)].find(isExecutable)
      : findProgram(executable, framework ? [...own, ...path] : [...path, ...own], cwd) ??
        (executable === "deno" ? Deno.execPath() : undefined);
    if (program) return { name, command, program };
    const cure = framework?.installHint ??
      (/\s/.test(executable)
        ? "No shell is involved: give the program and its arguments apart."
        : `Install it, or name it as "./..." if the build makes it.`);
    throw new Refusal(
      `The program "${executable}" of the command "${name}" was not found in the project or on PATH. ${cure}`,
    );
  }
}

function retained(tool: Tool | undefined, adapter?: Adapter): string[] {
  if (!tool) return [];
  const { executable, workingDirectory, retain } = tool.command;
  const usual = adapter?.retain ?? [BUILD_DIRECTORIES[basename(executable)] ?? []].flat();
  return (retain ?? usual.map((path) => join(workingDirectory ?? ".", path))).map((path) =>
    normalize(path).replace(/\/$/, "")
  );
}

/** The suite of `sweep`, `try` and `tests`: the manifest's defaults, or else the one that all its cases share. */
export function defaultChoice({ defaults, cases }: Manifest): SuiteChoice {
  if (defaults?.test) return defaults;
  const tested = cases.filter((each) => each.test);
  if (new Set(tested.map(({ build, test, adapter }) => JSON.stringify([build, test, adapter]))).size === 1) {
    return { ...tested[0], confined: undefined };
  }
  throw new Refusal('The config names no suite of its own. Give defineConfig a "test" (in a manifest: "defaults").');
}
