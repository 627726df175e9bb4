// Reads the errors that Vitest has serialised.
import { errorFacts } from "../js/error_facts.ts";
import type { ErrorFacts } from "../js/protocol.ts";
import type { SerializedError } from "./types.ts";

const MOST_FRAMES = 12;
const TIMEOUT = /^(Test|Hook|The \w+ phase of "\w+" hook) timed out (in|after) \d+ ?ms/;
/** Checks that Vitest reports with a plain `Error`. */
const FAILED_CHECK = new RegExp(
  "^(" + [
    "Snapshot (`.*` |properties )?mismatched",
    "expected (any )?number of assertion",
    "Expect test to fail$",
    "Matcher did not succeed in time",
    "expect\\.poll\\(\\) .*(time|resolve)",
    "Timed out in wait(For|Until)!$",
  ].join("|") + ")",
  "s",
);
const MATCHER_FRAME = /^\s*at (Proxy|_?Assertion)\.\S+ .*\/node_modules\/(vitest|@vitest\/expect|chai)\//;

const text = (value: unknown) => typeof value === "string" ? value : "";
const framesOf = (error: SerializedError) => text(error.stack).match(/^\s*at .*$/gm) ?? [];

export const isTimeout = (error: SerializedError): boolean => TIMEOUT.test(text(error.message));

export const isObsoleteSnapshot = (error: SerializedError): boolean =>
  text(error.message).startsWith("Obsolete snapshots found");

/** A matcher may refuse its value with any error, as `toMatch` does a number. The project's code did not throw it. */
function isFromMatcher(frames: string[]): boolean {
  const firstOwn = frames.findIndex((frame) => frame.includes("/") && !/\/node_modules\/|node:/.test(frame));
  return frames.slice(0, firstOwn < 0 ? undefined : firstOwn).some((frame) => MATCHER_FRAME.test(frame));
}

export function factsOf(thrown: unknown, depth = 0): ErrorFacts {
  if (typeof thrown !== "object" || thrown === null) return errorFacts(thrown);
  const error: SerializedError = thrown;
  const className = /^Function<(.*)>$/.exec(text(error.constructor))?.[1];
  const frames = framesOf(error);
  const { name, message, code } = error;
  const facts = errorFacts({ name, message, code, stack: error.stack });
  // Serialising keeps cycles.
  const causes = depth < 6 ? [error.cause, ...(Array.isArray(error.errors) ? error.errors.slice(0, 10) : [])] : [];
  return {
    ...facts,
    stack: frames.slice(0, MOST_FRAMES).join("\n"),
    name: (name === "Error" && className) || text(name),
    assertion: facts.assertion || className === "JestExtendError" || FAILED_CHECK.test(facts.message) ||
      isFromMatcher(frames),
    causes: causes.filter((cause) => cause != null).map((cause) => factsOf(cause, depth + 1)),
  };
}

/** An error in one line, or more if its message has them. */
export function summaryOf(thrown: unknown): string {
  const { name, message, causes = [] } = factsOf(thrown);
  return [name ? `${name}: ${message}` : message, ...causes.map((cause) => `Caused by: ${cause.message}`)].join("\n");
}
