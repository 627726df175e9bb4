// What a suite saw of its tests, in the one shape that the verdict function reads.

/**
 * - `assertion`: a check that the test made.
 * - `error`: anything else that the test's body let escape.
 * - `hook`: a hook or fixture that served this test failed, before or after it.
 * - `timeout`: the framework's own time limit fired.
 * - `unknown`: the producer cannot say (heni-v1).
 */
export type FailureKind = "assertion" | "error" | "hook" | "timeout" | "unknown";

export interface TestFailure {
  kind: FailureKind;
  /** The error's class, or `""`. */
  type: string;
  /** The error's message, followed by those of its causes. */
  message: string;
  /** It may be the work of the write barrier. */
  denied?: boolean;
}

export interface TestResult {
  id: string;
  /** A parent that fails only because its child did has `passed`. Only a test's first try counts. */
  status: "passed" | "failed" | "skipped";
  failure?: TestFailure;
  /** The test's file from the source root, where the suite can run one file alone. */
  file?: string;
  /** The reach points that ran during this test, when the attempt asked for them. */
  reached?: number[];
}

/**
 * Something that went wrong outside any test.
 *
 * - `load`: code did not compile or load, so its tests were never reached.
 * - `hook`: a setup or teardown failed that belongs to no one test.
 * - `stray`: an unhandled error, or an exit in the middle of the run.
 * - `timeout`: the framework's own time limit fired.
 * - `protocol`: the evidence is missing or incomplete, which a timeout or a signal would explain.
 * - `breach`: it is wrong in a way that nothing would.
 */
export interface Problem {
  kind: "load" | "hook" | "stray" | "timeout" | "protocol" | "breach";
  message: string;
}

/** What it takes to make a failed property fail the same way again. */
export interface ReplayRecord {
  token: string;
  generator: string;
  failures: string[];
  counterexample: string[];
}

export interface SuiteEvidence {
  /** Such as `vitest/5.1.2`; both roles must agree on it. */
  producerVersion?: string;
  /** IDs are unique. */
  tests: TestResult[];
  /** Other tests that are known to exist, to offer in place of a misspelt ID. */
  unselectedIds?: string[];
  problems: Problem[];
  /** A test waited for nothing but timers, so its timeout owes nothing to a busy machine. */
  stalled?: boolean;
  /** The one process that ran the files in turn ended before the last of them. */
  unfinished?: boolean;
  replays?: ReplayRecord[];
  /** The reach points that ran outside any test, when the attempt asked for them. */
  reached?: number[];
  /** Absolute paths of source files that the tests loaded from the checkout instead of the workspace. */
  loadedFromCheckout?: string[];
}
