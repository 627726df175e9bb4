import process from "node:process";
import { emit } from "../js/events.ts";
import { replayFastCheck } from "../js/fast_check.ts";
import type { RunEvent, RunRequest } from "../js/protocol.ts";
import { ReachRecorder } from "../js/reach.ts";
import { describeError, factsOf, factsOfText } from "./failure.ts";
import { isDependency, jestPackage, settings } from "./installation.ts";
import { FileObserver } from "./observer.ts";
import type { Environment, FileResult } from "./types.ts";

const version = `jest/${jestPackage<{ getVersion(): string }>("@jest/core").getVersion()}`;

/** One request, from `begin` to `end`. Its files run in this process, one after another. */
export class Run {
  static current: Run;

  readonly request: RunRequest;
  readonly #tests: Map<string, string[][] | undefined>;
  readonly #fromCheckout = new Set<string>();
  #order = 0;
  #fileReported = false;
  testFailed = false;
  hasProblem = false;
  hasCrashed = false;

  constructor(request: RunRequest) {
    this.request = request;
    this.#tests = new Map(request.files?.map(({ path, tests }) => [path, tests]));
    this.#emit([{ type: "begin", version }]);
  }

  get hasBailed(): boolean {
    return this.request.bail && this.testFailed;
  }

  /** Attaches to a file's sandbox, before any of the project's code is loaded into it. */
  observe(path: string, environment: Environment): void {
    const { global } = environment;
    replayFastCheck(global, this.request);
    const observer = new FileObserver({
      path,
      global,
      tests: this.hasBailed ? [] : this.#tests.get(path),
      bail: this.request.bail,
      recorder: this.request.reach ? new ReachRecorder(global) : undefined,
      report: (events) => {
        this.#fileReported = true;
        this.#emit(events);
      },
    });
    const own = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      // An environment may change what becomes of a test, so it goes first.
      const pending = own?.(event, state);
      if (!pending || SYNCHRONOUS_EVENT.test(event.name)) return observer.handle(event, state);
      return Promise.resolve(pending).then(() => observer.handle(event, state));
    };
  }

  noteLoaded(path: string): void {
    const isOriginal = path.startsWith(`${settings.checkout}/`) && !path.startsWith(`${settings.root}/`);
    if (!isOriginal || isDependency(path.slice(settings.checkout.length)) || this.#fromCheckout.has(path)) return;
    this.#fromCheckout.add(path);
    this.#emit([{ type: "loaded-from-checkout", path }]);
  }

  /** Takes Jest's own result for a file, which counts only where jest-circus has not told more. */
  finishFile(path: string, { testExecError, testResults }: FileResult): void {
    const reported = this.#fileReported;
    this.#fileReported = false;
    if (testResults.length === 0) {
      const message = `${path}: ${describeError(factsOf(testExecError ?? "The file has no tests."))}`;
      // After its tests have run, only the environment's teardown can fail a file.
      const kind = reported && !/must contain at least one test|has no tests/.test(message) ? "hook" : "load";
      if (!this.hasBailed) this.#emit([{ type: "problem", kind, message }]);
    } else if (!reported) {
      this.#emit(testResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
        type: "test",
        file: path,
        names: [...ancestorTitles, title],
        status: status === "passed" || status === "failed" ? status : "skipped",
        error: status === "failed" ? factsOfText(failureMessages[0]) : undefined,
      })));
    }
  }

  /** For an error that nothing in Jest listens for. */
  crash(thrown: unknown): void {
    this.hasCrashed = true;
    this.#emit([{ type: "problem", kind: "stray", message: describeError(factsOf(thrown)) }]);
  }

  end(): void {
    this.#emit([{ type: "end" }]);
  }

  #emit(events: RunEvent[]): void {
    for (const event of events) {
      if (event.type === "problem") this.hasProblem = true;
      if (event.type !== "test") continue;
      event.order = this.#order++;
      if (event.status === "failed") this.testFailed = true;
    }
    emit(this.request, ...events);
  }
}

/** jest-circus does not wait for the handlers of these. */
const SYNCHRONOUS_EVENT = /^(add_|error|\w+_describe_definition)/;

process.on("uncaughtExceptionMonitor", (error) => {
  // jest-circus listens only while a file runs.
  if (process.listenerCount("uncaughtException") === 0) Run.current?.crash(error);
});
