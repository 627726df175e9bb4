// Turns the tasks of one test file into events.
import type { RunEvent, TestEvent } from "../js/protocol.ts";
import { factsOf, isTimeout, summaryOf } from "./errors.ts";
import { isFromFixture } from "./fixtures.ts";
import type { SerializedError, Suite, Test, TestFile } from "./types.ts";

/** Repeated names are numbered by project first, then by their place in the file. */
const TESTS_PER_PROJECT = 2 ** 24;

/** What the runner saw that the tasks do not keep. */
export interface Notes {
  /** The tests that were due to run: a failed `beforeAll` marks them as skipped. */
  due: Set<Test>;
  hookErrors: Map<Test, SerializedError>;
  reached: Map<Test, Set<number>>;
}

export function testsOf(suite: Suite, groups: string[] = []): { test: Test; names: string[] }[] {
  return suite.tasks.flatMap((task) =>
    task.type === "suite" ? testsOf(task, [...groups, task.name]) : { test: task, names: [...groups, task.name] }
  );
}

export function suitesOf(suite: Suite): Suite[] {
  return [suite, ...suite.tasks.flatMap((task) => task.type === "suite" ? suitesOf(task) : [])];
}

const hasRun = (test: Test) => test.result?.state === "pass" || test.result?.state === "fail";

export function fileEvents(file: TestFile, projectIndex: number, notes: Notes): RunEvent[] {
  const problems = suitesOf(file).reverse().flatMap((suite) => blameSuiteError(suite, file, notes));
  const tests = testsOf(file).map(({ test, names }, index): TestEvent => ({
    type: "test",
    file: file.filepath,
    names,
    order: projectIndex * TESTS_PER_PROJECT + index,
    reached: notes.reached.has(test) ? [...notes.reached.get(test)!] : undefined,
    ...outcomeOf(test, notes),
  }));
  return [...tests, ...problems];
}

function outcomeOf(test: Test, { hookErrors }: Notes): Pick<TestEvent, "status" | "error" | "blame"> {
  // A test that passed on a retry keeps the errors of its earlier tries.
  const [own] = hasRun(test) ? test.result?.errors ?? [] : [];
  const error = own && isTimeout(own) ? own : hookErrors.get(test) ?? own;
  if (!error) return { status: !hasRun(test) ? "skipped" : test.result?.state === "pass" ? "passed" : "failed" };
  const blame = isTimeout(error) ? "timeout" : hookErrors.has(test) || isFromFixture(error) ? "hook" : undefined;
  return { status: "failed", error: factsOf(error), blame };
}

/** Hands the error of a group's hook to the tests that it served. Any other error of a group is a problem. */
function blameSuiteError(suite: Suite, file: TestFile, { due, hookErrors }: Notes): RunEvent[] {
  const [error] = suite.result?.errors ?? [];
  if (!error) return [];
  const tests = testsOf(suite).map(({ test }) => test);
  const lastRun = tests.findLast(hasRun);
  const served = lastRun ? [lastRun] : tests.filter((test) => due.has(test));
  for (const test of served) if (!hookErrors.has(test)) hookErrors.set(test, error);
  if (served.length > 0) return [];
  const kind = isTimeout(error) ? "timeout" : suite.result?.hooks ? "hook" : "load";
  return [{ type: "problem", kind, message: `${file.name}: ${summaryOf(error)}` }];
}
