// Rust has one way to fail, the panic. What is written at its place tells a test's check from an escaped error.
import { resolve } from "node:path";
import type { TestFailure } from "../../evidence/suite_evidence.ts";
import type { Place, Sources } from "./source.ts";

export interface FailureSite {
  sources: Sources;
  /** What a panic's path is relative to. */
  workspace: string;
  packageDirectory: string;
  /** The root file of a target that is all test code. */
  testFile?: string;
  /** The test's name, which is its thread's too. */
  name: string;
  /** Where a documentation test starts. */
  example?: { file: string; line: number };
}

interface Panic {
  thread: string;
  place: Place;
  message: string;
}

const MOST_CHARACTERS = 8000;
const PANIC = /^thread '(.*?)'(?: \(\d+\))? panicked at (.+):(\d+):(\d+):$/gm;
const END_OF_MESSAGE = /\n(?:stack backtrace:|note: run with `RUST_BACKTRACE)/;
const MISSED_FAILURE =
  /(?:^|\n)(note: (?:test did not panic as expected.*|panic did not contain expected string\n.*\n.*|expected panic with string value,\n.*\n.*)|Test (?:compiled successfully|executable succeeded), but it's marked `\w+`\.|Some expected error codes were not found.*)$/;
const CHECK = /^(?:\w*::)*(?:(?:debug_)?assert\w*|panic|unreachable)\s*!|^(?:unwrap|expect)_err\b/;
/** A panic in a macro or a `#[track_caller]` function is placed at the call. */
const HELPER = /^(?:\w*::)*(?:\w*(?:assert|check|expect_|verify|ensure|fail)\w*\s*[!(]|expect\s*!)/i;
const MACRO = /^(?:\w*::)*\w+\s*!|^#\[/;
const BY_THE_LANGUAGE =
  /^(index out of bounds|attempt to |called `(Option|Result)::unwrap\(\)`|(range (start|end)|slice|(start |end )?byte) index |capacity overflow|(RefCell )?already (mutably )?borrowed|not (yet )?implemented)/;
/** The libraries that panic from their own code when a snapshot differs. */
const SNAPSHOT = /^snapshot assertion for /;
/** A panic that only passes on that of another thread or of a property's case. */
const RELAYED = /Any \{ \.\. \}|^a scoped thread panicked|JoinError::Panic|^Test failed: |^\[quickcheck\] TEST FAILED/;
const FALSIFIED = /^Test failed: assertion failed|^\[quickcheck\] TEST FAILED\. /;

/** `outputs` are the texts that may be the test's captured output: it is an assertion only if each shows one. */
export function classify(outputs: string[], site: FailureSite): TestFailure {
  const failures = outputs.map((output) => classifyOutput(output, site));
  const failure = failures.find(({ kind }) => kind !== "assertion") ?? failures[0];
  return failure ? { ...failure, message: failure.message.slice(0, MOST_CHARACTERS) } : error("", "");
}

const error = (type: string, message: string): TestFailure => ({ kind: "error", type, message });

function classifyOutput(output: string, site: FailureSite): TestFailure {
  const missed = MISSED_FAILURE.exec(output.slice(-MOST_CHARACTERS));
  if (missed) return { kind: "assertion", type: "", message: missed[1] };
  // A test that returns an error prints it last, also after a panic that it caught.
  const returned = output.lastIndexOf("\nError: ") + 1;
  const panics = panicsIn(output, site);
  const last = panics.findLast(({ thread }) => thread === site.name) ?? panics.at(-1);
  const hasReturned = output.startsWith("Error: ", returned) && !last?.message.includes("\nError: ") &&
    returned > output.lastIndexOf(" panicked at ");
  if (!last || hasReturned) {
    return output.startsWith("Error: ", returned)
      ? error("Err", output.slice(returned))
      : error("", output.slice(-MOST_CHARACTERS));
  }
  const cause = RELAYED.test(last.message) ? panics[panics.indexOf(last) - 1] : undefined;
  const isAssertion = FALSIFIED.test(last.message) || isCheck(cause ?? last, site);
  const message = cause ? `${last.message}\nCaused by panic: ${cause.message}` : last.message;
  return { kind: isAssertion ? "assertion" : "error", type: "panic", message };
}

function panicsIn(output: string, { workspace }: FailureSite): Panic[] {
  const headers = [...output.matchAll(PANIC)];
  return headers.map(({ 0: header, 1: thread, 2: file, 3: line, 4: column, index }, position) => ({
    thread,
    place: { file: resolve(workspace, file), line: Number(line), column: Number(column) },
    message: output.slice(index + header.length, headers[position + 1]?.index).split(END_OF_MESSAGE)[0].trim(),
  }));
}

function isCheck(panic: Panic, site: FailureSite): boolean {
  const { place, message } = panic;
  if (SNAPSHOT.test(message)) return true;
  if (site.example) return isCheckOfExample(panic, site.example, site.sources);
  if (place.file !== site.testFile && !site.sources.isTestCode(place, site.packageDirectory)) return false;
  const code = site.sources.at(place).from;
  if (BY_THE_LANGUAGE.test(message)) return false;
  return CHECK.test(code) || HELPER.test(code) || MACRO.test(code) && message.startsWith("assertion");
}

/**
 * rustdoc places an example's panic in a bundle, or in the documented file at a line of the code that it generated.
 * So it is the example's own unless the file has code that starts just there.
 */
function isCheckOfExample({ place, message }: Panic, example: { file: string; line: number }, sources: Sources) {
  const { before, from } = sources.at(place);
  const startsCode = /^\S/.test(from) && !/\w\w/.test(before + from[0]) && (place.column > 1 || MACRO.test(from));
  const isOwn = /\/doctest_(bundle_)?\d+\.rs$/.test(place.file) || place.file === example.file && !startsCode;
  if (!isOwn || BY_THE_LANGUAGE.test(message)) return false;
  const [code] = (sources.text(example.file) ?? "").split("\n").slice(example.line).join("\n").split(/```|~~~/, 1);
  return message.startsWith("assertion") || /\b(assert\w*|panic|unreachable)!/.test(code) && !/\.expect\(/.test(code);
}
