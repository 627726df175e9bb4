import { existsSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { ErrorFacts } from "../../../adapters/js/protocol.ts";
import type { TestFailure } from "../../evidence/suite_evidence.ts";
import { isFalsifiedProperty } from "./fast_check.ts";

/** Where a failure happened: the test's file is absolute, and the edited files are from the root. */
export interface FailureSite {
  root: string;
  testFile: string;
  edited: string[];
}

const ASSERTION_NAME = /Assertion(Error|Exception)|^TestingLibraryElementError$|^AssertError$/;
const HELPER_FOLDER = /(^|\/)(tests?|__tests__|specs?)\//;
const FRAME = /^\s*at (?:.*? \()?(?:async )?((?:file:\/\/)?\/.*?)(?:\?[^:]*)?:(\d+):\d+\)?$/m;

/** Tells a check that the test made from an error that escaped the code under test. */
export function classifyError(error: ErrorFacts, site: FailureSite): TestFailure {
  const chain = flatten(error);
  const assertion = chain.some((each) =>
    each.assertion || ASSERTION_NAME.test(each.name) || isFalsifiedProperty(each.message) || thrownByTest(each, site)
  );
  const causes = chain.slice(1).map(({ name, message }) => `Caused by ${name}: ${message}`);
  return {
    kind: assertion ? "assertion" : "error",
    type: error.name,
    message: stripVTControlCharacters([error.message, ...causes].join("\n")),
  };
}

function flatten(error: ErrorFacts): ErrorFacts[] {
  return [error, ...(error.causes ?? []).flatMap(flatten)];
}

/** A `TypeError` that the engine raised in a test has the test's frame on top too, so the line must construct it. */
function thrownByTest({ name, stack = "" }: ErrorFacts, { root, testFile, edited }: FailureSite): boolean {
  const frames = stripVTControlCharacters(stack);
  const [, place, line] = FRAME.exec(frames.match(/^\s*at .*$/m)?.[0] ?? "") ?? [];
  if (!place) return false;
  const file = place.startsWith("file:") ? fileURLToPath(place) : place;
  const path = relative(root, file);
  const isHelper = HELPER_FOLDER.test(path) && !/^\.\.\/|(^|\/)node_modules\//.test(path) && !edited.includes(path);
  if (!isAbsolute(file) || !(file === testFile || isHelper) || !existsSync(file)) return false;
  const text = Deno.readTextFileSync(file).split("\n")[Number(line) - 1] ?? "";
  const thrown = /\b(?:throw\s+|(?:reject|done)\s*\(\s*)(?:new\s+)?(?:[\w$]+\.)*([\w$]+)\s*\(/g;
  return [...text.matchAll(thrown)].some(([, constructor]) => constructor === name);
}
