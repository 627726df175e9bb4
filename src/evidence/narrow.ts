import type { SuiteEvidence, TestResult } from "./suite_evidence.ts";

/** Whether a test is one of `ids`, or a subtest of one. */
export function isAmong(id: string, ids: ReadonlySet<string>): boolean {
  for (let end = id.length; end > 0; end = id.lastIndexOf("/", end - 1)) if (ids.has(id.slice(0, end))) return true;
  return false;
}

/** Drops the tests that ran though nobody asked for them, and the exit code if only they explain it. */
export function narrow(
  suite: SuiteEvidence,
  exitCode: number | null,
  isSelected: (test: TestResult) => boolean,
): { suite: SuiteEvidence; exitCode: number | null } {
  const tests = suite.tests.filter(isSelected);
  const fails = (test: TestResult) => test.status === "failed";
  const excused = exitCode !== null && suite.problems.length === 0 && suite.tests.some(fails) && !tests.some(fails);
  const unselectedIds = suite.tests.filter((test) => !isSelected(test)).slice(0, 1000).map((test) => test.id);
  return { suite: { ...suite, tests, unselectedIds }, exitCode: excused ? 0 : exitCode };
}
