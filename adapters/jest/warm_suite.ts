import process from "node:process";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { StallWatch } from "../js/isolation/stall_watch.ts";
import { StateGuard } from "../js/isolation/state_guard.ts";
import { TimerTracker } from "../js/isolation/timer_tracker.ts";
import type { HostReply, HostRequest } from "../js/protocol.ts";
import { FileRunner } from "./file_runner.ts";
import { GlobalHooks, hasGlobalHooks } from "./global_hooks.ts";
import { isHeld } from "./held_modules.ts";
import { Run } from "./run.ts";
import { provideRuntime } from "./runtime.ts";
import { cacheScripts } from "./script_cache.ts";
import { selectFiles } from "./suite.ts";
import { TransformCache } from "./transform_cache.ts";
import type { GlobalConfig, TestFile } from "./types.ts";

/** About as long as Jest takes to go on after a file: what the file left to happen in that time happens here too. */
const GRACE_MS = 30;
const GRACE_STEP_MS = 3;

/** A suite that Jest has configured and found once, and that runs as often as it is asked. */
export class WarmSuite {
  readonly #suite: TestFile[];
  readonly #globalConfig: GlobalConfig;
  readonly #hasHooks: boolean;
  readonly #isUnserved: boolean;
  readonly #runner: FileRunner;
  readonly #transforms = new TransformCache();
  readonly #timers = new TimerTracker();
  readonly #stalls = new StallWatch(/_makeTimeoutMessage/);
  readonly #guard: StateGuard;

  constructor(suite: TestFile[], globalConfig: GlobalConfig) {
    this.#suite = suite;
    this.#globalConfig = globalConfig;
    this.#hasHooks = hasGlobalHooks(suite, globalConfig);
    this.#isUnserved = suite.some(({ context: { config } }) =>
      config.detectLeaks || !config.runner.endsWith("/jest-runner/build/index.js")
    );
    // Code frames are slow to draw, and a buffered console is for a reporter to print.
    const quick = { ...globalConfig, noStackTrace: true, verbose: true };
    // A sandbox copies the process's variables once, and global setup changes them for each run.
    this.#runner = new FileRunner(quick, !this.#hasHooks);
    process.env.JEST_WORKER_ID = "1";
    cacheScripts();
    provideRuntime(this.#transforms);
    // Between files such an error ends Jest's process. Here it ends only the run, since a new host is dear.
    process.on("uncaughtException", (error) => Run.current?.crash(error));
    this.#guard = new StateGuard();
  }

  async run(request: HostRequest): Promise<HostReply> {
    if (this.#isUnserved) return { exitCode: 1, refused: "The config has a runner of its own, or detects leaks." };
    const stuck = request.changed.find((path) => isHeld(path) || !this.#transforms.noteChange(path));
    if (stuck) return { exitCode: 1, refused: `${stuck} is loaded by the config or a transformer.` };
    const run = Run.current = new Run(request);
    const files = selectFiles(this.#suite, request.files);
    const hooks = new GlobalHooks(files, this.#globalConfig);
    const hookFailure = (error: unknown): HostReply => ({ exitCode: 1, refused: `A global hook failed: ${error}` });
    const setupFailure = await hooks.run("globalSetup").catch(hookFailure);
    if (setupFailure) return setupFailure;
    await this.#stalls.during(request, () => this.#runFiles(files, request.environment));
    const teardownFailure = await hooks.run("globalTeardown").catch(hookFailure);
    if (teardownFailure) return teardownFailure;
    hooks.forgetModules();
    if (this.#hasHooks) await this.#settle();
    const restored = this.#restore();
    this.#timers.cancelAll();
    run.end();
    return { exitCode: run.testFailed || run.hasProblem ? 1 : 0, spent: !restored };
  }

  async #runFiles(files: TestFile[], variables: Record<string, string>): Promise<void> {
    for (const file of files) {
      const result = await this.#runner.run(file, variables);
      Run.current.finishFile(file.path, result);
      if (result.failureMessage) process.stderr.write(`FAIL ${file.path}\n${result.failureMessage}\n`);
      if (!this.#hasHooks) {
        // The next file may get the same context, where this one's timers must not fire.
        await this.#settle();
        this.#timers.cancelAll();
      }
      if (Run.current.hasBailed || Run.current.hasCrashed) return;
    }
  }

  async #settle(): Promise<void> {
    await nextTurn();
    for (let waited = 0; waited < GRACE_MS && this.#guard.isBusy(); waited += GRACE_STEP_MS) await sleep(GRACE_STEP_MS);
  }

  #restore(): boolean {
    // Jest installs its source maps there once.
    const { prepareStackTrace } = Error;
    const restored = this.#guard.restore();
    Error.prepareStackTrace = prepareStackTrace;
    return restored;
  }
}
