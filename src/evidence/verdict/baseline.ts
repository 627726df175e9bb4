import { nearest } from "../../nearest.ts";
import { executedIds, exitedCleanly, failedTests, type RoleEvidence, type StageEvidence } from "../case_evidence.ts";
import { type Claim, declaredTests, isBuildRejection } from "../expectation.ts";
import { brief, ending, errorText, type Finding, list, withOutput } from "./wording.ts";

/** Why the unchanged source does not pass. A baseline that only lacks a declared test, or ran none, has not failed. */
export function baselineFailure({ build, test }: RoleEvidence, claim: Claim): string | undefined {
  if (build && !exitedCleanly(build)) return withOutput(`The build of the unchanged source ${ending(build)}.`, build);
  if (!test) return undefined;
  const failed = failedTests(test);
  const [problem] = test.suite?.problems ?? [];
  const exit = withOutput(`The test command ${ending(test)} on unchanged source.`, test);
  if (test.cutShort || test.signal) return exit;
  if (failed.length > 0) {
    const error = failed[0].failure && errorText(failed[0].failure);
    return `${list(failed.map(({ id }) => id))} failed on unchanged source${error ? `: ${error}` : "."}`;
  }
  if (problem) return withOutput(`The tests do not run on unchanged source: ${brief(problem.message)}`, test);
  return test.exitCode === 0 || missingTests(test, claim) ? undefined : exit;
}

/** Says so if a declared test, or any test at all, is known not to have executed. */
export function missingTests(stage: StageEvidence | undefined, claim: Claim): Finding | undefined {
  if (!stage?.suite || isBuildRejection(claim)) return undefined;
  const executed = executedIds(stage);
  const missing = declaredTests(claim).filter((id) => !executed.has(id));
  const { tests, unselectedIds = [] } = stage.suite;
  if (missing.length === 0) {
    if (executed.size > 0) return undefined;
    return {
      reason: "No test executed.",
      advice: `Check the suite's files, arguments and selector with "heni tests".`,
    };
  }
  const [id] = missing;
  if (tests.some((test) => test.id === id)) {
    return {
      reason: `${id} was skipped.`,
      advice: "Let it run (look for a skip, or an only elsewhere), or declare another test.",
    };
  }
  const known = [...tests.map((test) => test.id), ...unselectedIds];
  if (known.includes(id)) return { reason: `${id} was filtered out.`, advice: "Widen the case's selector." };
  const offer = nearest(id, known);
  return {
    reason: `${list(missing)} did not execute.${offer === undefined ? " No test did." : ` The nearest ID is ${offer}`}`,
    advice: `Copy the ID from "heni tests".`,
  };
}
