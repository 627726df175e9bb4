// Joins what the tests' own isolates noted with what only Deno saw: leaks, timeouts, errors outside any test.
import { relative, resolve } from "node:path";
import { latestTests, type Note, type TestNote, unreachedSteps } from "../../../adapters/deno_test/notes.ts";
import type { RunEvent, RunRequest } from "../../../adapters/js/protocol.ts";
import type { JUnitCase } from "../junit/reader.ts";
import type { ConsoleReport } from "./console_report.ts";

export interface DenoRun {
  request: RunRequest;
  notes: Note[];
  /** Those of Deno's JUnit report. */
  cases: JUnitCase[];
  printed: ConsoleReport;
}

export function eventsOf({ request, notes, cases, printed }: DenoRun): RunEvent[] {
  const at = (stage: string) =>
    new Set(notes.flatMap((note) => note.type === "file" && note.stage === stage ? note.file : []));
  const [loaded, hookFailed] = [at("loaded"), at("hook-failed")];
  const tests = withFailuresOf(cases, latestTests(notes).filter(({ file }) => loaded.has(file)), printed.cwd);

  const problem = (kind: "load" | "stray", file: string, lines: string[]): RunEvent => (
    { type: "problem", kind, message: `${relative(printed.cwd, file)}: ${lines.join("\n")}` }
  );
  const explained = new Set([...printed.uncaught, ...printed.exits].map(({ file }) => file));
  const unloaded = at("started").difference(loaded);
  return [
    ...notes.filter((note) => note.type !== "test" && note.type !== "file"),
    ...tests,
    ...unreachedSteps(request, tests),
    ...printed.uncaught.filter(({ file }) => !hookFailed.delete(file))
      .map(({ file, lines }) => problem(unloaded.has(file) ? "load" : "stray", file, lines)),
    ...printed.exits.map(({ file, lines }) => problem("stray", file, lines)),
    ...[...unloaded.difference(explained)].map((file) => problem("load", file, ["It did not finish loading."])),
  ];
}

/** Deno's report has each file's tests in their order, then their steps, whose names there are ambiguous. */
function withFailuresOf(cases: JUnitCase[], tests: TestNote[], cwd: string): TestNote[] {
  const files = new Set(tests.map(({ file }) => file));
  const fileOf = ({ attributes }: JUnitCase) => resolve(cwd, attributes.classname ?? "");
  // Where Deno cannot be told a test's place, it lists all tests under the module that wraps them.
  const placed = cases.some((each) => files.has(fileOf(each)));
  const key = (file: string, name: string) => `${placed ? file : ""}\0${name.replace(CONTROLS, "")}`;
  const waiting = Map.groupBy(cases.toReversed(), (each) => key(fileOf(each), each.name));
  let timedOut: TestNote | undefined;
  return tests.map((test) => {
    // Steps follow their test.
    if (test.names.length === 1) timedOut = undefined;
    else if (timedOut && test.unfinished) return { ...test, blame: "timeout", error: timedOut.error };
    const failure = test.names.length === 1 && waiting.get(key(test.file, test.names[0]))?.pop()?.failure;
    if (test.error) return test;
    if (!failure || /^\d+ test steps? failed/.test(failure.message)) {
      return test.unfinished ? { ...test, error: { name: "", message: "It did not finish." } } : test;
    }
    if (failure.element === "error" && test.status === "skipped") return test;
    // A test that failed and never ran was failed by its `beforeEach`.
    const blame = /^Timed out/.test(failure.message) ? "timeout" : test.status === "skipped" ? "hook" : undefined;
    const error = { name: "", message: failure.details || failure.message };
    const failed: TestNote = { ...test, status: "failed", blame, error };
    if (blame === "timeout") timedOut = failed;
    return failed;
  });
}

/** Control characters, as they are and as Deno escapes them, and what cannot be written in its report. */
const CONTROLS = /[\p{Cc}\p{Cs}\ufffd-\uffff]|\\(?:[btnvfr]|x[\da-f]{2})/gu;
