// Turns what a fault was seen to do into an expectation, and proves that a case with it is caught.
import { executedIds, exitedCleanly, failedTests } from "../evidence/case_evidence.ts";
import type { TestResult } from "../evidence/suite_evidence.ts";
import { isTelling, judge } from "../evidence/verdict/judge.ts";
import { brief } from "../evidence/verdict/wording.ts";
import type { Expectation } from "../manifest/types.ts";
import { type Observation, outputOf, type Trial } from "./trial.ts";
import type { SavedFault } from "./types.ts";
import { witnessesIn } from "./witness.ts";

export type Proof = Pick<SavedFault, "expect" | "select"> | { error: string };

/** The tests that passed on unchanged source and failed on the fault. */
export function noticingTests({ baseline, candidate }: Observation): TestResult[] {
  const passing = executedIds(baseline?.test);
  return failedTests(candidate?.test).filter((test) => passing.has(test.id) && isTelling(test));
}

export function isRejectedByBuild({ candidate }: Observation): boolean {
  const build = candidate?.build;
  return build !== undefined && !exitedCleanly(build) && Boolean(build.exitCode) && !build.cutShort;
}

export function prove(trial: Trial, seen: Observation): Promise<Proof> {
  return trial.suite.adapter && !isRejectedByBuild(seen) ? proveNamed(trial, seen) : proveWitness(trial, seen);
}

async function proveNamed(trial: Trial, seen: Observation): Promise<Proof> {
  const canNarrow = trial.suite.adapter!.builtIn !== undefined;
  const { secrets, snapshot } = trial.crew.context;
  const mask = (text: string) => secrets.mask(text);
  // The case will be committed, so its test's ID may hold a secret only if the test's own file does.
  const isDiscreet = ({ id, file }: TestResult) => {
    const found = mask(id) !== id && file ? snapshot.find(file) : undefined;
    return mask(id) === id || (found?.kind === "file" && mask(String(found.bytes)) !== String(found.bytes));
  };
  const own = noticingTests(seen).filter(({ failure }) => failure?.kind !== "hook");
  const noticing = own.filter(isDiscreet);
  if (noticing.length < own.length && (noticing.length === 0 || !canNarrow)) {
    return { error: "The name of the test that caught it holds a secret. Give the test a name without that value." };
  }
  if (noticing.length === 0) {
    return {
      error: "Only hooks failed, and a case cannot rest on one. Add a test whose own assertion sees the fault.",
    };
  }
  // All that was seen, if one expectation can say it and it holds; else ever fewer of the tests, or the whole suite.
  const asserting = noticing.filter(({ failure }) => failure?.kind === "assertion");
  const alike = [...Map.groupBy(noticing, ({ failure }) => failure?.type).values()].sort((a, b) => b.length - a.length);
  const narrowed = [noticing, asserting, alike[0], noticing.slice(0, 1)].map((tests) => named(tests, mask));
  const choices = [
    ...canNarrow ? narrowed.map((expect) => ({ expect, select: "expected" as const })) : [],
    { expect: named(failedTests(seen.candidate!.test), mask), select: canNarrow ? "all" as const : undefined },
  ];

  let error = "The tests failed by errors that have no text in common, and cannot run alone.";
  const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
  for (const { expect, select } of distinct) {
    if (!expect || (select === "all" && noticing.length < own.length)) continue;
    const ids = expect.failures.toSorted();
    const { verdict, reason } = judge(
      await trial.run(expect, select === "expected" ? { kind: "tests", ids } : undefined),
    );
    if (verdict === "caught") return { expect, select };
    error = `As a case it would be ${verdict}: ${reason}`;
  }
  return { error };
}

/** Absent if no one `throws` fits all the errors among them. */
function named(tests: TestResult[], mask: (text: string) => string) {
  const errors = tests.flatMap(({ failure }) => failure?.kind === "error" ? failure : []);
  const line = brief(errors[0]?.message ?? "", 1).slice(0, 100);
  // A bare `Error` is part of nearly every error's type, so it says less than a message.
  const texts = [errors[0]?.type.replace(/^Error$/, ""), ...witnessesIn(mask(line), ""), errors[0]?.type, "Error"];
  const throws = texts.find((text) =>
    text && errors.every(({ type, message }) => `${type}: ${message}`.includes(text))
  );
  if (tests.length === 0 || (errors.length > 0 && !throws)) return undefined;
  const failures = tests.map(({ id }) => id);
  const expect = { kind: "named-tests", failures, replayRequired: false } satisfies Expectation;
  return errors.length > 0 ? { ...expect, throws } : expect;
}

/** Many witnesses are sought in one more run, which weeds out those that change from run to run. */
async function proveWitness(trial: Trial, seen: Observation): Promise<Proof> {
  const stage = isRejectedByBuild(seen) ? "build" : "test";
  const failed = seen.candidate![stage]!;
  const witnesses = witnessesIn(outputOf(failed), outputOf(seen.baseline![stage]));
  const claims = witnesses.map((outputContains): Expectation => ({
    ...stage === "build" ? { kind: "build-rejection" } : { kind: "diagnostic", stage },
    exitCode: failed.exitCode!,
    outputContains,
  }));
  if (claims.length === 0) {
    return {
      error: "The command printed nothing that it does not print for unchanged source. Make it say what failed.",
    };
  }
  const again = await trial.run(claims[0], undefined, witnesses);
  const expect = claims.find((claim) => judge({ ...again, claim }).verdict === "caught");
  const { verdict, reason } = judge(again);
  return expect ? { expect } : { error: `As a case it would be ${verdict}: ${reason}` };
}
