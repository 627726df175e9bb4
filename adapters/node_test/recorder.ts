import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { emitAll, errorFacts } from "../js/events.ts";
import { problem } from "../js/problem.ts";
import type { RunEvent, RunRequest, TestEvent } from "../js/protocol.ts";
import { ReachRecorder } from "../js/reach.ts";
import { TestFilter } from "../js/test_filter.ts";
import { failure, type Outcome, outcomeOf } from "./outcome.ts";
import { isSuite, type Test, type TestError } from "./types.ts";

const STRAY = /^(Error|Warning): .*generated asynchronous activity/s;

function namesOf(test: Test): string[] {
  return test.parent ? [...namesOf(test.parent), test.name] : [];
}

/** Narrows the tests of one process to a request, and reads their results. Construct it before the file loads. */
export class Recorder {
  readonly #request: RunRequest;
  readonly #file: string;
  readonly #filter: TestFilter;
  readonly #reach: ReachRecorder | undefined;
  readonly #running = new Set<Test>();
  readonly #reached = new Map<Test | undefined, Set<number>>();
  /** By the signal of the test or suite that they served, since node:test drops a hook's error after a test's own. */
  readonly #hookErrors = new Map<AbortSignal, { name: string; error: TestError }>();
  #crash: { error: unknown } | undefined;
  #hasStarted = false;
  #isBailing = false;
  #events: RunEvent[] | undefined;
  root: Test | undefined;
  /** Called when the tests that were declared so far, and the hooks after them, are done. */
  onAllDone: () => void = () => {};

  /** Under `--test-only` a test that is left out could be the one that excludes the others: do not narrow there. */
  constructor(request: RunRequest, file: string, narrows: boolean) {
    this.#request = request;
    this.#file = file;
    this.#filter = new TestFilter(narrows ? request.files : undefined);
    this.#reach = request.reach ? new ReachRecorder(globalThis) : undefined;
  }

  /** A test's subtests are part of its body, so they run with it. */
  admits(parent: Test, name: unknown, options: unknown): boolean {
    this.root ??= parent.root;
    if (parent.root !== this.root || !this.#isDeclarative(parent)) return true;
    const isRenamed = typeof options === "object" && options !== null && "name" in options;
    if (typeof name !== "string" || name === "" || isRenamed) return true;
    return this.#filter.wants(this.#file, [...namesOf(parent), name]);
  }

  starting(test: Test): void {
    if (!test.parent || test.root !== (this.root ??= test.root)) return;
    this.#hasStarted = true;
    if (this.#isBailing && this.#isDeclarative(test.parent)) {
      Object.assign(test, { skipped: true, fn() {}, expectedAssertions: undefined });
    }
    this.#collectReach();
    this.#running.add(test);
  }

  ended(test: Test): void {
    if (!this.#running.has(test)) return;
    this.#collectReach();
    this.#running.delete(test);
    this.#isBailing ||= this.#request.bail && !test.passed && !test.isTodo && !test.skipped;
  }

  hookFailed(signal: AbortSignal, name: string, error: TestError): void {
    if (!this.#isBailing && !this.#hookErrors.has(signal)) this.#hookErrors.set(signal, { name, error });
  }

  /** node:test takes rejections by itself, so one that gets this far is the file's own failure to load. */
  uncaught(error: unknown, origin: string): void {
    if (this.#hasStarted && origin !== "unhandledRejection") return;
    this.#crash ??= { error };
    // node:test may throw it again, and then the process ends without an `exit` event.
    this.finish(1);
  }

  /** Writes the results, when the process is about to end, and gives them. */
  finish(exitCode: number): RunEvent[] {
    if (this.#events) return this.#events;
    this.#collectReach();
    const events = this.root && !this.#crash ? this.#treeEvents(this.root) : this.#fileEvents(exitCode);
    const outside = this.#pointsOf(undefined);
    emitAll(this.#request, outside ? [...events, { type: "reached", points: outside }] : events);
    return this.#events = events;
  }

  #isDeclarative(test: Test): boolean {
    return !test.parent || isSuite(test) && this.#isDeclarative(test.parent);
  }

  /** Tests that run at the same time, or inside one another, share their points. */
  #collectReach(): void {
    const points = this.#reach?.take() ?? [];
    if (points.length === 0) return;
    for (const test of this.#running.size > 0 ? this.#running : [undefined]) {
      const known = this.#reached.get(test) ?? new Set();
      for (const point of points) known.add(point);
      this.#reached.set(test, known);
    }
  }

  #pointsOf(test: Test | undefined): number[] | undefined {
    const points = this.#reached.get(test);
    return points && [...points];
  }

  /** To Node, a script that does not use node:test is one test, which passes by exiting with 0. */
  #fileEvents(exitCode: number): RunEvent[] {
    const error = this.#crash ? errorFacts(this.#crash.error) : { name: "", message: `It exited with ${exitCode}.` };
    const isScript = !this.root && this.#file !== "" && !readFileSync(this.#file, "utf8").includes("node:test");
    if (isScript && (!this.#crash || /Assertion/.test(error.name))) {
      const outcome: Outcome = exitCode === 0 ? { status: "passed" } : { status: "failed", error };
      return [{ type: "test", file: this.#file, names: [], ...outcome }];
    }
    if (this.#crash) return [problem("load", this.#crash.error)];
    return exitCode === 0 ? [] : [problem("load", `${this.#file} exited with ${exitCode} before it declared a test.`)];
  }

  #treeEvents(root: Test): RunEvent[] {
    const tests: TestEvent[] = [];
    const problems = root.diagnostics.filter((text) => STRAY.test(text)).map((text) => problem("stray", text));
    if (!root.reported && root.subtests.some((test) => !test.finished)) {
      problems.push(problem("stray", `${this.#file} exited in the middle of its tests.`));
    }

    const visit = (test: Test, inherited?: Outcome) => {
      const [first, hook, { error }] = [tests.length, this.#hookErrors.get(test.signal), test];
      const file = test.entryFile ?? this.#file;
      const isGroup = test === root || isSuite(test);
      // Without isolation, a test named after a file stands for one that declared none.
      const isFile = !isGroup && test.parent === root && test.entryFile === resolve(test.name);
      if (isFile || isSuite(test) && error?.failureType === "testCodeFailure") {
        if (error) problems.push(problem("load", error.cause ?? error));
        return;
      }
      // A `before` hook that is added to a running test fails that test as if it were its body.
      const hookError = hook?.error ?? test.hooks.before.find((each) => each.error)?.error;
      const outcome = hookError && !test.isTodo ? failure(hookError, "hook") : outcomeOf(test, inherited);
      if (!isGroup) {
        tests.push({ type: "test", file, names: namesOf(test), ...outcome, reached: this.#pointsOf(test) });
      }
      for (const subtest of test.subtests) visit(subtest, outcome.blame ? outcome : undefined);
      if (!isGroup || outcome.status !== "failed") return;

      const last = tests.slice(first).findLast((event) => event.status !== "skipped");
      if (hook?.name === "after" && last) Object.assign(last, outcome);
      else if (this.#isBailing && outcome.blame || tests.slice(first).some((event) => event.blame)) return;
      else problems.push(problem(outcome.blame ?? "stray", outcome.error));
    };
    visit(root);
    return [...tests, ...problems];
  }
}
