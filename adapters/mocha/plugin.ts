// The first `--require` of a run in a new process. It leaves the project's own reporter in place.
import { createRequire } from "node:module";
import process from "node:process";
import { checkoutEvents, loadedFiles } from "../js/checkout.ts";
import { emit, readRequest } from "../js/events.ts";
import { replayFastCheck } from "../js/fast_check.ts";
import { observe, traceUncaughtErrors } from "./observe.ts";
import { Recorder } from "./recorder.ts";
import type { MochaClass } from "./types.ts";

// The copy that is running, whichever program started it.
const { cache } = createRequire(import.meta.url);
const Mocha: MochaClass =
  cache[Object.keys(cache).find((path) => /\/mocha[^/]*\/lib\/mocha\.c?js$/.test(path))!]!.exports;

const request = readRequest();
const recorder = new Recorder(request, Mocha.prototype.version);
replayFastCheck(globalThis, request);
traceUncaughtErrors(Mocha, () => recorder);

// Loading files is the first thing that the command line does with its instance.
const { loadFilesAsync } = Mocha.prototype;
Mocha.prototype.loadFilesAsync = function (...parameters) {
  Mocha.prototype.loadFilesAsync = loadFilesAsync;
  observe(this, recorder);
  return this.loadFilesAsync(...parameters);
};

process.on("exit", () => {
  emit(request, ...checkoutEvents(request, loadedFiles()));
  recorder.finish();
});
