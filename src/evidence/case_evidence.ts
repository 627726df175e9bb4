// All that was observed about one case: the verdict function's only input.
import type { StageSummary } from "../report/types.ts";
import type { Claim } from "./expectation.ts";
import type { SuiteEvidence, TestResult } from "./suite_evidence.ts";

/** A place that the barrier kept a command from, with the entry for `writable` that would allow it, if any can. */
export interface DeniedWrite {
  path: string;
  cure?: string;
  /** Whether the command itself complained of it. */
  isTold: boolean;
}

/** One attempt. */
export interface StageEvidence extends Pick<StageSummary, "exitCode" | "signal" | "cutShort" | "durationMs" | "warm"> {
  /** Why it cannot be trusted: its launch, its capture, its build observation. */
  errors: string[];
  /** The witnesses that it printed. */
  witnessed: string[];
  /** Its last lines. */
  tail: string;
  limits: { timeoutMs: number; memoryMb: number };
  peakMb: number;
  /** Absent for a plain command. */
  suite?: SuiteEvidence;
  /** The crash probe that it recorded; `stale` if that names another attempt. */
  probe?: { name: string; stale: boolean };
  /** Present if it failed, and that may be the barrier's doing; empty if no place is known. */
  denied?: DeniedWrite[];
}

/** The baseline or the candidate. A stage is absent if the one before it failed, or the case has none. */
export interface RoleEvidence {
  /** Why it cannot be trusted, apart from its stages: its workspace, a resource's reset. */
  errors: string[];
  build?: StageEvidence;
  test?: StageEvidence;
  replay?: StageEvidence;
  /** Edited files that something wrote over. */
  overwritten?: string[];
  /** Nothing read the edited files. */
  unread?: boolean;
  /** A loop in a generated fault's file passed its budget. */
  ranAway?: boolean;
  /** It could write only its own files, and the system does not tell what else it tried. */
  mayBeDeniedUnseen?: boolean;
}

export interface CaseEvidence {
  claim: Claim;
  /** The edited files, as absolute paths in the checkout. */
  editedOriginals: string[];
  /** Why the case cannot be trusted, apart from its roles: resources, cleanup, reporting. */
  errors: string[];
  /** The version that the evidence's producer must have. */
  requiredProducer?: string;
  /** Why the edits do not apply. */
  invalid?: string;
  /** No test runs the code of this generated fault. */
  unreached?: boolean;
  /** The tests that were seen to run it. */
  reachingTests?: string[];
  /** A role is absent if the run was stopped first, or an earlier finding made it pointless. */
  baseline?: RoleEvidence;
  candidate?: RoleEvidence;
  /** With `--confirm`, the same roles again. */
  repeats?: Pick<CaseEvidence, "baseline" | "candidate">[];
}

export function stagesOf(role: RoleEvidence | undefined): StageEvidence[] {
  return [role?.build, role?.test, role?.replay].filter((stage) => stage !== undefined);
}

/** The stages of both roles, and then of their repeats. */
export function allStages(evidence: CaseEvidence): StageEvidence[] {
  return [evidence, ...evidence.repeats ?? []].flatMap((round) => [round.baseline, round.candidate].flatMap(stagesOf));
}

export function exitedCleanly(stage: StageEvidence): boolean {
  return stage.exitCode === 0 && !stage.cutShort && stage.errors.length === 0;
}

export function failedTests(stage: Pick<StageEvidence, "suite"> | undefined) {
  return stage?.suite?.tests.filter((test) => test.status === "failed") ?? [];
}

/** A shared baseline is asked once or more for every case. */
const executed = new WeakMap<TestResult[], ReadonlySet<string>>();

export function executedIds(stage: StageEvidence | undefined): ReadonlySet<string> {
  return executed.getOrInsertComputed(
    stage?.suite?.tests ?? [],
    (tests) => new Set(tests.filter((test) => test.status !== "skipped").map((test) => test.id)),
  );
}

/** Whether nothing at all went wrong. */
export function passed(role: RoleEvidence): boolean {
  const clean = (stage: StageEvidence) =>
    exitedCleanly(stage) && failedTests(stage).length === 0 && !stage.suite?.problems.length;
  return role.errors.length === 0 && stagesOf(role).every(clean);
}
