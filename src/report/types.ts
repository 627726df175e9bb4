// Generated from `schema.ts` by `deno task schemas`.
import type { Expectation } from "../manifest/types.ts";

/** The verdict on one case, with its evidence. */
export interface CaseResult {
  /** The case. */
  caseId: string;
  /** What it shows. */
  description: string;
  /** Its labels. */
  tags: string[];
  /** The detection that would catch it. */
  kind: Detection;
  /** What was declared; absent for a generated fault. */
  expect?: Expectation;
  /** The first edited file, from the source root. */
  path?: string;
  /** Present for a generated fault. */
  generated?: {
    /** The kind of fault. */
    operator: string;
    /** The text that takes the location's place. */
    replacement: string;
    /** The replaced text; `end` is just past it. */
    location: {
      /** A place in a file. */
      start: Position;
      /** A place in a file. */
      end: Position;
    };
  };
  /** What became of a case. */
  verdict: Verdict;
  /** `null` unless it was caught. */
  detection: Detection | null;
  /** What happened. */
  reason: string;
  /** What to do next. */
  advice?: string;
  /** The first changed line of `path`, from 1. */
  line?: number;
  /** The edits as a unified diff. */
  diff?: string;
  /** The candidate's failed tests: the declared ones, and up to 100 more. */
  failures: ObservedFailure[];
  /** The test that caught a generated fault. */
  caughtBy?: ObservedFailure;
  /** For a generated fault that survived: up to 20 tests that ran, first those that reach it. */
  testsRun?: string[];
  /** The failed property's record. */
  replay?: {
    /** What replays the property. */
    token: string;
    /** What generated its input. */
    generator: string;
    /** The input that it failed on; it may hold sensitive data. */
    counterexample: string[];
  };
  /** Every infrastructure error, the primary one first. */
  errors?: string[];
  /** Each command that the verdict rests on, with its logs. */
  stages: StageSummary[];
}

/** The kind of evidence that catches a case. */
export type Detection =
  | "semantic-named"
  | "generic-diagnostic"
  | "expected-build-rejection"
  | "explicit-crash"
  | "control-passed";

/** A test that failed. */
export interface ObservedFailure {
  /** The test. */
  testId: string;
  /** How it failed. */
  kind: "assertion" | "error" | "hook" | "timeout" | "unknown";
  /** The error's class, or nothing. */
  type: string;
  /** The error's message. */
  message: string;
}

/** A place in a file. */
export interface Position {
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
}

/** A finished run. */
export interface Report {
  /** The format's version. */
  schemaVersion: 1;
  /** Where report.json is. */
  reportPath: string;
  /** What was run, and how. */
  run: RunInfo;
  /** What came of it. */
  result: {
    /** Decides the exit code. */
    status: "passed" | "failed" | "untrustworthy" | "interrupted";
    /** Whether it was rebuilt from the journal. */
    recovered: boolean;
    /** Wall-clock time. */
    durationMs: number;
    /** In author order. */
    selectedIds: string[];
    /** Failed baselines and controls, and errors of the run itself. */
    failures: RunFailure[];
    /** What Heni decided or left out. */
    notices: string[];
    /** The share of faults that tests caught. */
    score: Score;
    /** Beside the score. */
    tallies: {
      /** Cases that stand apart from the score. */
      buildRejections: Tally;
      /** Cases that stand apart from the score. */
      crashes: Tally;
      /** Cases that stand apart from the score. */
      controls: Tally;
    };
    /** A sweep's score for each file. */
    fileScores?: {
      /** The share of faults that tests caught. */
      [k: string]: Score;
    };
    /** Every setup, reset and teardown. */
    resourceSteps: StageSummary[];
    /** One for each selected case, in that order. */
    results: CaseResult[];
  };
}

/** A failure that is not one fault's own. */
export interface RunFailure {
  /** The same for one failure in every shard of a run. */
  id?: string;
  /** What failed. */
  kind: "baseline" | "control" | "infrastructure";
  /** How. */
  message: string;
  /** The cases that it affects. */
  caseIds: string[];
  /** Paths from the report's directory. */
  logs: string[];
}

/** What was run, and how. */
export interface RunInfo {
  /** HENI_RUN_ID. */
  id: string;
  /** Declared faults, or generated ones. */
  kind: "run" | "sweep";
  /** The Heni that ran it. */
  heniVersion: string;
  /** In ISO 8601. */
  startedAt: string;
  /** A hash of the snapshot. */
  sourceId: string;
  /** The source root from the top of its git repository; nothing if it is the top. */
  repositoryPath: string;
  /** Whether `--fresh` was given. */
  fresh: boolean;
  /** How many cases could run at once. */
  workers: number;
  /** A sweep's least score, in percent. */
  minScore?: number;
  /** Present if this is one shard of a run. */
  shard?: {
    /** From 1. */
    index: number;
    /** How many shards there are. */
    count: number;
    /** A hash of the work that the shards share. */
    selectionId: string;
  };
  /** The manifest's commands. */
  commands: {
    [k: string]: {
      /** The program. */
      executable: string;
      /** With sensitive ones masked. */
      arguments: string[];
      /** The names of the variables that it sets. */
      environment: string[];
    };
  };
  /** A sweep's files, by path from the source root. */
  sources?: {
    [k: string]: string;
  };
}

/** The share of faults that tests caught. */
export interface Score {
  /** From 0 to 1; `null` for 0 / 0. */
  value: number | null;
  /** The numerator. */
  caught: number;
  /** Part of the denominator. */
  survived: number;
  /** Part of the denominator in a sweep only. */
  uncovered: number;
  /** Whether a case has a verdict that the score does not count. */
  incomplete: boolean;
}

/** One run of one command. */
export interface StageSummary {
  /** Absent for a resource's step outside any role. */
  role?: "baseline" | "candidate";
  /** What the command was run for. */
  stage: "setup" | "build" | "test" | "replay" | "teardown";
  /** The command's name. */
  command: string;
  /** The resource that this step belongs to. */
  resource?: string;
  /** `null` if it did not exit by itself. */
  exitCode: number | null;
  /** The signal that ended it. */
  signal: string | null;
  /** Why Heni ended it. */
  cutShort?: "timeout" | "memory" | "cancelled";
  /** Wall-clock time. */
  durationMs: number;
  /** Whether a warm host ran it. */
  warm?: boolean;
  /** Paths from the report's directory. */
  logs: string[];
  /** `null` where the command does not say. */
  counts: {
    /** Tests that passed or failed. */
    executed: number;
    /** Tests that failed. */
    failed: number;
    /** Tests that did not execute. */
    skipped: number;
  } | null;
}

/** Cases that stand apart from the score. */
export interface Tally {
  /** Those caught. */
  caught: number;
  /** All of this kind. */
  total: number;
}

/** What became of a case. */
export type Verdict =
  | "infrastructure-error"
  | "not-run"
  | "invalid-mutation"
  | "timed-out"
  | "unexpected-build-failure"
  | "uncovered"
  | "survived"
  | "wrong-failure"
  | "caught";
