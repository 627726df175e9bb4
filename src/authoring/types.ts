import type { ExecutionOptions } from "../campaign/options.ts";
import type { Edit, Expectation } from "../manifest/types.ts";
import type { ObservedFailure, Verdict } from "../report/types.ts";

/** The fault to try. */
export type FaultSource =
  /** Text that occurs once in a file, whose path is from `directory` or from the source root. */
  | { path: string; old: string; new: string }
  /** The text of a unified or git diff. */
  | { patch: string }
  /** A commit, whose changes outside its tests are undone. */
  | { revert: string }
  /** The ID of a fault of the latest sweep. */
  | { fault: string };

/** What `tryFault` accepts. */
export interface TryOptions extends ExecutionOptions {
  /** Keeps a noticed fault as `faults/ID.heni.ts`, under this ID. */
  save?: string;
}

/** A case that `tryFault` wrote, having seen it caught as it stands. */
export interface SavedFault {
  /** Its ID. */
  id: string;
  /** Its file, an absolute path. */
  path: string;
  /** The fault. */
  edits: Edit[];
  /** How it was caught. */
  expect: Expectation;
  /** Absent where the suite cannot run single tests. */
  select?: "all" | "expected";
  /** True if the fault was generated, and so runs behind the write barrier. */
  confined?: boolean;
}

/** What became of a tried fault. */
export interface TryResult {
  /** `inconclusive`: the baseline failed, or the evidence cannot be trusted. */
  outcome: "noticed" | "unnoticed" | "inconclusive";
  /** As a sweep would give it; `caught` for a build that rejects the fault, once that is saved. */
  verdict: Verdict;
  /** What the fault is. */
  description: string;
  /** The fault as a unified diff. */
  diff: string;
  /** What happened. */
  reason: string;
  /** What to do next. */
  advice?: string;
  /** The tests that pass on unchanged source, and failed. */
  failures: ObservedFailure[];
  /** The last lines of a plain command that failed. */
  output?: string;
  /** What was left out of the fault or of the copy. */
  notices: string[];
  /** Present if a case was written. */
  saved?: SavedFault;
  /** Why a noticed fault could not be saved. */
  saveError?: string;
}
