// Makes a worker's globals those of a test file, and tells what is still going on in it.
import type { GiveUp } from "./runner.ts";

interface Internals {
  core: { resources(): Record<string, string> };
  /** Present once `node:process` is loaded, which is too slow to do for every file. */
  dispatchProcessExitEvent?: unknown;
}

interface NodeGlobal {
  process: { getActiveResourcesInfo(): string[] };
}

const internals: Internals = Reflect.get(Deno, Reflect.get(Deno, "internal"));
const { keys } = Object;
const loadProcess = Object.getOwnPropertyDescriptor(globalThis, "process")!.get!.bind(globalThis);

const WORKER_ONLY = [
  "DedicatedWorkerGlobalScope",
  "WorkerGlobalScope",
  "WorkerLocation",
  "WorkerNavigator",
  "onmessage",
  "postMessage",
];
const MAIN_ONLY =
  "Location Navigator Storage Window alert closed confirm localStorage onbeforeunload onload onunload prompt sessionStorage"
    .split(" ");

/** Using a global that a worker lacks gives up. */
export function actAsTestFile(url: string, giveUp: GiveUp): void {
  for (const name of WORKER_ONLY) Reflect.deleteProperty(globalThis, name);
  for (const name of MAIN_ONLY) {
    const trap = () => giveUp(`a test uses ${name}`, true);
    Object.defineProperty(globalThis, name, { get: trap, set: trap, configurable: true });
  }
  const values = { name: "", location: undefined, close: () => giveUp("a test called close()") };
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  Object.assign(Deno, { mainModule: url, exit: () => giveUp("a test tried to exit") });
}

/** How many files, sockets, servers and child processes are open. */
export function openResources(): number {
  const handles = internals.dispatchProcessExitEvent ? activeHandles() : [];
  return keys(internals.core.resources()).length + handles.filter((type) => !/^(Timeout|Immediate)$/.test(type)).length;
}

/** The timers and Node handles that would keep a process alive. */
export function activeHandles(): string[] {
  return (loadProcess() as NodeGlobal["process"]).getActiveResourcesInfo();
}
