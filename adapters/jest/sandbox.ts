import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import vm from "node:vm";
import { createTransformer, jestPackage } from "./installation.ts";
import { RealmSnapshot } from "./realm_snapshot.ts";
import { createRuntime, StandardRuntime } from "./runtime.ts";
import { mappedStackTrace } from "./stack_trace.ts";
import { ownRuntimes } from "./suite.ts";
import type { FileResult, GlobalConfig, NodeEnvironment, Runtime, TestFile, Transformer } from "./types.ts";

type Circus = (...parameters: unknown[]) => Promise<FileResult>;
type Console = new (out: unknown, error: unknown, format: (type: string, text: string) => string) => unknown;

const require = createRequire(import.meta.url);
const NO_COVERAGE = { collectCoverage: false, collectCoverageFrom: [], coverageProvider: "babel" };
const MATCHERS = Symbol.for("$$jest-matchers-object");
/** jest-circus holds a file's tests and handlers, so it is loaded anew. Its dependencies are what takes time. */
const KEPT_PACKAGE = /^(?![./]|jest-circus\b)/;

/** Whether nothing but Jest's own Node environment and framework would set this file up. */
export function fitsSandbox({ path, context: { config } }: TestFile): boolean {
  return config.testEnvironment.endsWith("/jest-environment-node/build/index.js") &&
    /\/jest-circus\/(build\/)?runner\.js$/.test(config.testRunner) && !config.snapshotResolver &&
    !ownRuntimes.get(config) && !readFileSync(path, "utf8").includes("@jest-environment");
}

/**
 * A Node environment that runs one test file after another. Most of what Jest spends on a small file goes into a new
 * context and into loading `expect` there, so both are kept, and put back as they were after each file. The project's
 * modules and their dependencies still get a new registry every time.
 */
export class Sandbox {
  readonly #context: TestFile["context"];
  readonly #globalConfig: GlobalConfig;
  readonly #transformer: Transformer;
  /** The transformer's view of the texts that the runtime has read. */
  readonly #texts: Map<string, string>;
  readonly #environment: NodeEnvironment;
  readonly #framework: Runtime;
  readonly #snapshot: RealmSnapshot;
  readonly #serializers: { current(): unknown[]; original: unknown[] };
  #runtime?: Runtime;

  static async create(file: TestFile, globalConfig: GlobalConfig): Promise<Sandbox> {
    const texts = new Map<string, string>();
    const transformer = await createTransformer(file.context.config, texts);
    return new Sandbox(file, globalConfig, transformer, texts);
  }

  constructor(file: TestFile, globalConfig: GlobalConfig, transformer: Transformer, texts: Map<string, string>) {
    const { config, resolver } = this.#context = file.context;
    this.#globalConfig = globalConfig;
    this.#transformer = transformer;
    this.#texts = texts;
    const environment = this.#environment = createEnvironment(file, globalConfig);
    const { global } = environment;
    global.Error.prepareStackTrace = mappedStackTrace((path) => this.#runtime?.getSourceMaps().get(path));
    this.#framework = new StandardRuntime(
      config,
      environment,
      resolver,
      transformer,
      new Map(),
      NO_COVERAGE,
      file.path,
      globalConfig,
    );
    const load = <T>(name: string) => this.#framework.requireInternalModule(config.testRunner, name) as T;
    const { jestExpect } = load<{ jestExpect: object }>("@jest/expect");
    const { getSerializers } = load<{ getSerializers(): unknown[] }>("jest-snapshot");
    this.#serializers = { current: getSerializers, original: [...getSerializers()] };

    // Each run brings its own.
    for (const name of Object.keys(global.process.env)) if (name.startsWith("HENI_")) delete global.process.env[name];
    this.#snapshot = new RealmSnapshot(environment.getVmContext()!);
    this.#snapshot.add(jestExpect, 1);
    this.#snapshot.add(Reflect.get(global, MATCHERS), 2);
    this.#snapshot.add(global.process, 1);
    for (const name of Object.keys(config.globals)) this.#snapshot.add(Reflect.get(global, name), 8);
    for (const part of [environment, environment.fakeTimers, environment.fakeTimersModern]) this.#snapshot.add(part);
  }

  /** Does what `jest-runner` does between setting an environment up and tearing it down. */
  async run(path: string, variables: Record<string, string>): Promise<FileResult> {
    const [{ config, resolver }, environment, globalConfig] = [this.#context, this.#environment, this.#globalConfig];
    environment.global.console = createConsole(config.silent ?? globalConfig.silent);
    Object.assign(environment.global.process.env, variables);
    const runtime = this.#runtime = createRuntime(
      config,
      environment,
      resolver,
      this.#transformer,
      this.#texts,
      NO_COVERAGE,
      path,
      globalConfig,
    );
    const requireOwn = runtime.requireInternalModule.bind(runtime);
    runtime.requireInternalModule = (from, name) =>
      name && KEPT_PACKAGE.test(name) ? this.#framework.requireInternalModule(from, name) : requireOwn(from, name);
    try {
      for (const setupFile of config.setupFiles) {
        if (runtime.unstable_shouldLoadAsEsm(setupFile)) await runtime.unstable_importModule(setupFile);
        else {
          const setUp = runtime.requireModule(setupFile);
          if (typeof setUp === "function") await setUp();
        }
      }
      const circus = require(config.testRunner);
      return await ((circus.default ?? circus) as Circus)(globalConfig, config, environment, runtime, path);
    } catch (error) {
      // Its source maps go with the runtime.
      void (error as Error | undefined)?.stack;
      throw error;
    } finally {
      runtime.teardown();
    }
  }

  /** False if the last file changed the context for good. */
  reset(): boolean {
    const { global, moduleMocker, fakeTimers, fakeTimersModern } = this.#environment;
    fakeTimersModern.dispose();
    if (!this.#snapshot.restore()) return false;
    fakeTimers.reset();
    Object.assign(moduleMocker, new (moduleMocker.constructor as new (global: object) => object)(global));
    const serializers = this.#serializers.current();
    serializers.splice(0, serializers.length, ...this.#serializers.original);
    return true;
  }
}

/** Jest's context traps every access to a global, which is slow and keeps every value that was ever stored there. */
function createEnvironment({ path, context: { config } }: TestFile, globalConfig: GlobalConfig): NodeEnvironment {
  const { createContext } = vm;
  const { default: Environment } = require(config.testEnvironment);
  vm.createContext = () => createContext(vm.constants?.DONT_CONTEXTIFY ?? {});
  try {
    return new Environment({ globalConfig, projectConfig: config }, { console, docblockPragmas: {}, testPath: path });
  } finally {
    vm.createContext = createContext;
  }
}

let consoles: { CustomConsole: Console; NullConsole: Console } | undefined;

function createConsole(silent: boolean | undefined): typeof console {
  consoles ??= jestPackage<NonNullable<typeof consoles>>("@jest/console");
  const Kind = silent ? consoles.NullConsole : consoles.CustomConsole;
  return new Kind(process.stdout, process.stdout, (_type, text) => text) as typeof console;
}
