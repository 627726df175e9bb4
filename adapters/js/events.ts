import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import process from "node:process";
import type { RunEvent, RunRequest } from "./protocol.ts";

export { errorFacts } from "./error_facts.ts";

// Tests stub globals, and faults pollute them.
const { parse, stringify } = JSON;
// `appendFileSync` looks up its helpers on `fs` at each call, and would meet a mock that a test left there.
const [open, write, close] = [openSync, writeSync, closeSync];

/** Kept for the whole attempt, since behind the write barrier each `open` waits for another process. */
let opened: { path: string; descriptor: number } | undefined;

/** The request of a run in a new process. */
export function readRequest(): RunRequest {
  return parse(readFileSync(process.env.HENI_REQUEST_FILE!, "utf8"));
}

/** Appends events in one write, so that several processes can share the file. */
export function emit(request: Pick<RunRequest, "eventsFile">, ...events: RunEvent[]): void {
  emitAll(request, events);
}

/** For more events than a call takes arguments. */
export function emitAll(request: Pick<RunRequest, "eventsFile">, events: RunEvent[]): void {
  if (events.length === 0) return;
  if (opened?.path !== request.eventsFile) {
    if (opened) close(opened.descriptor);
    opened = undefined;
    opened = { path: request.eventsFile, descriptor: open(request.eventsFile, "a") };
  }
  write(opened.descriptor, events.map((event) => stringify(event) + "\n").join(""));
}
