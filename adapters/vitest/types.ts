// The parts of Vitest 4 and 5 that Heni uses. Members that start with `_` are internal to Vitest.
import type { RunRequest } from "../js/protocol.ts";

/** What the adapter tells the reporter and the host about the suite. */
export interface Settings {
  /** The user's `files`, as regular expressions for a path from the working directory. */
  filePatterns: string[];
}

/** A request as the runner gets it, with the place of its project in the config. */
export interface Plan extends RunRequest {
  projectIndex: number;
}

/** An error after Vitest has turned it into plain data. */
export interface SerializedError {
  name?: unknown;
  message?: unknown;
  stack?: unknown;
  code?: unknown;
  diff?: unknown;
  cause?: unknown;
  errors?: unknown;
  /** Such as `Function<RangeError>`. */
  constructor?: unknown;
  type?: unknown;
  /** Heni's mark on an error that a fixture threw. */
  inFixture?: unknown;
}

interface TaskBase {
  name: string;
  mode: "run" | "queued" | "skip" | "todo" | "only";
  result?: {
    state: string;
    errors?: SerializedError[];
    hooks?: Record<string, string>;
  };
}

export interface Test extends TaskBase {
  type: "test";
  retry?: unknown;
}

export interface Suite extends TaskBase {
  type: "suite";
  tasks: (Suite | Test)[];
}

export interface TestFile extends Suite {
  filepath: string;
}

export interface Runner {
  onBeforeRunFiles?(files: TestFile[]): unknown;
  onBeforeRunSuite?(suite: Suite): unknown;
  onBeforeRunTask?(test: Test): unknown;
  onBeforeTryTask?(test: Test, options: unknown): unknown;
  runTask?(test: Test): unknown;
  onTaskFinished?(test: Test): unknown;
  onAfterRunTask?(test: Test): unknown;
  onAfterRunSuite?(suite: Suite): unknown;
  onAfterRunFiles?(files: TestFile[]): unknown;
}

export type RunnerClass = new (config: unknown) => Runner;

/** What the runner needs of Vitest's modules, whose names and places differ by version. */
export interface RunnerParts {
  Runner: RunnerClass;
  test: object;
  bodyOf(test: Test): () => unknown;
}

export interface FetchResult {
  id?: string;
  url?: string;
  file?: string | null;
  code?: string;
  invalidate?: boolean;
}

export interface ModuleNode {
  id: string;
  meta?: FetchResult;
}

export interface EvaluatedModules {
  idToModuleMap: Map<string, ModuleNode>;
  getModuleByUrl(url: string): ModuleNode | undefined;
  ensureModule(id: string, url: string): ModuleNode;
  getModuleSourceMapById(id: string): unknown;
  clear(): void;
}

export interface ModuleRunner {
  evaluatedModules: EvaluatedModules;
  options: { createImportMeta(path: string): object };
  evaluator: {
    runInlinedModule(context: object, code: string, module: ModuleNode): Promise<unknown>;
    createRequire(url: string): unknown;
  };
  mocker: {
    constructor: { pendingIds: unknown[] };
    registeringMocks?: unknown;
    registries: Map<string, unknown>;
    getDependencyMockByUrl(url: string): unknown;
    reset(): void;
  };
  cachedModule(url: string, importer?: string): ModuleNode | Promise<ModuleNode>;
  import(id: string, options?: object): Promise<Record<string, unknown>>;
}

export type Rpc = Record<string, (...parameters: unknown[]) => unknown>;

export interface WorkerState {
  ctx: { files: { filepath: string }[] };
  config: { snapshotSerializers: string[] };
  evaluatedModules: EvaluatedModules;
  providedContext: { heni: Plan };
  rpc: Rpc;
  /** Set by the runner: a test or a hook timed out, and may yet go on. */
  heniTimedOut?: boolean;
  onCancel(listener: unknown): unknown;
  onCleanup(listener: () => unknown): void;
}

/** The globals that Vitest defines where tests run. */
export interface WorkerGlobal {
  __vitest_worker__: WorkerState;
  __vitest_mocker__: { moduleRunner: ModuleRunner };
}

export interface GraphNode {
  file: string | null;
  importers: Set<GraphNode>;
  transformResult: { deps?: string[]; dynamicDeps?: string[] } | null;
}

export interface ModuleGraph {
  fileToModulesMap: Map<string, Set<GraphNode>>;
  urlToModuleMap: Map<string, GraphNode>;
}

export interface ViteServer {
  config: { configFile?: string; configFileDependencies: string[] };
  environments: Record<string, { moduleGraph: ModuleGraph }>;
}

export interface ProjectConfig {
  pool: string;
  poolRunner?: { name: string; createPoolWorker(options: PoolOptions): PoolWorker };
  runner?: string;
  bail?: number;
  retry?: unknown;
  allowOnly: boolean;
  maxWorkers?: number;
  execArgv: string[];
  globalSetup: string[];
  snapshotEnvironment?: string;
  browser: { enabled: boolean };
  typecheck: { enabled: boolean; only: boolean };
  deps: { optimizer?: Record<string, { enabled?: boolean } | undefined> };
  experimental?: { viteModuleRunner?: boolean };
}

export interface Specification {
  project: Project;
  moduleId: string;
  pool: string;
  testLines?: number[];
}

export interface Project {
  name: string;
  config: ProjectConfig;
  vite: ViteServer;
  runner?: ModuleRunner;
  provide(key: string, value: unknown): void;
  globTestFiles(filters?: string[]): Promise<{ testFiles: string[] }>;
  createSpecification(file: string, lines: number[] | undefined, pool: string): Specification;
  _provided: object;
  _globalSetups?: unknown[];
  _initializeGlobalSetup(): Promise<void>;
  _teardownGlobalSetup(): Promise<void>;
}

export interface Vitest {
  version: string;
  distPath: string;
  projects: Project[];
  config: ProjectConfig & {
    changed?: unknown;
    shard?: unknown;
    passWithNoTests?: boolean;
    dangerouslyIgnoreUnhandledErrors: boolean;
    snapshotOptions: { updateSnapshot: string };
    sequence: { seed?: number; sequencer: new (vitest: Vitest) => object };
  };
  getRootProject(): Project;
  getRelevantTestSpecifications(filters: string[]): Promise<Specification[]>;
  runTestSpecifications(specifications: Specification[]): Promise<unknown>;
  invalidateFile(path: string): void;
}

export interface TestModule {
  project: Project;
  task: TestFile;
}

export interface PoolOptions {
  distPath: string;
  project: Project;
  environment: { name: string; options: unknown };
  env: Record<string, string | undefined>;
  execArgv: string[];
}

export interface PoolWorker {
  name: string;
  start(): Promise<void>;
  stop(): Promise<void>;
  send(message: never): void;
  on(event: string, listener: (value: unknown) => void): void;
  off(event: string, listener: (value: unknown) => void): void;
  deserialize(message: unknown): unknown;
}

/** The module `vitest/node`. */
export interface VitestApi {
  parseCLI(argv: string[]): { filter: string[]; options: Record<string, unknown> };
  createVitest(mode: "test", options: object): Promise<Vitest>;
  createMethodsRPC(project: Project): { fetch(...parameters: unknown[]): Promise<FetchResult> };
  ForksPoolWorker: new (options: PoolOptions) => PoolWorker;
  ThreadsPoolWorker: new (options: PoolOptions) => PoolWorker;
}
