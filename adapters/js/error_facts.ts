// Imports nothing: under Deno, loading `node:` modules would double the cost of a test file.
import type { ErrorFacts } from "./protocol.ts";

const MOST_CHARACTERS = 8000;
const MOST_DEPTH = 6;
/** SuperTest's `expect` fails with a plain `Error`, whose stack ends in one of its checks. */
const SUPERTEST_CHECK = /^\s*at Test\._assert(Status|StatusArray|Body|Header) \(.*\/supertest\//m;

/** Describes anything that was thrown, from any realm, or an error that a framework has already serialised. */
export function errorFacts(thrown: unknown, depth = 0): ErrorFacts {
  if (typeof thrown !== "object" || thrown === null) {
    return { name: "", message: String(thrown).slice(0, MOST_CHARACTERS) };
  }
  const { name, message, stack, code, matcherResult, cause, errors } = thrown as Record<string, unknown>;
  const causes = depth < MOST_DEPTH ? [cause, ...(Array.isArray(errors) ? errors.slice(0, 10) : [])] : [];
  const className = thrown.constructor?.name ?? "";
  const named = typeof name === "string" ? name : "";
  const bySuperTest = named === "Error" && typeof stack === "string" && SUPERTEST_CHECK.test(stack);
  return {
    // A subclass that does not set `name` still reads as "Error".
    name: (named === "Error" || named === "") && className !== "Object" ? className : named,
    message: typeof message === "string" ? message.slice(0, MOST_CHARACTERS) : "",
    stack: typeof stack === "string" ? stack.slice(-MOST_CHARACTERS) : undefined,
    assertion: code === "ERR_ASSERTION" || matcherResult !== undefined || bySuperTest || undefined,
    causes: causes.filter((each) => each != null).map((each) => errorFacts(each, depth + 1)),
  };
}
