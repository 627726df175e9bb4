// The one interface between Heni and a test framework. Each folder beside this file implements it.
import type { SuiteEvidence } from "../evidence/suite_evidence.ts";

/** Source texts by their path under `adapters/`, imported `with { type: "text" }` since they need not be on disk. */
export type Assets = Record<string, string>;

/** Which tests to run. Running more is allowed: the rest is not judged, nor the exit code that it causes. */
export type Selection =
  | { kind: "all" }
  | TestSelection
  /** Whole files, as `TestResult.file` named them, in this order. */
  | { kind: "files"; files: string[] };

export interface TestSelection {
  kind: "tests";
  /** They need not exist. */
  ids: string[];
  /** A file that just adds other tests to the same process may stay unloaded. */
  onlyTheirFiles?: boolean;
}

/** The suite as the user described it, placed in one workspace. */
export interface SuiteSetting {
  /** The absolute path of the framework's program: the project's own, else the one on `PATH`. */
  program: string;
  /** The user's own arguments, with no subcommand: `--pool=forks`, not `run --pool=forks`. */
  arguments: string[];
  /** The user's `files`, from `cwd`: paths or globs. Empty means the framework's own choice. */
  files: string[];
  /** `junit` only: the paths or globs of the XML reports, from `cwd`. */
  reports: string[];
  /** The workspace's copy of the source root, a real path. Test IDs are relative to it. */
  root: string;
  /** The user's own source root, a real path, which no test should load. */
  checkout: string;
  /** Where commands run. */
  cwd: string;
  /** The whole environment that commands get. */
  environment: Readonly<Record<string, string>>;
  /** A directory outside the workspace for caches. It lasts as long as the workspace. */
  scratch: string;
  /** In a sweep types are not checked: turn off any checker that the framework would run. */
  ignoreTypes: boolean;
  /**
   * Writes assets to disk, once a run, and returns the directory that stands for `adapters/`.
   * TypeScript is stripped of its types: `a.ts` becomes the ES module `a.js`, and `a.cts` becomes `a.cjs`.
   */
  install(assets: Assets): Promise<string>;
}

export interface Launch {
  program: string;
  arguments: string[];
  /** Added to the setting's environment. */
  environment?: Record<string, string>;
}

export interface ExecOptions extends Launch {
  /** Gets every line, whole, whatever the log keeps. */
  onLine?: (line: string, stream: "stdout" | "stderr") => void;
  /** A query, such as a version or a list: its exit code is not the attempt's, and its output is no witness. */
  query?: boolean;
}

export interface Exit {
  /** `null` after death by a signal. */
  code: number | null;
  signal: string | null;
  /** Heni ended the process: time, memory or cancellation. Return what is known, and start nothing more. */
  cutShort: boolean;
  /** The head and tail of each stream. */
  stdout: string;
  stderr: string;
}

/** What one attempt is to do. */
export interface TestPlan {
  selection: Selection;
  /** The run may stop at the first failed test. It must not stop at a file that fails to load. */
  bail: boolean;
  /** The source is instrumented: fill in `reached` where possible. */
  reach: boolean;
  /** Record how to replay this test's property; given `token` and `generator`, replay it. */
  replay?: { testId: string; token?: string; generator?: string };
  /** The files that the fault changed, from the root. */
  edited: string[];
}

/** One run of the tests. All its processes share one deadline, one log and the `HENI_*` variables. */
export interface Attempt extends SuiteSetting, TestPlan {
  /** Fresh and empty, outside the workspace. */
  directory: string;
  /** Runs one process. The attempt's exit is that of the first that failed. */
  exec(options: ExecOptions): Promise<Exit>;
}

/** Where a framework's program was found in the checkout, before any run. */
export interface Installation {
  program: string;
  /** The source root and the suite's working directory, both in the checkout. */
  root: string;
  cwd: string;
}

export interface Adapter {
  /** How to install the framework, for the message that says it is missing. */
  installHint: string;
  /** Throws a `Refusal` if this installation cannot be used, as when it is too old. Keep it to milliseconds. */
  verify?(installation: Installation): void | Promise<void>;
  /** Build directories, from the working directory, that last from one attempt to the next. */
  retain?: string[];
  /** Whether each test file has its modules to itself, so that a file alone acts as it does in the whole suite. */
  isolatesFiles?: boolean;
  /** Runs the tests in new processes, as the framework's own command line does. This is the reference. */
  run(attempt: Attempt): Promise<SuiteEvidence>;
  /**
   * A program that serves many attempts in one workspace (see `adapters/js/serve.ts`), with the results of `run`.
   * `undefined` where this setting cannot be served warm.
   */
  host?(setting: SuiteSetting): Promise<Launch | undefined>;
  /** The files whose edits the host can serve, if not JavaScript's and TypeScript's. */
  hostedFiles?: RegExp;
}
