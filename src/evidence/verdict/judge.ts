// The verdict function: the only code that names a verdict. It is pure, and the first row that applies wins.
import type { CaseResult, Verdict } from "../../report/types.ts";
import {
  allStages,
  type CaseEvidence,
  executedIds,
  exitedCleanly,
  failedTests,
  type RoleEvidence,
  type StageEvidence,
} from "../case_evidence.ts";
import { type Claim, detectionOf, isBuildRejection } from "../expectation.ts";
import type { TestResult } from "../suite_evidence.ts";
import { deniedBaseline, deniedCandidate, failedBaselineAdvice } from "./barrier.ts";
import { baselineFailure, missingTests } from "./baseline.ts";
import {
  crashMismatch,
  frameworkTimeout,
  namedMismatch,
  replayMismatch,
  vanishedTests,
  witnessMismatch,
} from "./mismatch.ts";
import { trustErrors } from "./trust.ts";
import { brief, ending, errorText, type Finding, list, withOutput } from "./wording.ts";

export type Judgement = Pick<CaseResult, "verdict" | "detection" | "reason" | "advice" | "errors">;

const as = (verdict: Verdict, finding: Finding): Judgement => ({ verdict, detection: null, ...finding });
const caught = (claim: Claim, reason: string): Judgement => ({
  verdict: "caught",
  detection: detectionOf(claim),
  reason,
});

/** For a case that the run never finished. */
export const STOPPED: Judgement = as("not-run", { reason: "The run was stopped first." });

/** For a case whose evidence cannot be trusted, as a failed teardown can show even after it was judged. */
export function distrusted(errors: string[]): Judgement {
  const advice = "This says nothing about the fault. Mend the cause, and run again.";
  return { ...as("infrastructure-error", { reason: errors.join("\n"), advice }), errors };
}

export function judge(evidence: CaseEvidence): Judgement {
  const { claim, baseline, candidate, repeats = [] } = evidence;
  const errors = trustErrors(evidence);
  const barred = deniedBaseline(baseline) ?? [];
  if (errors.length > 0) return distrusted([barred, errors].flat());

  if (!baseline || allStages(evidence).some((stage) => stage.cutShort === "cancelled")) return STOPPED;
  const failure = baselineFailure(baseline, claim);
  if (failure) {
    return as("not-run", { reason: [barred, failure].flat().join("\n"), advice: failedBaselineAdvice(baseline) });
  }

  if (evidence.invalid) {
    return as("invalid-mutation", { reason: evidence.invalid, advice: "Bring the edit up to date with the source." });
  }
  const missing = missingTests(baseline.test, claim);
  if (missing) return as("uncovered", missing);
  if (evidence.unreached) {
    return as("uncovered", { reason: "No test runs this code.", advice: "Add a test that does." });
  }
  if (!candidate) return STOPPED;

  const judgement = judgeCandidate(evidence, baseline, candidate);
  const other = repeats.flatMap((repeat) => repeat.candidate ?? []).map((again) =>
    judgeCandidate(evidence, baseline, again)
  )
    .find(({ verdict }) => verdict !== judgement.verdict);
  return other
    ? distrusted([`Flaky: the case was ${judgement.verdict}, and when repeated ${other.verdict}: ${other.reason}`])
    : judgement;
}

function judgeCandidate(evidence: CaseEvidence, baseline: RoleEvidence, candidate: RoleEvidence): Judgement {
  const { claim } = evidence;
  const { build, test } = candidate;
  const hang = hangOf(candidate, claim, baseline);
  if (hang) {
    return as("timed-out", {
      reason: hang,
      advice: "A hang proves nothing. Choose a fault that an assertion sees, or raise timeoutSeconds.",
    });
  }

  const catcher = claim.kind === "generated" && catchingTest(baseline, candidate);
  if (catcher) {
    return caught(claim, `${catcher.id} failed${catcher.failure?.message ? `: ${errorText(catcher.failure)}` : "."}`);
  }
  const denied = deniedCandidate(candidate);
  if (denied) return as("wrong-failure", denied);
  const greedy = [build, test].find((stage) => stage?.cutShort === "memory");
  if (greedy) {
    return as("wrong-failure", {
      reason: `The command ${ending(greedy)}.`,
      advice: "Choose a fault that ends, or raise memoryLimitMb.",
    });
  }

  if (build && isBuildRejection(claim)) {
    if (exitedCleanly(build)) return survived(evidence, candidate, "The build passed with the fault in place.");
    const mismatch = witnessMismatch(claim, build, baseline.build);
    return mismatch
      ? as("wrong-failure", mismatch)
      : caught(claim, `The build ${ending(build)} and printed ${JSON.stringify(claim.outputContains)}.`);
  }
  const advice = "No assertion was reached. Choose a fault that still builds, or declare rejectsBuild(...).";
  if (build && !exitedCleanly(build)) {
    return as("unexpected-build-failure", { reason: withOutput(`The build ${ending(build)}.`, build), advice });
  }
  if (!test) return STOPPED;
  const unloaded = test.signal === null && test.suite?.problems.find(({ kind }) => kind === "load");
  if (unloaded) {
    return as("unexpected-build-failure", {
      reason: `The code did not compile or load: ${brief(unloaded.message)}`,
      advice,
    });
  }
  return judgeTests(evidence, baseline, candidate, test);
}

