import { appendFileSync, readFileSync } from "node:fs";
import process from "node:process";
import type { ErrorFacts, RunEvent, RunRequest } from "./protocol.ts";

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

const MOST_CHARACTERS = 8000;
const MOST_DEPTH = 6;

/** Describes anything that was thrown, from any realm, or an error that a framework has already serialised. */
export function errorFacts(thrown: unknown, depth = 0): ErrorFacts {
  if (typeof thrown !== "object" || thrown === null) {
    return { name: "", message: String(thrown).slice(0, MOST_CHARACTERS) };
  }
  const { name, message, stack, code, matcherResult, cause, errors } = thrown as Record<string, unknown>;
  const causes = depth < MOST_DEPTH ? [cause, ...(Array.isArray(errors) ? errors.slice(0, 10) : [])] : [];
  const className = thrown.constructor?.name ?? "";
  const named = typeof name === "string" ? name : "";
  return {
    // A subclass that does not set `name` still reads as "Error".
    name: (named === "Error" || named === "") && className !== "Object" ? className : named,
    message: typeof message === "string" ? message.slice(0, MOST_CHARACTERS) : "",
    stack: typeof stack === "string" ? stack.slice(-MOST_CHARACTERS) : undefined,
    assertion: code === "ERR_ASSERTION" || matcherResult !== undefined || undefined,
    causes: causes.filter((each) => each != null).map((each) => errorFacts(each, depth + 1)),
  };
}
