import { errorFacts } from "../js/events.ts";
import type { TestEvent } from "../js/protocol.ts";
import type { Runnable, Suite } from "./types.ts";

const TIMEOUT = /^Timeout of \d+ms exceeded/;

export function fileOf(test: Runnable): string {
  let file = test.file;
  for (let suite: Suite | undefined = test.parent; suite && !file; suite = suite.parent) file = suite.file;
  return file ?? "";
}

/** The outcome of each test of a run. A hook that fails later can still change it. */
export class Results {
  readonly #events = new Map<Runnable, TestEvent>();
  #lastStarted: Runnable | undefined;
  /** Once Mocha has blamed a bystander, that one goes on beside what follows, and hooks fail through no fault. */
  trustsHooks = true;

  /** A test counts as skipped until it is heard of again. */
  of(test: Runnable): TestEvent {
    const known = this.#events.get(test);
    if (known) return known;
    const event: TestEvent = { type: "test", file: fileOf(test), names: test.titlePath(), status: "skipped" };
    this.#events.set(test, event);
    return event;
  }

  all(): TestEvent[] {
    return [...this.#events.values()];
  }

  started(test: Runnable): void {
    this.#lastStarted = test;
  }

  passed(test: Runnable): void {
    const event = this.of(test);
    if (event.status !== "failed") event.status = "passed";
  }

  /** False if the failure belongs to no test. */
  failed(runnable: Runnable, thrown: unknown): boolean {
    const error = errorFacts(thrown);
    const isHook = runnable.type === "hook";
    const blame = TIMEOUT.test(error.message) ? "timeout" : isHook && this.trustsHooks ? "hook" : undefined;
    const tests = isHook ? this.#servedBy(runnable) : runnable.type === "test" ? [runnable] : [];
    for (const event of tests.map((test) => this.of(test))) {
      if (event.status !== "failed" || (blame === "hook" && !event.blame)) {
        Object.assign(event, { status: "failed", error, blame });
      }
    }
    return tests.length > 0;
  }

  #servedBy(hook: Runnable): Runnable[] {
    const scope: Runnable[] = [];
    hook.parent.eachTest((test) => scope.push(test));
    if (hook.title.startsWith('"after')) return scope.filter((test) => test === this.#lastStarted);
    return scope.filter((test) => !test.isPending() && this.of(test).status === "skipped");
  }
}
