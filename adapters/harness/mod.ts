/**
 * Crash probes, and a heni-v1 writer for a test harness of your own. It has no dependency and runs in Deno, Node and
 * Bun. Outside a Heni attempt it does nothing.
 *
 * Under Deno it needs `--allow-env` for the `HENI_*` variables and `--allow-write` for the attempt's directory.
 *
 * @example
 * ```ts
 * import { beginEvidence, testId } from "@heni/cli/harness";
 *
 * const id = testId("limit", "refuses five");
 * const evidence = beginEvidence({ producerVersion: "my-harness/1", selectedIds: [id] });
 * evidence.outcome(id, "passed");
 * evidence.complete();
 * ```
 *
 * @module
 */
import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";

/** What Heni asks of the harness in this attempt. */
export interface Attempt {
  /** The case's `selector`. What it selects is for the harness to define. */
  selector?: string;
  /** In a replay, what the failing run passed to {@linkcode EvidenceWriter.replay}. */
  replay?: { token: string; generator: string };
}

/** The tests that a run is about to execute. */
export interface Plan {
  /** The harness's name and version, such as `my-harness/1`. */
  producerVersion: string;
  /** Unique IDs. Each needs one outcome. */
  selectedIds: readonly string[];
  /** The IDs of all tests, selected or not, if the harness knows them. */
  discoveredIds?: readonly string[];
}

/** How a test ended. `timed-out` is for a time limit of the harness's own. */
export type Outcome = "passed" | "failed" | "skipped" | "timed-out";

/** What it takes to make a failed property fail the same way again. */
export interface Replay {
  /** Picks the failing input, as a seed does. */
  token: string;
  /** The generator's version and settings, under which the token holds. */
  generator: string;
  /** The IDs of the tests that failed on this input. */
  failures: readonly string[];
  /** The input, for people to read. It enters the report as it is, so leave out what is sensitive. */
  counterexample: readonly string[];
}

/** Writes one run's evidence. Each record is on disk when its method returns. */
export interface EvidenceWriter {
  /** Records how a selected test ended. */
  outcome(testId: string, outcome: Outcome): void;
  /** Records that a hook or fixture failed: in place of the outcome of `testId`, or else for the run as a whole. */
  setupError(message: string, testId?: string): void;
  /** Records the one failed property of this attempt. */
  replay(replay: Replay): void;
  /** Ends the evidence with its totals. The process must then exit with 0 only if no test failed. */
  complete(): void;
  /** Withdraws the attempt, which makes its case an `infrastructure-error` with this message. */
  invalidate(message: string): void;
}

/**
 * What Heni asks of this process, or `undefined` outside an attempt.
 *
 * @example
 * ```ts
 * import { currentAttempt } from "@heni/cli/harness";
 *
 * const selected = ["limit/five", "clamp/six"].filter((id) => id.includes(currentAttempt()?.selector ?? ""));
 * ```
 */
export function currentAttempt(): Attempt | undefined {
  if (!destination()) return undefined;
  const { HENI_SELECTOR: selector, HENI_REPLAY_TOKEN: token = "", HENI_REPLAY_GENERATOR: generator = "" } = process.env;
  return { selector, replay: process.env.HENI_STAGE === "replay" ? { token, generator } : undefined };
}

/**
 * Joins group and test names with `/`, writing a literal `~` as `~0` and `/` as `~1`.
 *
 * @example
 * ```ts
 * import { testId } from "@heni/cli/harness";
 * import assert from "node:assert/strict";
 *
 * assert.equal(testId("limit", "refuses a/b"), "limit/refuses a~1b");
 * ```
 */
export function testId(...names: string[]): string {
  return names.map((name) => name.replaceAll("~", "~0").replaceAll("/", "~1")).join("/");
}

/**
 * Call it just before the operation that a fault should make fatal. The last probe counts.
 *
 * @example
 * ```ts
 * import { recordCrashProbe } from "@heni/cli/harness";
 *
 * recordCrashProbe("native-parse");
 * ```
 */
export function recordCrashProbe(name: string): void {
  const to = destination();
  if (!to) return;
  writeFileSync(join(dirname(to.file), "probe.json"), JSON.stringify({ ...to.identity, probe: name }) + "\n");
}

/**
 * Begins this attempt's evidence. Heni's reader checks the IDs and outcomes, and refuses an attempt that began twice.
 *
 * @example
 * ```ts
 * import { beginEvidence } from "@heni/cli/harness";
 *
 * const evidence = beginEvidence({ producerVersion: "my-harness/1", selectedIds: ["database/connects"] });
 * evidence.setupError("The database did not start", "database/connects");
 * evidence.complete();
 * ```
 */
export function beginEvidence({ producerVersion, selectedIds, discoveredIds }: Plan): EvidenceWriter {
  const to = destination();
  const totals = {
    discovered: discoveredIds?.length ?? null,
    selected: selectedIds.length,
    executed: 0,
    passed: 0,
    failed: 0,
    skipped: 0,
    setupErrors: 0,
  };
  let sequence = 0;
  const write = (kind: string, fields: object) => {
    if (to) appendFileSync(to.file, JSON.stringify({ ...to.identity, sequence: sequence++, kind, ...fields }) + "\n");
  };
  write("begin", { producerVersion, discoveredIds: discoveredIds ?? null, selectedIds });
  return {
    outcome(testId, outcome) {
      if (outcome !== "skipped") {
        write("started", { testId });
        totals.executed++;
      }
      const kind = outcome === "timed-out" ? "failed" : outcome;
      write(kind, outcome === "timed-out" ? { testId, timedOut: true } : { testId });
      totals[kind]++;
    },
    setupError(message, testId) {
      write(testId === undefined ? "setup-error" : "setup-failed", { testId, message });
      totals.setupErrors++;
    },
    replay: ({ token, generator, failures, counterexample }) =>
      write("replay", { replay: { token, generator, failures }, counterexample }),
    complete: () => write("complete", { counts: totals }),
    invalidate: (message) => write("invalidated", { sequence: -1, message }),
  };
}

interface DenoPermissions {
  querySync(permission: { name: "env"; variable: string }): { state: string };
}

function destination(): { file: string; identity: object } | undefined {
  // A Deno program that may not read the environment would otherwise throw, or prompt, outside any attempt.
  const permissions = (globalThis as { Deno?: { permissions: DenoPermissions } }).Deno?.permissions;
  if (permissions && permissions.querySync({ name: "env", variable: "HENI_EVIDENCE_FILE" }).state !== "granted") return;
  const { env } = process;
  const file = env.HENI_EVIDENCE_FILE;
  if (!file) return;
  const identity = {
    protocolVersion: 1,
    runId: env.HENI_RUN_ID,
    caseId: env.HENI_CASE_ID,
    stage: env.HENI_STAGE,
    role: env.HENI_ROLE,
    attempt: env.HENI_ATTEMPT,
  };
  return { file, identity };
}
