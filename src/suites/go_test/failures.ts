// Tells from a package's run why its tests failed, and why its process died.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Problem, TestFailure } from "../../evidence/suite_evidence.ts";
import type { GoTest, PackageRun } from "./events.ts";
import { isInHook, sourceLine } from "./source.ts";

const MOST_CHARACTERS = 8000;
const FRAMING = /^\s*(=== (RUN|PAUSE|CONT|NAME) .*|--- (PASS|FAIL|SKIP): .*)\n/gm;
const FIRST_STACK = /\n\ngoroutine \d+ .*\[running.*\]:\n/;
/** The testing package catches a test's panic, reports the test, and panics again from one of these. */
const RAISED_AGAIN = /^testing\.(tRunner\.func1|\(\*InternalExample\)\.processRunResult)/;
const FAILING_CALL = /\b(t|tb|f)\.(Error|Fatal|Fail)/;

interface Panic {
  message: string;
  stack: string;
}

/** The panic that ended a process. Its output comes last, after any that a test printed. */
function finalPanic(run: PackageRun): Panic | undefined {
  const output = `\n${run.output}`;
  const start = output.lastIndexOf("\npanic: ");
  const rest = output.slice(start + "\npanic: ".length);
  const header = start < 0 ? null : FIRST_STACK.exec(rest);
  if (run.outcome !== "fail" || !header || ranToItsEnd(run)) return undefined;
  const [stack] = rest.slice(header.index + header[0].length).split("\n\n");
  const message = rest.slice(0, header.index).replace(/ \[recovered(, repanicked)?\]/g, "");
  return { message: message.slice(0, MOST_CHARACTERS), stack };
}

/** Whether the testing package printed its own last word, after the last test's. */
function ranToItsEnd(run: PackageRun): boolean {
  const output = `\n${run.output}`;
  const after = output.slice(Math.max(0, output.lastIndexOf("\n--- ")));
  return run.tests.length === run.ended.length && /^(PASS|FAIL)$/m.test(after);
}

/** The tests that a panic ended, with their failure. Go reports a panicking subtest, then each of its parents. */
export function panicked(run: PackageRun, directory: string): { tests: GoTest[]; failure: TestFailure } | undefined {
  const panic = finalPanic(run);
  if (!panic || !RAISED_AGAIN.test(panic.stack) || run.ended.at(-1)?.state !== "fail") return undefined;
  const chain = [run.ended.at(-1)!];
  const isTopLevel = /^created by .* in goroutine 1$/m.test(panic.stack) || !panic.stack.includes("testing.tRunner(");
  for (let index = run.ended.length - 2; !isTopLevel && index >= 0; index--) {
    const test = run.ended[index];
    if (test.state !== "fail" || test.parent !== chain.at(-1)) break;
    chain.push(test);
  }
  // A subtest that reported an error may have ended by itself, just before its parent panicked.
  const deepest = chain.at(-1)!;
  const tests = chain.length > 2 && reportsError(deepest, directory) ? chain.slice(-2) : [deepest];
  const kind = isWrittenInTest(panic, directory) ? "assertion" : "error";
  return { tests, failure: { kind, type: "panic", message: panic.message } };
}