function judgeTests(
  evidence: CaseEvidence,
  baseline: RoleEvidence,
  candidate: RoleEvidence,
  test: StageEvidence,
): Judgement {
  const { claim } = evidence;
  if (test.signal && claim.kind !== "crash") {
    const advice =
      `If the crash is the point, record a probe and declare crashes({ signal: "${test.signal}", probe }).`;
    return as("wrong-failure", { reason: `The test command died by ${test.signal}.`, advice });
  }
  const stray = claim.kind !== "crash" && test.suite?.problems.find(({ kind }) => kind === "stray");
  if (stray) {
    const advice = "Choose a fault whose failure happens inside a test, or make the test wait for this work.";
    return as("wrong-failure", { reason: `Outside any test: ${brief(stray.message)}`, advice });
  }
  const missing = claim.kind !== "crash" && missingTests(test, claim);
  if (missing) return as("uncovered", { ...missing, reason: `With the fault in place: ${missing.reason}` });

  if (test.exitCode === 0 && failedTests(test).length === 0) {
    if (claim.kind === "control") return caught(claim, "The unchanged source passed again.");
    const count = executedIds(test).size;
    const subject = !test.suite ? "The test command" : count === 1 ? "The test" : `All ${count} tests`;
    return survived(evidence, candidate, `${subject} passed with the fault in place.`);
  }
  const mismatch = mismatchOf(claim, baseline, candidate, test);
  if (mismatch) return as("wrong-failure", mismatch);
  if (claim.kind === "named-tests") {
    return caught(
      claim,
      `${list(claim.failures)} failed as declared${claim.replayRequired ? ", and again when replayed" : ""}.`,
    );
  }
  if (claim.kind === "crash") {
    return caught(claim, `The command died by ${test.signal} after the probe ${JSON.stringify(claim.probe)}.`);
  }
  return caught(
    claim,
    `The command ${ending(test)}${
      "outputContains" in claim ? ` and printed ${JSON.stringify(claim.outputContains)}` : ""
    }.`,
  );
}

function mismatchOf(
  claim: Claim,
  baseline: RoleEvidence,
  candidate: RoleEvidence,
  test: StageEvidence,
): Finding | undefined {
  const failed = list(failedTests(test).map(({ id }) => id));
  switch (claim.kind) {
    case "named-tests":
      return namedMismatch(claim, test) ?? vanishedTests(baseline.test, test) ??
        (claim.replayRequired ? replayMismatch(claim, candidate) : undefined);
    case "diagnostic":
    case "build-rejection":
      return witnessMismatch(claim, test, baseline.test) ?? vanishedTests(baseline.test, test);
    case "crash":
      return crashMismatch(claim, test);
    case "control":
      return {
        reason: withOutput(
          `The unchanged source passed once, and then ${failed ? `${failed} failed` : `the command ${ending(test)}`}.`,
          test,
        ),
        advice: "The tests are flaky, or leave state outside the project. No other verdict on them is safe.",
      };
    case "generated":
      if (!claim.named) return undefined;
      return {
        reason: withOutput(`The command ${ending(test)}, though no test that passes on unchanged source failed.`, test),
      };
  }
}

/** The first test that fails on a generated fault and passed on unchanged source. */
export function catchingTest(baseline: RoleEvidence, candidate: RoleEvidence): TestResult | undefined {
  const passing = executedIds(baseline.test);
  return failedTests(candidate.test).find((test) => passing.has(test.id) && isTelling(test));
}

/** A hang shows nothing, and nor does a failure that the barrier may have caused. */
export function isTelling({ failure }: TestResult): boolean {
  return failure?.kind !== "timeout" && !failure?.denied;
}

function hangOf(candidate: RoleEvidence, claim: Claim, baseline: RoleEvidence): string | undefined {
  const { build, test, ranAway } = candidate;
  if (ranAway) return "A loop did not end.";
  if (build?.cutShort === "timeout") return `The build ${ending(build)}.`;
  if (test?.cutShort === "timeout") return `The test command ${ending(test)}.`;
  if (claim.kind === "generated" && catchingTest(baseline, candidate)) return undefined;
  return frameworkTimeout(test);
}

function survived({ editedOriginals }: CaseEvidence, candidate: RoleEvidence, reason: string): Judgement {
  const bypassed = editedOriginals.filter((path) => candidate.test?.suite?.loadedFromCheckout?.includes(path));
  if (bypassed.length > 0) {
    return distrusted([
      `The tests loaded ${list(bypassed)} from the checkout, not the edited copy. Import it by a relative path.`,
    ]);
  }
  if (candidate.overwritten?.length) {
    return as("survived", {
      reason: `${reason} But the ${candidate.build ? "build" : "command"} overwrote the edit to ${
        list(candidate.overwritten)
      }.`,
      advice: "That file is generated: put the fault in what it is generated from.",
    });
  }
  if (candidate.unread) {
    return as("survived", {
      reason: `${reason} But the tests never load the edited file.`,
      advice:
        "If they import built output, such as a stale dist, give the config a build. Else add a test that loads it.",
    });
  }
  return as("survived", { reason, advice: "Add or sharpen an assertion that this fault breaks." });
}
