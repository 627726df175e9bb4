// A Vitest worker that runs file after file, each as if in a new process: new modules, a new environment, and the
// globals of the start. Vitest's own code does the running.
import Module, { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { checkoutEvents } from "../../js/checkout.ts";
import { emit } from "../../js/events.ts";
import { familyOf } from "../../js/isolation/built_ins.ts";
import { closeConnections, closeIdleConnections } from "../../js/isolation/connections.ts";
import { ModuleReset } from "../../js/isolation/module_reset.ts";
import { PropertySnapshot } from "../../js/isolation/property_snapshot.ts";
import { StallWatch } from "../../js/isolation/stall_watch.ts";
import { StateGuard } from "../../js/isolation/state_guard.ts";
import type { WorkerGlobal, WorkerState } from "../types.ts";
import { speedUpLoading } from "./fast_loading.ts";
import { HostLink, post } from "./host_link.ts";
import type { PoolMessage, ToWorker } from "./messages.ts";
import { keepPropertiesRemovable } from "./removable_properties.ts";
import { type TestApi, VitestState } from "./vitest_state.ts";

/** The module `vitest/worker`. */
interface WorkerApi {
  init(worker: object): void;
  setupEnvironment(context: SetupContext): Promise<() => Promise<void>>;
  runBaseTests(method: "run", state: WorkerState, traces: unknown): Promise<void>;
}

interface SetupContext {
  environment: { name: string };
}

/** About as long as Vitest takes to stop a worker, in which time a stray timer can still throw. */
const GRACE_MS = 12;

const { setTimeout, setImmediate } = globalThis;
const nextTurn = () => new Promise((wake) => setImmediate(wake));
const [distPath, ...heapFlags] = process.argv.splice(2);
process.execArgv.splice(0, heapFlags.length);
const load = (file: string) => import(pathToFileURL(join(distPath, file)).href);
process.argv[1] = join(distPath, "workers", "forks.js");

// Vitest keeps the `setTimeout` that it finds when it loads, and always has a timer pending, which is no leftover.
Reflect.set(globalThis, "setTimeout", (...parameters: [() => void]) => setTimeout(...parameters).unref());
const [workerApi, testApi]: [WorkerApi, TestApi] = await Promise.all([load("worker.js"), load("index.js")]);
globalThis.setTimeout = setTimeout;

const link = new HostLink();
const stalls = new StallWatch(/rejectTimeoutError/, () => link.isWaiting);
let context: SetupContext;
let isolation: Awaited<ReturnType<typeof prepare>> | undefined;
let variables: Record<string, string | undefined> = {};
let hasLoaderHooks = false;

/** Runs no file, so that all that Vitest and the environment load or define once is part of the state to return to. */
async function prepare(state: WorkerState, traces: unknown) {
  const classes = await loadEnvironment();
  const config = { ...state.config, snapshotSerializers: [], diff: undefined };
  const empty = { ...state, config, ctx: { ...state.ctx, config, files: [] } };
  await workerApi.runBaseTests("run", empty, traces);
  const runner = (globalThis as unknown as WorkerGlobal).__vitest_mocker__.moduleRunner;
  speedUpLoading(runner, link.transforms);
  const vitest = new VitestState(testApi, runner, state.config.snapshotSerializers);
  watchLoaderHooks();
  const forgetProperties = keepPropertiesRemovable([globalThis, process, ...classes]);
  const modules = new ModuleReset();
  const guard = new StateGuard();
  vitest.guardWith(guard);
  for (const object of classes) guard.guard(object);
  return { runner, vitest, modules, guard, forgetProperties };
}

function watchLoaderHooks(): void {
  for (const name of ["register", "registerHooks"].filter((name) => name in Module)) {
    const register = Reflect.get(Module, name);
    Reflect.set(Module, name, (...parameters: unknown[]) => {
      hasLoaderHooks = true;
      return register(...parameters);
    });
  }
  syncBuiltinESMExports();
}

/** Sets the environment up once and takes it down. Gives the classes that its windows share. */
async function loadEnvironment(): Promise<object[]> {
  // The teardown leaves some globals behind, such as a `Request` that the next setup would extend.
  const globals = new PropertySnapshot(globalThis, (key) => typeof key === "symbol");
  const teardown = await workerApi.setupEnvironment(context);
  // jsdom makes new classes for each window.
  const names = context.environment.name === "happy-dom" ? Object.getOwnPropertyNames(globalThis) : [];
  const classes = names.filter((name) => /^[A-Z]/.test(name)).flatMap((name) =>
    familyOf(Reflect.get(globalThis, name))
  );
  await teardown();
  globals.restore();
  return classes;
}

async function runTests(state: WorkerState, traces: unknown): Promise<void> {
  const cleanups: (() => unknown)[] = [];
  Object.assign(state, {
    rpc: link.wrap(state.rpc),
    onCancel: () => () => {},
    onCleanup: cleanups.push.bind(cleanups),
  });
  const plan = state.providedContext.heni;
  link.transforms.run = plan.eventsFile;
  const { runner, vitest, modules, guard, forgetProperties } = isolation ??= await prepare(state, traces);
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  // If anything here throws, the host ends this worker.
  const teardown = await workerApi.setupEnvironment(context);
  await stalls.during(plan, () => workerApi.runBaseTests("run", state, traces));
  await Promise.all(cleanups.map((cleanup) => cleanup()));
  closeIdleConnections();
  await nextTurn();
  for (let waited = 0; waited < GRACE_MS && guard.isBusy(); waited += 2) {
    await new Promise((wake) => setTimeout(wake, 2));
  }
  vitest.reset();
  await teardown();
  let restored = guard.restore();
  if (!restored && guard.isBusy()) {
    closeConnections();
    // A handle is gone in the turn after the one that closes it.
    await nextTurn().then(nextTurn);
    restored = guard.restore();
  }
  // A test that timed out may still be running, unless it waited for nothing.
  const mayStillRun = state.heniTimedOut && stalls.found !== "nothing";
  if (!restored || mayStillRun || link.isWaiting || hasLoaderHooks) return post({ heni: "spent" });
  forgetProperties();
  runner.evaluatedModules.clear();
  emit(plan, ...checkoutEvents(plan, modules.loaded()));
  modules.reset();
}

const listeners: ((message: unknown) => void)[] = [];
workerApi.init({
  post,
  on: (listener: (message: unknown) => void) => listeners.push(listener),
  off: () => {},
  setup: (given: SetupContext) => void (context = given),
  runTests,
});
process.on("message", (message: ToWorker | PoolMessage) => {
  if (message.heni === "fetched") link.receive(message);
  else if (message.heni === "environment") variables = { ...variables, ...message.variables };
  else for (const listener of [...listeners]) listener(message);
});
process.on("disconnect", process.exit.bind(process, 1));