function isWrittenInTest({ message, stack }: Panic, directory: string): boolean {
  const [, file, line] = [...stack.matchAll(/^panic\(.*\n.*\n.*\n\t(.*):(\d+)(?: \+0x\w+)?$/gm)].at(-1) ?? [];
  if (!file?.endsWith("_test.go") || message.startsWith("runtime error")) return false;
  return /\bpanic\(/.test(sourceLine(directory, file, Number(line)));
}

/** The failure of a test that ended by itself, or `undefined` if it failed only because a child did. */
export function ownFailure(test: GoTest, hasFailedChild: boolean, directory: string): TestFailure | undefined {
  if (hasFailedChild && !reportsError(test, directory)) return undefined;
  const output = ownOutput(test).replace(FRAMING, "").trim();
  const message = output.length > MOST_CHARACTERS
    ? `${output.slice(0, MOST_CHARACTERS / 2)}\n${output.slice(-MOST_CHARACTERS / 2)}`
    : output;
  if (failedInHook(test, directory)) return { kind: "hook", type: "", message };
  // The testing package fails a test by itself for a data race or a directory that it cannot remove.
  if (/^\s*testing\.go:\d+: (race detected|TempDir RemoveAll)/m.test(output)) {
    return { kind: "error", type: "", message };
  }
  // Suites such as testify's recover a panic, and report it as an error.
  if (/^\s*\S+\.go:\d+: test panicked: /m.test(output)) return { kind: "error", type: "panic", message };
  return { kind: "assertion", type: "", message };
}

/** Go prints `t.Log` and `t.Error` alike, so the line that each names is read. */
function reportsError(test: GoTest, directory: string): boolean {
  return placesPrintedFrom(test).some(({ file, line }) => {
    const code = sourceLine(directory, file, line);
    return !/\.Logf?\(/.test(code) || FAILING_CALL.test(code);
  });
}

function failedInHook(test: GoTest, directory: string): boolean {
  return placesPrintedFrom(test).some(({ file, line, byTestify }) =>
    (byTestify || FAILING_CALL.test(sourceLine(directory, file, line))) && isInHook(directory, file, line)
  );
}

function placesPrintedFrom(test: GoTest): { file: string; line: number; byTestify: boolean }[] {
  const heads = new Set(ownOutput(test).match(/(?<=^ {4})[^\s:][^:\n]*\.go:\d+: (\n\s+Error Trace)?/gm));
  return [...heads].map((head) => {
    const [file, line, rest] = head.split(":");
    return { file, line: Number(line), byTestify: rest.endsWith("Trace") };
  });
}

/** Go adds a subtest's panic to the output of its top-level test. */
function ownOutput(test: GoTest): string {
  return String(test.output).split(/^--- FAIL: .*\npanic: /m)[0];
}

/** What ended or failed a package's process, when no test's panic did. */
export function packageProblem(run: PackageRun, name: string, directory: string): Problem | undefined {
  const output = String(run.output).replace(FRAMING, "").trim();
  const panic = finalPanic(run);
  const cause = panic ? `panic: ${panic.message}` : /^fatal error: .*/m.exec(output)?.[0] ?? output.slice(-2000);
  const problem = (kind: Problem["kind"], what: string) => ({ kind, message: `${name} ${what}:\n${cause}` });

  if (run.outcome === undefined) return undefined;
  if (panic?.message.startsWith("test timed out after") || /^\*\*\* Test killed.*ran too long/m.test(output)) {
    return problem("timeout", "passed the time limit of go test");
  }
  if (run.tests.length > run.ended.length) {
    return problem("stray", `ended in the middle of a test${signalAdvice(output)}`);
  }
  if (run.outcome !== "fail") return undefined;
  if (run.tests.length === 0 && !ranToItsEnd(run)) {
    const inSetup = panic ? /\.TestMain\(/.test(panic.stack) : hasTestMain(directory);
    return inSetup ? problem("hook", "failed in TestMain") : problem("load", "failed as it was initialised");
  }
  if (!ranToItsEnd(run)) return problem("stray", "ended between two tests");
  if (run.ended.some((test) => test.state === "fail")) {
    return /^panic: [^]*\.TestMain\(/m.test(output.slice(output.lastIndexOf("\nFAIL\n")))
      ? problem("hook", "failed in TestMain")
      : undefined;
  }
  return hasTestMain(directory) && /^PASS$/m.test(output)
    ? problem("hook", "failed in TestMain, after its tests")
    : problem("stray", "failed outside any test");
}

function signalAdvice(output: string): string {
  return /^signal: \w/m.test(output) ? " (go test hides the signal: to declare a crash, run the binary directly)" : "";
}

function hasTestMain(directory: string): boolean {
  return readdirSync(directory).some((name) =>
    name.endsWith("_test.go") && /^func TestMain\(/m.test(Deno.readTextFileSync(join(directory, name)))
  );
}
