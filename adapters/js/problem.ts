import { errorFacts } from "./events.ts";
import type { RunEvent } from "./protocol.ts";

export type ProblemEvent = Extract<RunEvent, { type: "problem" }>;

/** Reports something that was thrown outside any test, or a message. */
export function problem(kind: ProblemEvent["kind"], thrown: unknown): ProblemEvent {
  const { name, message, stack = "" } = errorFacts(thrown);
  const summary = [name, message].filter(Boolean).join(": ");
  return { type: "problem", kind, message: stack.includes(message) && stack || summary };
}
