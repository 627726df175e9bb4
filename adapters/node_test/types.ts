// The parts of node:test's tree of tests, Node 20 to 24, that Heni uses.

export interface TestError {
  message: string;
  failureType?: string;
  cause?: unknown;
}

export interface Test {
  name: string;
  /** `null` in the root, and in hooks. */
  parent: Test | null;
  root: Test;
  reportedType?: string;
  hookType?: string;
  /** Node 22 and later. */
  entryFile?: string | null;
  subtests: Test[];
  hooks: { before: Test[] };
  signal: AbortSignal;
  fn: () => void;
  passed: boolean;
  skipped: boolean;
  isTodo?: boolean;
  filtered?: boolean;
  finished: boolean;
  error: TestError | null;
  /** The root's: whether its results are out, what it says of errors outside tests, and how it ends. */
  reported?: boolean;
  diagnostics: string[];
  harness: { teardown(kill: boolean): Promise<void> };
  createSubtest(factory: unknown, name: unknown, options: unknown, ...rest: unknown[]): Pick<Test, "root" | "start">;
  start(): Promise<void>;
  run(...parameters: unknown[]): Promise<void>;
  runHook(name: string, parameters: { ctx: { signal: AbortSignal } }): Promise<void>;
  postRun(...parameters: unknown[]): void;
}

export const isSuite = (test: Test): boolean => test.reportedType === "suite";
