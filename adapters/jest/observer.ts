import type { ErrorFacts, RunEvent, TestEvent } from "../js/protocol.ts";
import type { ReachRecorder } from "../js/reach.ts";
import { describeError, factsOf, factsOfEntry, isTimeout } from "./failure.ts";
import type { Block, CircusEvent, CircusState, Test } from "./types.ts";

const RETRY_TIMES = Symbol.for("RETRY_TIMES");
const MATCHERS = Symbol.for("$$jest-matchers-object");

export interface FilePlan {
  path: string;
  global: object;
  /** Absent: all tests. */
  tests?: string[][];
  bail: boolean;
  recorder?: ReachRecorder;
  /** Called once, when the last test and hook have ended. */
  report(events: RunEvent[]): void;
}

interface Uncaught {
  thrown: unknown;
  facts: ErrorFacts;
  promise?: unknown;
  during?: Test;
}

/** Follows jest-circus through one test file: narrows it to the selected tests, and notes how each one ended. */
export class FileObserver {
  readonly #plan: FilePlan;
  readonly #results = new Map<Test, TestEvent>();
  readonly #problems: RunEvent[] = [];
  /** What Jest lists among a test's or the file's errors, and has been accounted for. */
  readonly #seen = new Set<unknown>();
  #uncaught: Uncaught[] = [];
  readonly #reachedOutside = new Set<number>();
  /** Concurrent tests share their time, so neither an uncaught error nor a reach point is known to be one test's. */
  #interleaved = false;
  #running?: Test;
  #last?: Test;
  #unthrownBeforeHook = 0;

  constructor(plan: FilePlan) {
    this.#plan = plan;
  }

  handle(event: CircusEvent, state: CircusState): void {
    switch (event.name) {
      case "setup":
        state.randomize = false;
        break;
      case "run_start":
        if (state.describeRetryOptions) state.describeRetryOptions = new WeakMap();
        this.#select(state.rootDescribeBlock);
        break;
      case "run_describe_start":
        this.#stopRetries();
        break;
      case "hook_start":
        this.#unthrownBeforeHook = this.#unthrown().length;
        break;
      case "hook_success":
        this.#stopRetries();
        if (this.#interleaved) break;
        for (const error of this.#unthrown().slice(this.#unthrownBeforeHook)) this.#failHook({ ...event, error });
        break;
      case "test_start":
        this.#running = event.test;
        this.#takeOutside();
        break;
      case "test_fn_failure":
        this.#failBody(event.test!, event.error);
        break;
      case "hook_failure":
        this.#failHook(event);
        break;
      case "test_done":
        this.#finish(event.test!);
        break;
      case "error":
        this.#seen.add(event.error);
        this.#uncaught.push({
          thrown: event.error,
          facts: factsOf(event.error),
          promise: event.promise,
          during: this.#running,
        });
        break;
      case "error_handled":
        this.#uncaught = this.#uncaught.filter(({ promise }) => promise !== event.promise);
        break;
      case "teardown":
        this.#report(state);
    }
  }

  /** Marks the other tests as skipped, since Jest's own pattern ignores case and the borders between names. */
  #select(root: Block): void {
    const { path, tests } = this.#plan;
    const wanted = tests && new Set(tests.map((names) => JSON.stringify(names)));
    for (const [test, names] of testsIn(root)) {
      this.#results.set(test, { type: "test", file: path, names, status: "skipped" });
      if (wanted && !wanted.has(JSON.stringify(names))) test.mode = "skip";
      else if (test.concurrent) this.#interleaved = true;
    }
  }

  /** Jest reads this after each block's `beforeAll` hooks. */
  #stopRetries(): void {
    if (Reflect.get(this.#plan.global, RETRY_TIMES)) Reflect.set(this.#plan.global, RETRY_TIMES, 0);
  }

  /** A snapshot that differs does not throw: Jest adds its error to the next test that ends. */
  #unthrown(): unknown[] {
    return Reflect.get(this.#plan.global, MATCHERS)?.state?.suppressedErrors ?? [];
  }

  #takeOutside(): void {
    for (const point of this.#plan.recorder?.take() ?? []) this.#reachedOutside.add(point);
  }

  #failBody(test: Test, thrown: unknown): void {
    if (!isTimeout(thrown)) return this.#fail(test, thrown);
    // A check that fails in a callback keeps the test from calling `done`, and Jest then waits in vain.
    const check = this.#uncaught.find(({ during, facts }) => during === test && facts.assertion);
    if (!check || this.#interleaved) return this.#fail(test, thrown, "timeout");
    this.#uncaught = this.#uncaught.filter((each) => each !== check);
    this.#seen.add(thrown);
    this.#fail(test, check.thrown);
  }

  #failHook({ hook, test, describeBlock, error }: CircusEvent): void {
    const blame = isTimeout(error) ? "timeout" : "hook";
    const inScope = test ? [test] : [...testsIn(describeBlock!)].map(([each]) => each);
    const served = hook!.type === "afterAll" ? inScope.filter((each) => each === this.#last) : inScope;
    for (const each of served) this.#fail(each, error, blame);
    this.#seen.add(error);
    if (served.length === 0) {
      this.#problems.push({ type: "problem", kind: blame, message: describeError(factsOf(error)) });
    }
  }

  /** The first failure stands, but that of a hook outranks the body's. */
  #fail(test: Test, thrown: unknown, blame?: TestEvent["blame"]): void {
    const result = this.#results.get(test)!;
    this.#seen.add(thrown);
    if (result.error && (result.blame || !blame)) return;
    result.error = factsOf(thrown);
    result.blame = blame;
  }

  #finish(test: Test): void {
    const result = this.#results.get(test)!;
    // Snapshots and `expect.assertions` fail a test without throwing.
    const [unthrown] = this.#unseen(test.errors);
    const blamed = this.#uncaught.some(({ during }) => during === test || this.#interleaved);
    if (unthrown !== undefined && !result.error) {
      const facts = factsOfEntry(unthrown);
      // Jest rewrites an uncaught error of `node:assert` as a bare message.
      if (facts.stack || !blamed) result.error = facts;
    }
    result.status = "passed";
    if (!this.#interleaved) result.reached = this.#plan.recorder?.take();
    this.#last = test;
    this.#running = undefined;
    if (!result.error || !this.#plan.bail || this.#interleaved) return;
    for (const other of this.#results.keys()) other.mode = "skip";
  }

  #unseen(errors: unknown[]): unknown[] {
    return errors.filter((entry) => !this.#seen.has(Array.isArray(entry) ? entry[0] : entry));
  }

  #report(state: CircusState): void {
    this.#takeOutside();
    const tests = [...this.#results.values()].map((result): TestEvent =>
      result.status === "skipped"
        ? { ...result, error: undefined, blame: undefined }
        : { ...result, status: result.error ? "failed" : "passed" }
    );
    const strays = [
      ...this.#uncaught.map(({ facts }) => facts),
      ...this.#unseen(state.unhandledErrors).map(factsOfEntry),
    ]
      .map((facts): RunEvent => ({ type: "problem", kind: "stray", message: describeError(facts) }));
    const reached: RunEvent[] = this.#plan.recorder ? [{ type: "reached", points: [...this.#reachedOutside] }] : [];
    this.#plan.report([...tests, ...this.#problems, ...strays, ...reached]);
  }
}

function* testsIn(block: Block, groups: string[] = []): Generator<[Test, string[]]> {
  for (const child of block.children) {
    const names = [...groups, child.name];
    if (child.type === "test") yield [child, names];
    else yield* testsIn(child, names);
  }
}
