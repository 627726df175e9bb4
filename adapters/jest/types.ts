// The parts of Jest 29 and 30 that Heni touches.

/** What Heni tells the code that it loads into Jest, in the variable `HENI_JEST`. */
export interface Settings {
  root: string;
  checkout: string;
  /** Regular expressions for the paths, from the working directory, of the user's `files`. Empty means all. */
  include: string[];
  ignoreTypes: boolean;
  /** Absolute paths of the files that the fault changed. A warm host learns them from each request instead. */
  edited: string[];
}

export interface ProjectConfig {
  runner: string;
  testRunner: string;
  testEnvironment: string;
  runtime?: string;
  snapshotResolver?: string;
  setupFiles: string[];
  silent?: boolean;
  globalSetup?: string;
  globalTeardown?: string;
  detectLeaks: boolean;
  transform: [pattern: string, path: string, options: Record<string, unknown>][];
  globals: Record<string, unknown>;
}

export interface GlobalConfig {
  globalSetup?: string;
  globalTeardown?: string;
  silent?: boolean;
}

/** A test file in one project. */
export interface TestFile {
  path: string;
  context: { config: ProjectConfig; resolver: unknown };
}

export interface FileResult {
  testExecError?: unknown;
  failureMessage?: string | null;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

export interface Environment {
  global: typeof globalThis;
  getVmContext(): object | null;
  handleTestEvent?(event: CircusEvent, state: CircusState): unknown;
}

export interface NodeEnvironment extends Environment {
  moduleMocker: object;
  fakeTimers: { reset(): void };
  fakeTimersModern: { dispose(): void };
}

export interface Transformed {
  code: string;
}

/** An instance of `ScriptTransformer`. */
export interface Transformer {
  transform(file: string, options: object, source: string): Transformed;
  transformAsync(file: string, options: object, source: string): Promise<Transformed>;
  transformJson(file: string, options: object, source: string): string;
  shouldTransform(file: string): boolean;
  requireAndTranspileModule(path: string, use: (exported: (...parameters: unknown[]) => unknown) => unknown): unknown;
  _buildCacheKeyFromFileInfo(source: string, file: string, ...rest: unknown[]): string;
  _getTransformPath(file: string): string | undefined;
  _cache: { transformedFiles: Map<string, unknown> };
}

export type RuntimeParameters = [
  config: ProjectConfig,
  environment: Environment,
  resolver: unknown,
  transformer: Transformer,
  files: Map<string, string>,
  coverage: unknown,
  testPath: string,
  globalConfig: GlobalConfig,
];

export interface Runtime {
  requireInternalModule(from: string, request?: string): unknown;
  requireModule(path: string): unknown;
  unstable_shouldLoadAsEsm(path: string): boolean;
  unstable_importModule(path: string): Promise<unknown>;
  getSourceMaps(): Map<string, string>;
  teardown(): void;
}

export interface Block {
  type: "describeBlock";
  name: string;
  children: (Block | Test)[];
}

export interface Test {
  type: "test";
  name: string;
  mode?: string;
  concurrent: boolean;
  /** Each is what was thrown, alone or before the error that marks the test's place. */
  errors: unknown[];
  asyncError: unknown;
}

export interface CircusEvent {
  name: string;
  test?: Test;
  describeBlock?: Block;
  hook?: { type: string };
  error?: unknown;
  promise?: unknown;
}

export interface CircusState {
  rootDescribeBlock: Block;
  randomize?: boolean;
  describeRetryOptions?: WeakMap<object, unknown>;
  unhandledErrors: unknown[];
}
