import { emit, emitAll, errorFacts } from "../js/events.ts";
import { problem, type ProblemEvent } from "../js/problem.ts";
import type { RunRequest } from "../js/protocol.ts";
import { ReachRecorder } from "../js/reach.ts";
import { TestFilter } from "../js/test_filter.ts";
import { fileOf, Results } from "./results.ts";
import type { Runnable, Runner, Suite } from "./types.ts";

/** Narrows one run of Mocha to a request, and writes its events. Construct it before any project module loads. */
export class Recorder {
  readonly #request: RunRequest;
  readonly #filter: TestFilter;
  readonly #reach: ReachRecorder | undefined;
  readonly #results = new Results();
  readonly #outside: number[][] = [];
  /** The test that is running, with the hooks that run for it. */
  #current: Runnable | undefined;
  #runner: Runner | undefined;
  #stopped = false;
  #written = false;
  #finished = false;

  constructor(request: RunRequest, version: string) {
    this.#request = request;
    this.#filter = new TestFilter(request.files);
    this.#reach = request.reach ? new ReachRecorder(globalThis) : undefined;
    emit(request, { type: "begin", version: `mocha/${version}` });
  }

  /** Written at once: when Mocha gives up on an error, Node ends the process without an `exit` event. */
  problem(kind: ProblemEvent["kind"], thrown: unknown): void {
    if (!this.#finished) emit(this.#request, problem(kind, thrown));
    if (kind !== "stray") this.#stopped = true;
  }

  /** Mocha blames whatever is running for an uncaught error, wherever its cause, the `origin`, was started. */
  uncaught(thrown: unknown, origin: Runnable | undefined): void {
    if (!this.#runner) return this.problem("load", thrown);
    const { name, message } = errorFacts(thrown);
    // This is how `this.skip()` stops a test that takes a callback.
    if (message.endsWith("skip; aborting execution")) return;
    // A test may listen, with checks of its own, to a server or a socket that a hook opened.
    const isOwn = origin?.type === "hook" && /Assertion/.test(name) || origin === this.#runner.currentRunnable;
    if (origin && isOwn && this.#runner.state === "running") return;
    this.#results.trustsHooks = false;
    this.problem("stray", thrown);
  }

  watch(runner: Runner): void {
    this.#runner = runner;
    runner.fullStackTrace = true;
    // Those that `.only` excludes are gone by the start.
    runner.suite.eachTest((test) => this.#wants(test) && this.#results.of(test));
    runner.once("start", () => this.#narrow(runner.suite));
    runner.on("test", (test) => {
      test.retries = () => 0;
      this.#enter(test);
      this.#results.started(test);
    });
    runner.on("suite", () => this.#enter(undefined));
    runner.on("suite end", () => this.#enter(undefined));
    runner.on("hook", (hook) => hook.title.startsWith('"after all"') && this.#enter(undefined));
    runner.on("pass", (test) => this.#results.passed(test));
    runner.on("fail", (runnable, error) => {
      if (this.#results.failed(runnable, error)) return;
      this.problem(runnable.type === "hook" && this.#results.trustsHooks ? "hook" : "stray", error);
    });
    runner.once("end", () => {
      this.#stopped = true;
      this.#writeResults();
    });
  }

  get hasTimeout(): boolean {
    return this.#results.all().some(({ blame }) => blame === "timeout");
  }

  /** Writes what is known, when the process is about to end. */
  finish(): void {
    if (!this.#runner && !this.#stopped) this.problem("load", "Mocha stopped before it ran any test.");
    this.#writeResults();
    this.#enter(undefined);
    if (this.#reach) emit(this.#request, { type: "reached", points: [...new Set(this.#outside.flat())] });
    if (this.#stopped) emit(this.#request, { type: "end" });
    this.#finished = true;
  }

  #writeResults(): void {
    if (this.#written) return;
    this.#written = true;
    this.#enter(undefined);
    const { bail } = this.#request;
    const tests = this.#results.all();
    const bailed = bail && tests.some((test) => test.status === "failed");
    emitAll(this.#request, tests.filter((test) => !bailed || test.status !== "skipped"));
  }

  #wants(test: Runnable): boolean {
    const file = fileOf(test);
    return this.#filter.wants(file, []) && this.#filter.wants(file, test.titlePath());
  }

  /** Mocha passes over a suite, and its hooks, if no test is left in it. */
  #narrow(root: Suite): void {
    const declared = new TestFilter(this.#results.all().map(({ file, names }) => ({ path: file, tests: [names] })));
    // A test that is not there yet may be added by a hook, so its whole file runs.
    const open = new Set(
      this.#request.files?.filter(({ path, tests }) => tests?.some((names) => !declared.wants(path, names)))
        .map(({ path }) => path),
    );
    const visit = (suite: Suite) => {
      suite.bail(this.#request.bail);
      suite.tests = suite.tests.filter((test) => this.#wants(test) || open.has(fileOf(test)));
      suite.suites.forEach(visit);
    };
    visit(root);
  }

  #enter(test: Runnable | undefined): void {
    const points = this.#reach?.take();
    if (points && this.#current) this.#results.of(this.#current).reached = points;
    else if (points) this.#outside.push(points);
    this.#current = test;
  }
}
