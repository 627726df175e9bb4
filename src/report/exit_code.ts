import type { Report } from "./types.ts";

/** What the command line exits with after the run that a report describes. */
export function exitCodeOf(report: Report): number {
  return { passed: 0, failed: 1, untrustworthy: 2, interrupted: 130 }[report.result.status];
}
