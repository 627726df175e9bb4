import type { LoadOptions } from "../manifest/load.ts";
import type { CaseResult, ObservedFailure } from "../report/types.ts";

/** What a run tells its caller as it goes. */
export type Progress =
  /** The work is known, and its output directory exists. */
  | { type: "start"; total: number; workers: number; output: string }
  /** Work that belongs to no one case has begun. */
  | { type: "phase"; description: string }
  | { type: "case-start"; caseId: string }
  /** The result is in the journal. */
  | { type: "case-end"; result: CaseResult }
  | { type: "notice"; message: string };

/** A failed test run, from which a {@link ReplayBuilder} reads a seed. */
export interface FailedRun {
  /** The case. */
  caseId: string;
  /** `replay` when the builder is asked about the run that it asked for. */
  stage: "test" | "replay";
  /** The tests that failed. */
  failures: ObservedFailure[];
  /** As its log has it. */
  stdout: string;
  /** As its log has it. */
  stderr: string;
}

/** What a failed property recorded, and how to make it happen again. */
export interface ReplayPlan {
  /** The seed. The replay must give the same one. */
  token: string;
  /** What else must not change, such as the library's version. */
  generator: string;
  /** The input that the property failed on. */
  counterexample?: string[];
  /** Added to the test command's arguments in the replay. */
  arguments?: string[];
  /** Added to its environment. */
  environment?: Record<string, string>;
}

/** Gives replay to a framework that Heni does not know. `undefined` leaves the run's own record, if any, as it is. */
export type ReplayBuilder = (run: FailedRun) => ReplayPlan | undefined | Promise<ReplayPlan | undefined>;

/** A build that passed. */
export interface FinishedBuild {
  /** The case. */
  caseId: string;
  /** Whether the fault is in place. */
  role: "baseline" | "candidate";
  /** The workspace's copy of the source root. */
  workspace: string;
  /** The hash of the staged source, which the build got as `HENI_BUILD_INPUT_ID`. */
  buildInputId: string;
}

/** Checks that a build's output is that of the staged source. `false`, or an error, is an `infrastructure-error`. */
export type BuildVerifier = (build: FinishedBuild) => boolean | void | Promise<boolean | void>;

/** What every command that runs tests accepts. */
export interface ExecutionOptions extends LoadOptions {
  /** How many cases run at once. */
  jobs?: number;
  /** The reference mode: a new copy for every role and a new process for every stage. */
  fresh?: boolean;
  /** Runs generated faults with no write barrier, so that one may delete the user's files. */
  unconfined?: boolean;
  /** Gets each event of the run. */
  onProgress?: (event: Progress) => void;
  /** See its type. */
  replayBuilder?: ReplayBuilder;
  /** See its type. */
  verifyBuild?: BuildVerifier;
  /** Where the workspaces go: a real path that does not exist yet, and is removed afterwards. */
  temporaryDirectory?: string;
}

/** One part of the work, for one of several machines. */
export interface Shard {
  /** From 1. */
  index: number;
  /** How many parts there are. */
  count: number;
}

/** What every command that makes a report accepts. */
export interface ReportingOptions extends ExecutionOptions {
  /** A directory that does not exist yet. The default is `mutation-results/<run id>` beside the config. */
  output?: string;
  /** The run's ID. The default is made from the time. */
  runId?: string;
  /** Runs both roles this many more times; any disagreement is an `infrastructure-error`. */
  confirm?: number;
  /** Runs only this part of the selection. */
  shard?: Shard;
  /** Runs only what the changes since this git revision can affect. */
  changed?: string;
}

/** Which cases to take: a union within a kind, an intersection across kinds. */
export interface CaseFilter {
  /** IDs. */
  cases?: readonly string[];
  /** Tags. */
  tags?: readonly string[];
}

/** What `run` accepts. */
export interface RunOptions extends ReportingOptions, CaseFilter {}
