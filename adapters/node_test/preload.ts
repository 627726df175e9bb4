// Loaded first into every process of `node --test`, and by inheritance into their threads.
import process from "node:process";
import { isMainThread } from "node:worker_threads";
import { checkoutEvents, loadedFiles } from "../js/checkout.ts";
import { emit, readRequest } from "../js/events.ts";
import { replayFastCheck } from "../js/fast_check.ts";
import { observe, onTestPrototype } from "./observe.ts";
import { Recorder } from "./recorder.ts";

const { execArgv } = process;
const isShared = /isolation[= ]none/.test(execArgv.join(" "));

if (isMainThread && (isShared || !execArgv.includes("--test"))) {
  // The processes that tests fork are not test files.
  const isOurs = (flag: string) => /\/node_test\/preload\.js$/.test(flag);
  for (let at = execArgv.findIndex(isOurs); at >= 0; at = execArgv.findIndex(isOurs)) {
    if (execArgv[at].startsWith("--")) execArgv.splice(at, 1);
    else execArgv.splice(at - 1, 2);
  }

  const request = readRequest();
  const recorder = new Recorder(
    request,
    isShared ? "" : process.argv[1],
    !isShared && !execArgv.includes("--test-only"),
  );
  replayFastCheck(globalThis, request);
  onTestPrototype((prototype) => observe(prototype, () => recorder));
  process.on("uncaughtExceptionMonitor", (error, origin) => recorder.uncaught(error, origin));
  process.on("exit", (code) => {
    recorder.finish(code);
    emit(request, ...checkoutEvents(request, loadedFiles()));
  });
}
