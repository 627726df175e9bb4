import { AsyncLocalStorage } from "node:async_hooks";
import process from "node:process";
import type { Recorder } from "./recorder.ts";
import type { Mocha, MochaClass, Runnable } from "./types.ts";

const STAGES = [["loadFilesAsync", "load"], ["runGlobalSetup", "hook"], ["runGlobalTeardown", "hook"]] as const;

/** Tells the recorder of the moment which test or hook started the work that an uncaught error came from. */
export function traceUncaughtErrors(Mocha: MochaClass, recorder: () => Recorder): void {
  const origins = new AsyncLocalStorage<Runnable>();
  const { prototype } = Mocha.Runnable;
  const { run } = prototype;
  prototype.run = function (done) {
    return origins.run(this, () => run.call(this, done));
  };
  process.on("uncaughtExceptionMonitor", (error) => recorder().uncaught(error, origins.getStore()));
}

/** Has one instance of Mocha report to `recorder`. Others, which a plug-in's tests may make, are left alone. */
export function observe(mocha: Mocha, recorder: Recorder): void {
  const prototype: Mocha = Object.getPrototypeOf(mocha);
  for (const [method, kind] of STAGES) {
    mocha[method] = (...parameters: unknown[]) =>
      prototype[method].apply(mocha, parameters).catch((error) => {
        recorder.problem(kind, error);
        throw error;
      }) as Promise<void>;
  }
  mocha.run = (done) => {
    const runner = prototype.run.call(mocha, done);
    recorder.watch(runner);
    return runner;
  };
}
