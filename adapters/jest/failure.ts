import { stripVTControlCharacters } from "node:util";
import { errorFacts } from "../js/events.ts";
import type { ErrorFacts } from "../js/protocol.ts";

/** A matcher that refuses what it received throws a plain `Error`, which starts with the matcher's hint. */
const MATCHER_HINT = /^expect[(.]|^Failing test passed even though/;

export function factsOf(thrown: unknown): ErrorFacts {
  return markMatchers(errorFacts(thrown));
}

function markMatchers(facts: ErrorFacts): ErrorFacts {
  const assertion = facts.assertion || MATCHER_HINT.test(stripVTControlCharacters(facts.message)) || undefined;
  return { ...facts, assertion, causes: facts.causes?.map(markMatchers) };
}

/** An entry of one of Jest's lists of errors. */
export function factsOfEntry(entry: unknown): ErrorFacts {
  return factsOf(Array.isArray(entry) ? entry[0] : entry);
}

/** What is left of an error once Jest has made text of it. */
export function factsOfText(text = ""): ErrorFacts {
  const [, name = "", message = text] = /^(\w*Error): ([^]*)/.exec(text) ?? [];
  return markMatchers({ name, message, stack: text });
}

export function isTimeout(thrown: unknown): boolean {
  return typeof thrown === "string" && thrown.startsWith("Exceeded timeout of ");
}

export function describeError({ name, message }: ErrorFacts): string {
  return name ? `${name}: ${message}` : message;
}
