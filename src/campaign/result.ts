import { type CaseEvidence, executedIds, failedTests } from "../evidence/case_evidence.ts";
import { declaredTests } from "../evidence/expectation.ts";
import type { TestResult } from "../evidence/suite_evidence.ts";
import { catchingTest, judge } from "../evidence/verdict/judge.ts";
import type { CaseOutline } from "../report/schema.ts";
import type { CaseResult, ObservedFailure } from "../report/types.ts";
import type { RunContext } from "./context.ts";

const MOST_OTHER_FAILURES = 100;
const MOST_TESTS_NAMED = 20;
const MOST_CHARACTERS = 2000;

export function observedFailure({ id, failure }: TestResult): ObservedFailure {
  return { testId: id, kind: failure?.kind ?? "unknown", type: failure?.type ?? "", message: failure?.message ?? "" };
}

/** The verdict on a case and what a reader needs beside it, with no secret. Its stages and diff are added later. */
export function resultOf(outline: CaseOutline, given: CaseEvidence, context: RunContext): Omit<CaseResult, "stages"> {
  const mask = <T extends string | undefined>(text: T) => (text && context.presentable(text)) as T;
  const { claim, baseline, candidate } = given;
  const { verdict, detection, reason, advice, errors } = judge(given);
  const shown = (test: TestResult) => {
    const { testId, kind, type, message } = observedFailure(test);
    return { testId: mask(testId), kind, type: mask(type), message: mask(message).slice(0, MOST_CHARACTERS) };
  };
  const declared = new Set(declaredTests(claim));
  let others = 0;
  const failures = failedTests(candidate?.test).filter(({ id }) => declared.has(id) || others++ < MOST_OTHER_FAILURES);
  const isGenerated = claim.kind === "generated";
  const catcher = isGenerated && verdict === "caught" ? catchingTest(baseline!, candidate!) : undefined;
  const [record] = candidate?.test?.suite?.replays ?? [];
  return {
    ...outline,
    verdict,
    detection,
    reason: mask(reason),
    advice: mask(advice),
    errors: errors?.map(mask),
    // What else failed on a generated fault depends on how soon the run could stop.
    failures: (catcher ? [catcher] : failures).map(shown),
    caughtBy: catcher && shown(catcher),
    testsRun: isGenerated && verdict === "survived"
      ? [...new Set(given.reachingTests).union(executedIds(candidate?.test)).values().take(MOST_TESTS_NAMED)].map(mask)
      : undefined,
    replay: record &&
      { token: record.token, generator: mask(record.generator), counterexample: record.counterexample.map(mask) },
  };
}
