// Runs beside the tests, in every pool: narrows them, stops retries, tells hooks from tests, and writes the events.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { checkoutEvents } from "../js/checkout.ts";
import { emit } from "../js/events.ts";
import { replayFastCheck } from "../js/fast_check.ts";
import type { RunEvent } from "../js/protocol.ts";
import { ReachRecorder } from "../js/reach.ts";
import { TestFilter } from "../js/test_filter.ts";
import { ChildWatch, markIfRunning } from "./child_watch.ts";
import { isObsoleteSnapshot } from "./errors.ts";
import { fileEvents, type Notes, suitesOf, testsOf } from "./file_report.ts";
import { watchFixtures } from "./fixtures.ts";
import type { Plan, RunnerClass, RunnerParts, Suite, Test, TestFile, WorkerGlobal } from "./types.ts";

const worker = globalThis as unknown as WorkerGlobal;
const children = new ChildWatch();
const { cache: commonJs } = createRequire(import.meta.url);

/** Extends the project's own runner, given its path, or else Vitest's. */
export async function heniRunner(vitest: RunnerParts, ownPath: string | null): Promise<RunnerClass> {
  watchFixtures(vitest.test);
  const Base = ownPath
    ? (await worker.__vitest_mocker__.moduleRunner.import(ownPath)).default as RunnerClass
    : vitest.Runner;
  return class extends Base {
    readonly #state = worker.__vitest_worker__;
    readonly #plan = this.#state.providedContext.heni;
    readonly #recorder = this.#plan.reach ? new ReachRecorder(globalThis) : undefined;
    readonly #notes: Notes = { due: new Set(), hookErrors: new Map(), reached: new Map() };
    /** For each test under way, how many of its errors are accounted for. */
    readonly #running = new Map<Test, number>();
    #reachedOutside: number[] = [];
    #bailed = false;

    constructor(config: unknown) {
      super(config);
      const { replay } = this.#plan;
      if (this.#state.ctx.files.some((file) => file.filepath === replay?.file)) replayFastCheck(globalThis, { replay });
    }

    override onBeforeRunFiles(files: TestFile[]) {
      for (const file of files) {
        narrow(file, this.#plan);
        for (const { test } of testsOf(file)) {
          test.retry = 0;
          if (isDue(test) && !test.result) this.#notes.due.add(test);
        }
      }
      return super.onBeforeRunFiles?.(files);
    }

    override onBeforeRunSuite(suite: Suite) {
      if (this.#bailed) suite.mode = "skip";
      return super.onBeforeRunSuite?.(suite);
    }

    override onBeforeRunTask(test: Test) {
      if (this.#bailed) test.mode = "skip";
      if (isDue(test)) {
        this.#shareReach();
        this.#running.set(test, 0);
      }
      return super.onBeforeRunTask?.(test);
    }

    override onBeforeTryTask(test: Test, options: unknown) {
      this.#blameHooks(test);
      return super.onBeforeTryTask?.(test, options);
    }

    /** A soft assertion fails a hook without stopping the test. */
    override runTask(test: Test) {
      this.#blameHooks(test);
      return super.runTask ? super.runTask(test) : vitest.bodyOf(test)();
    }

    /** Vitest calls this between a test's body and the hooks after it. */
    override onTaskFinished(test: Test) {
      if (test.result?.hooks?.beforeEach === "run") this.#blameHooks(test);
      this.#running.set(test, test.result?.errors?.length ?? 0);
      return super.onTaskFinished?.(test);
    }

    override onAfterRunTask(test: Test) {
      this.#blameHooks(test);
      this.#shareReach();
      this.#running.delete(test);
      if (test.result?.state === "fail") this.#bailed = this.#plan.bail;
      return super.onAfterRunTask?.(test);
    }

    override async onAfterRunSuite(suite: Suite) {
      const state = suite.result?.state;
      await super.onAfterRunSuite?.(suite);
      // Once snapshots may not be written, Vitest fails a file for each that no test came to check.
      const { result } = suite;
      if (!result?.errors?.some(isObsoleteSnapshot)) return;
      result.errors = result.errors.filter((error) => !isObsoleteSnapshot(error));
      result.state = state!;
    }

    override async onAfterRunFiles(files: TestFile[]) {
      await super.onAfterRunFiles?.(files);
      this.#shareReach();
      const plan = this.#plan;
      const reached: RunEvent[] = plan.reach ? [{ type: "reached", points: this.#reachedOutside.splice(0) }] : [];
      const events = files.flatMap((file) => fileEvents(file, plan.projectIndex, this.#notes));
      const loaded = [...this.#state.evaluatedModules.idToModuleMap.keys(), ...Object.keys(commonJs)]
        .map((id) => id.startsWith("file:///") ? fileURLToPath(id) : id);
      emit(plan, ...reached, ...checkoutEvents(plan, loaded));
      for (let start = 0; start < events.length; start += 1000) emit(plan, ...events.slice(start, start + 1000));
      this.#state.heniTimedOut ||= events.some((event) => "blame" in event && event.blame === "timeout");
      markIfRunning(plan, children.take());
      if (this.#bailed) this.#state.rpc.onCancel("test-failure");
    }

    #blameHooks(test: Test): void {
      const error = test.result?.errors?.[this.#running.get(test) ?? 0];
      const { hookErrors } = this.#notes;
      // `test.fails` adds its error after the hooks.
      if (error && error.message !== "Expect test to fail" && !hookErrors.has(test)) hookErrors.set(test, error);
    }

    /** Points go to every test under way, since concurrent tests cannot be told apart. */
    #shareReach(): void {
      if (!this.#recorder) return;
      const points = this.#recorder.take();
      // A test that skips itself never reports its end, and what it did may matter to any other.
      const skipped = [...this.#running.keys()].filter((test) => !isDue(test));
      if (this.#running.size === 0 || skipped.length > 0) this.#reachedOutside = this.#reachedOutside.concat(points);
      for (const test of skipped) this.#running.delete(test);
      for (const test of this.#running.keys()) {
        const reached = this.#notes.reached.get(test) ?? new Set();
        for (const point of points) reached.add(point);
        this.#notes.reached.set(test, reached);
      }
    }
  };
}

const isDue = ({ mode }: Test | Suite) => mode === "run" || mode === "queued";

/** Skips what was not asked for. `.only` has already had its say, so this never revives a test. */
function narrow(file: TestFile, { files }: Plan): void {
  const requested = files?.find(({ path }) => path === file.filepath);
  if (!requested?.tests) return;
  const filter = new TestFilter([requested]);
  for (const { test, names } of testsOf(file)) {
    if (isDue(test) && !filter.wants(file.filepath, names)) test.mode = "skip";
  }
  for (const suite of suitesOf(file).reverse()) if (isDue(suite) && !suite.tasks.some(isDue)) suite.mode = "skip";
}
