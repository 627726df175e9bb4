import { distrusted, STOPPED } from "../evidence/verdict/judge.ts";
import type { JournalRecord } from "./schema.ts";
import { scoreOf, talliesOf } from "./score.ts";
import type { CaseResult, Report, RunFailure, StageSummary } from "./types.ts";

type Unnumbered<T> = T extends unknown ? Omit<T, "sequence"> : never;

/** One thing that happened in a run: a line of its journal. */
export type RunEvent = Unnumbered<JournalRecord>;
export type StartEvent = Extract<RunEvent, { kind: "start" }>;

/** Folds a run's events into its report, whether they are happening, read from a journal or taken from shards. */
export class Ledger {
  readonly results = new Map<string, CaseResult>();
  readonly #failures = new Map<string, RunFailure>();
  readonly #notices = new Set<string>();
  readonly #steps: StageSummary[] = [];
  #end: Extract<RunEvent, { kind: "end" }> | undefined;

  constructor(readonly start: StartEvent) {}

  add(event: Exclude<RunEvent, StartEvent>): void {
    switch (event.kind) {
      case "case":
        return void this.results.set(event.result.caseId, event.result);
      case "amend":
        for (const id of event.caseIds) {
          const result = this.results.get(id);
          if (result) {
            this.results.set(id, {
              ...result,
              caughtBy: undefined,
              ...distrusted([...result.errors ?? [], event.error]),
            });
          }
        }
        return;
      case "failure": {
        // Each event adds the cases that it names, so that the journal grows no faster than they do.
        const known = this.#failures.get(event.key);
        if (!known) return void this.#failures.set(event.key, { id: event.key, ...structuredClone(event.failure) });
        return event.failure.caseIds.forEach((id) => known.caseIds.push(id));
      }
      case "notice":
        return void this.#notices.add(event.message);
      case "resource":
        return void this.#steps.push(event.step);
      case "end":
        this.#end = event;
    }
  }

  report(reportPath: string, { recovered = false } = {}): Report {
    const { run, selection } = this.start;
    const results = selection.map((outline): CaseResult =>
      this.results.get(outline.caseId) ?? { ...outline, ...STOPPED, failures: [], stages: [] }
    );
    const order = new Map(selection.map(({ caseId }, index) => [caseId, index]));
    const inOrder = (a: string, b: string) => (order.get(a) ?? -1) - (order.get(b) ?? -1);
    const failures = [...this.#failures.values()].map((failure) => ({
      ...failure,
      caseIds: failure.caseIds.toSorted(inOrder),
    }))
      .sort((a, b) => inOrder(a.caseIds[0], b.caseIds[0]));
    const isSweep = run.kind === "sweep";
    const score = scoreOf(results, isSweep);
    const byFile = [...Map.groupBy(isSweep ? results : [], (result) => result.path!)];

    const distrust = recovered || failures.some(({ kind }) => kind === "infrastructure") ||
      results.some(({ verdict }) => verdict === "infrastructure-error");
    // A shard's score is not the sweep's, so only the merged report is held to the least score.
    const tooLow = !run.shard && score.value !== null && score.value * 100 < (run.minScore ?? 0) - 1e-9;
    const fails = isSweep ? failures.length > 0 || tooLow : results.some(({ verdict }) => verdict !== "caught");
    const interrupted = !recovered && this.#end?.interrupted;
    return {
      schemaVersion: 1,
      reportPath,
      run,
      result: {
        status: interrupted ? "interrupted" : distrust ? "untrustworthy" : fails ? "failed" : "passed",
        recovered,
        durationMs: this.#end?.durationMs ?? 0,
        selectedIds: [...order.keys()],
        failures,
        notices: [...this.#notices],
        score,
        tallies: talliesOf(results),
        fileScores: isSweep ? Object.fromEntries(byFile.map(([path, each]) => [path, scoreOf(each, true)])) : undefined,
        resourceSteps: this.#steps,
        results,
      },
    };
  }
}
