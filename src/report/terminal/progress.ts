// What a run shows while it works, as pure functions of its state.
import type { CaseResult } from "../types.ts";
import { duration, inert, type Paint, VERDICT_COLORS } from "./style.ts";

export interface ProgressState {
  total: number;
  done: number;
  caught: number;
  /** Since the first case began, so that the first baseline does not skew the estimate. */
  casesMs: number;
  /** The current phase, or the cases that are running. */
  activity: string;
}

const BAR_WIDTH = 20;

export function statusLine({ total, done, caught, casesMs, activity }: ProgressState, columns: number): string {
  const filled = total === 0 ? 0 : Math.round(BAR_WIDTH * done / total);
  const left = done > 0 && done < total ? `about ${duration(casesMs / done * (total - done))} left` : "";
  const counts = total > 0 ? `[${"#".repeat(filled).padEnd(BAR_WIDTH, ".")}] ${done}/${total}, ${caught} caught` : "";
  return [counts, left, inert(activity).replace(/\s+/g, " ")].filter(Boolean).join("  ").slice(
    0,
    Math.max(10, columns - 1),
  );
}

export function resultLine({ caseId, verdict }: CaseResult, { done, total }: ProgressState, paint: Paint): string {
  const count = `${String(done).padStart(String(total).length)}/${total}`;
  return `${paint("dim", count)} ${paint(VERDICT_COLORS[verdict], verdict.padEnd(13))} ${caseId}`;
}
