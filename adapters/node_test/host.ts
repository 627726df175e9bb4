// A warm host: each test file runs as the entry of this process, under Node's own node:test.
import "../js/isolation/v8_settings.ts";
import { readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { relative } from "node:path";
import process from "node:process";
import { emit } from "../js/events.ts";
import { esmLoader } from "../js/isolation/internals.ts";
import type { Preload } from "../js/isolation/preloads.ts";
import { ReusedProcess } from "../js/isolation/reused_process.ts";
import type { HostReply, HostRequest, RunEvent, TestEvent } from "../js/protocol.ts";
import { serve } from "../js/serve.ts";
import { observe } from "./observe.ts";
import { Recorder } from "./recorder.ts";
import { Renewal } from "./renewal.ts";

export interface HostSettings {
  /** Absolute and sorted. */
  files: string[];
  /** The files are Node's default choice, of which each version leaves some out. */
  byDefault: boolean;
  preloads: Preload[];
  forceExit: boolean;
  /** `--test-timeout`, which older versions of Node apply to a file's process from outside. */
  timeoutMs?: number;
}

const settings: HostSettings = JSON.parse(readFileSync(process.argv[2], "utf8"));
process.argv.length = 2;
const isLeftOut = (path: string) =>
  path.endsWith("ts") && !process.features.typescript ||
  parseInt(process.versions.node) > 20 && /(^|\/)\./.test(relative(".", path));
const suite = new Set(settings.files.filter((path) => !(settings.byDefault && isLeftOut(path))));
const narrows = !process.execArgv.includes("--test-only");
const { now } = Date;

let recorder: Recorder;
const renewal = new Renewal((prototype) => observe(prototype, () => recorder));
// Mock timers reach this without asking for it, which the guard would not see.
const timersPromises = () => createRequire(import.meta.url)("node:timers/promises");

/** The state of the entry's evaluation, if it is an ES module. */
let entry: { pending: boolean; fail(error: unknown): void };
const loader = esmLoader();
const importModule = loader.import;
loader.import = function (specifier, parent, ...rest) {
  const result = importModule.call(this, specifier, parent, ...rest);
  if (parent !== undefined) return result;
  const current = Object.assign(entry, { pending: true });
  return result.catch(current.fail).finally(() => current.pending = false);
};

const host = new ReusedProcess(settings.preloads, [...suite][0]);
timersPromises();

async function start(file: string, exit: (code: number) => void): Promise<void> {
  const crash = (error: unknown) => {
    recorder.uncaught(error, "unhandledRejection");
    recorder.root?.harness.teardown(true);
    exit(1);
  };
  entry = { pending: false, fail: crash };
  process.argv[1] = file;
  // Until node:test listens, an uncaught error ends a process.
  process.on("uncaughtException", (error) => {
    if (process.listenerCount("uncaughtException") === 1) crash(error);
  });
  recorder.onAllDone = async () => {
    if (!settings.forceExit) return host.windDown();
    await recorder.root!.harness.teardown(false);
    exit(Number(process.exitCode ?? 0));
  };
  try {
    await host.preload();
    Module.runMain(file);
  } catch (error) {
    crash(error);
  }
}

async function runFile(file: string, request: HostRequest): Promise<{ exitCode: number; events: RunEvent[] }> {
  let events: RunEvent[] = [];
  const exitCode = await host.run(request, (exit) => {
    recorder = new Recorder(request, file, narrows);
    process.on("uncaughtExceptionMonitor", (error, origin) => recorder.uncaught(error, origin));
    process.on("exit", (code) => {
      events = recorder.finish(code);
      renewal.resetMocks();
    });
    return start(file, exit);
  });
  renewal.renew();
  return { exitCode, events };
}

serve(async (request): Promise<HostReply> => {
  emit(request, { type: "begin", version: `node:test/${process.versions.node}` });
  let exitCode = 0;
  for (const file of request.files?.map(({ path }) => path).filter((path) => suite.has(path)) ?? suite) {
    const refused = host.spent ? "a file left state that the next would meet" : host.refusal(request);
    if (refused) return { exitCode, refused, spent: host.spent };
    const started = now();
    const result = await runFile(file, request);
    if (entry.pending) return { exitCode, refused: "a top-level await never ended", spent: true };
    if (now() - started > (settings.timeoutMs ?? Infinity)) return { exitCode, refused: "a file ran long" };
    if (result.exitCode !== 0) exitCode = 1;
    const failed = result.events.filter((event) => event.type === "test" && event.status === "failed");
    for (const { names, error } of failed as TestEvent[]) {
      process.stdout.write(`${[file, ...names].join(" > ")}\n${error?.stack ?? error?.message}\n`);
    }
    if (request.bail && failed.length > 0) break;
  }
  emit(request, { type: "end" });
  return { exitCode, spent: host.spent };
});
