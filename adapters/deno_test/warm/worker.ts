// Runs one test file in a new worker, which has its own globals and evaluates every module anew. The worker's entry
// imports this module, then the test file, and then calls `runTests`.
import type { RunRequest } from "../../js/protocol.ts";
import type { Note } from "../notes.ts";
import { type Notebook, observe } from "../observe.ts";
import { GAVE_UP, Runner } from "./runner.ts";
import { actAsTestFile, activeHandles, openResources } from "./worker_scope.ts";

/** Arrives as the worker's name, since a message would come after the test file has loaded. */
export interface Assignment {
  request: RunRequest;
  url: string;
}

/** The host answers each `turn`, and now and then asks whether the worker is idle. Timers would be slow to load. */
export type Prompt = "turn" | "idle?";

export type Outcome =
  | { kind: "turn" }
  /** The test file has loaded, so an error from now on is no failure to load. */
  | { kind: "loaded" }
  | { kind: "refused"; reason: string; lasts?: boolean }
  | { kind: "ran"; notes: Note[]; bailed: boolean; leaked: boolean };

// Tests stub globals, and faults pollute them.
const post: (outcome: Outcome) => void = Reflect.get(globalThis, "postMessage").bind(globalThis);
const dispatch = globalThis.dispatchEvent.bind(globalThis);
const { Event, Promise } = globalThis;

const { request, url }: Assignment = JSON.parse(self.name);
const notes: Note[] = [];
const notebook: Notebook = { write: (note) => void (notes[notes.length] = note), bailed: false, bail };
const runner = new Runner(giveUp);
const resources = openResources();
let wake = () => {};
let notesSeen = -1;

addEventListener("message", (event) => {
  event.stopImmediatePropagation();
  if ((event as MessageEvent<Prompt>).data === "turn") wake();
  else checkIdleness();
});
actAsTestFile(url, giveUp);
Object.assign(Deno, { test: runner.standIn() });
observe(request, notebook);

export async function runTests(): Promise<void> {
  await turn("loaded");
  dispatch(new Event("load"));
  await runner.run(turn);
  dispatch(new Event("beforeunload", { cancelable: true }));
  dispatch(new Event("unload"));
  // An error that is about to go unhandled still ends the worker.
  await turn();
  post({ kind: "ran", notes, bailed: notebook.bailed, leaked: openResources() > resources });
}

function bail(): void {
  notebook.bailed = true;
}

/** The host acts on the message or the error, whichever comes first, so a test may catch the error. */
function giveUp(reason: string, lasts?: boolean): never {
  post({ kind: "refused", reason, lasts });
  throw new Error(`${GAVE_UP}${reason}`);
}

function turn(kind: "turn" | "loaded" = "turn"): Promise<void> {
  return new Promise((resolve) => {
    wake = resolve;
    post({ kind });
  });
}

/** Deno fails a test that waits with nothing to wake it. A worker would wait for good. */
function checkIdleness(): void {
  const idle = notesSeen === notes.length && openResources() <= resources && activeHandles().length === 0;
  if (idle) post({ kind: "refused", reason: "a test waits for what may never come" });
  notesSeen = notes.length;
}
