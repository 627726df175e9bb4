import type { StageEvidence } from "../evidence/case_evidence.ts";
import type { Limits } from "../process/execution.ts";
import type { Tool } from "./suite.ts";

const BASELINE_MS = 30 * 60_000;
const SLOWDOWN = 5;
/** A baseline's build may have had nothing to do, where a fault makes it do everything. */
const FLOOR_MS = { build: 300_000, test: 10_000 };
const MEMORY_FLOOR_MB = 2048;
const HOST_CHANCES = 5;

/** What the baselines of a run have shown about its commands. */
export class Experience {
  /** Test commands whose copies disturb each other. */
  readonly colliding = new Set<string>();
  /** The keys of suites that no warm host can serve, and the paths of files whose edits none can take up. */
  readonly cold = new Set<string>();
  readonly #worst = new Map<string, { durationMs: number; peakMb: number }>();
  readonly #hostFailures = new Map<string, number>();

  /** A host's failure may be one test file's doing, or one fault's, so a suite or a path gets a few chances in a row. */
  noteHost(suiteOrPath: string, served: boolean): void {
    const failures = served ? 0 : (this.#hostFailures.get(suiteOrPath) ?? 0) + 1;
    this.#hostFailures.set(suiteOrPath, failures);
    if (failures >= HOST_CHANCES) this.cold.add(suiteOrPath);
  }

  noteBaseline({ name }: Tool, { durationMs, peakMb, cutShort }: StageEvidence): void {
    if (cutShort) return;
    const worst = this.#worst.get(name) ?? { durationMs: 0, peakMb: 0 };
    this.#worst.set(name, {
      durationMs: Math.max(worst.durationMs, durationMs),
      peakMb: Math.max(worst.peakMb, peakMb),
    });
  }

  /** `stage` is given for a candidate, whose limits follow from its baselines. `budgetMs` stands in for `"auto"`. */
  limits({ name, command }: Tool, stage?: "build" | "test", budgetMs?: number): Limits {
    const { durationMs, peakMb } = this.#worst.get(name) ?? { durationMs: BASELINE_MS / SLOWDOWN, peakMb: 0 };
    const automatic = stage ? Math.max(FLOOR_MS[stage], SLOWDOWN * durationMs) : BASELINE_MS;
    const { timeoutSeconds, memoryLimitMb, outputLimitBytes } = command;
    return {
      timeoutMs: timeoutSeconds === "auto"
        ? budgetMs ?? automatic
        : Math.min(timeoutSeconds * 1000, budgetMs ?? Infinity),
      memoryMb: memoryLimitMb ?? (stage ? Math.max(MEMORY_FLOOR_MB, 4 * peakMb) : Infinity),
      outputBytes: outputLimitBytes,
    };
  }
}
