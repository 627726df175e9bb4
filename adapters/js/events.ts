import { appendFileSync, readFileSync } from "node:fs";
import process from "node:process";
import type { RunEvent, RunRequest } from "./protocol.ts";

export { errorFacts } from "./error_facts.ts";

// Tests stub globals, and faults pollute them.
const { parse, stringify } = JSON;
const append = appendFileSync;

/** The request of a run in a new process. */
export function readRequest(): RunRequest {
  return parse(readFileSync(process.env.HENI_REQUEST_FILE!, "utf8"));
}

/** Appends events in one write, so that several processes can share the file. */
export function emit(request: Pick<RunRequest, "eventsFile">, ...events: RunEvent[]): void {
  if (events.length > 0) append(request.eventsFile, events.map((event) => stringify(event) + "\n").join(""));
}
