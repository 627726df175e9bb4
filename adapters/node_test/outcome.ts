import { errorFacts } from "../js/events.ts";
import type { TestEvent } from "../js/protocol.ts";
import type { Test, TestError } from "./types.ts";

export type Outcome = Pick<TestEvent, "status" | "error" | "blame">;

const TIMEOUT = /^(test timed out after \d+ms|Promise resolution is still pending)/;
/** Checks that node:test makes for a test: `t.plan` and `expectFailure`. */
const OWN_CHECK = /^(plan (expected|timed out)|test was expected to fail|The test failed, but the error did not match)/;

/** node:test wraps what was thrown, and gives its own messages as their own cause. */
export function failure(error: TestError, blame?: "hook"): Outcome {
  const cause = error.failureType && "cause" in error ? error.cause : error;
  const facts = errorFacts(cause);
  if (typeof cause === "string" && TIMEOUT.test(cause)) return { status: "failed", error: facts, blame: "timeout" };
  if (OWN_CHECK.test(error.message)) facts.assertion = true;
  return { status: "failed", error: facts, blame: error.failureType === "hookFailed" ? "hook" : blame };
}

/** `inherited` is what befell a test that an ancestor's failure cancelled. */
export function outcomeOf(test: Test, inherited: Outcome | undefined): Outcome {
  if (test.skipped || test.filtered || test.isTodo || !(test.passed || test.error)) return { status: "skipped" };
  if (test.passed || test.error!.failureType === "subtestsFailed") return { status: "passed" };
  return test.error!.failureType === "cancelledByParent" && inherited ? inherited : failure(test.error!);
}
