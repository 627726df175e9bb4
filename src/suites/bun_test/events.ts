// Bun's JUnit report says what happened; the preload's notes add the exact names and the errors.
import { resolve } from "node:path";
import type { TryNote } from "../../../adapters/bun_test/preload.ts";
import type { RunEvent, RunRequest, TestEvent } from "../../../adapters/js/protocol.ts";
import type { JUnitCase, JUnitFailure } from "../junit/reader.ts";

/** Leaves room in `order` for the tests that one line declares. */
const MOST_ON_A_LINE = 2 ** 24;

export function eventsOf(cases: JUnitCase[], tries: TryNote[], request: RunRequest, cwd: string): RunEvent[] {
  const key = (file: string, names: string[]) => JSON.stringify([file, ...names.map(asReported)]);
  const firstTries = [...Map.groupBy(tries, ({ file, id }) => `${id} ${file}`).values()]
    .map((each) => each.find(({ error }) => error) ?? each[0]);
  const waiting = Map.groupBy(firstTries.reverse(), ({ file, names }) => key(file, names));

  return [...Map.groupBy(cases, ({ suites }) => suites[0])].flatMap(([path, inFile]) => {
    const file = resolve(cwd, path);
    const tests: TestEvent[] = [];
    const problems: RunEvent[] = [];
    const problem = (kind: "load" | "hook" | "stray" | "timeout", { message, details }: JUnitFailure) =>
      problems.push({ type: "problem", kind, message: `${path}: ${details || message}` });

    for (const { suites: [, ...groups], name, attributes: { line }, status, failure } of inFile) {
      if (failure && line === undefined && name === "(unhandled error)") {
        problem(inFile.every((each) => each.name === name) ? "load" : "stray", failure);
      } else if (failure && line === undefined && name === "(unnamed)") {
        const blame = timedOut(failure) ? "timeout" : "hook";
        const served = servedByHook(groups, tests, request, file);
        for (const test of served) Object.assign(test, { status, blame, error: factsOf(failure) });
        if (served.length === 0) problem(blame, failure);
      } else {
        const note = status === "skipped" ? undefined : waiting.get(key(file, [...groups, name]))?.pop();
        // Concurrent tests are reported as they end.
        const order = Number(line ?? 0) * MOST_ON_A_LINE + Number(note?.id.split("_").at(-1) ?? 0);
        const test: TestEvent = { type: "test", file, names: note?.names ?? [...groups, name], status, order };
        const blame = failure && timedOut(failure) ? "timeout" : note?.blame;
        tests.push(failure ? { ...test, blame, error: note?.error ?? factsOf(failure) } : test);
        if (failure?.attributes.uncaught) problem("stray", failure);
      }
    }
    return [...tests, ...problems];
  });
}

/** The report drops control characters, other than white space. */
const asReported = (name: string) => name.replace(/[\p{Cc}\p{Cs}\ufffd-\uffff]/gu, "");
const timedOut = ({ type, details }: JUnitFailure) => type === "TimeoutError" && details === "";
const factsOf = ({ type, message }: JUnitFailure) => ({ name: type, message });

/**
 * After an `afterAll`, the last test that ran. A failed `beforeAll` keeps its tests out of the report, so those that
 * were asked for by name are added to `tests`.
 */
function servedByHook(groups: string[], tests: TestEvent[], { files = [] }: RunRequest, file: string): TestEvent[] {
  const within = (names: string[]) => names.length > groups.length && groups.every((name, i) => name === names[i]);
  const last = tests.findLast(({ names, status }) => status !== "skipped" && within(names));
  if (last) return [last];
  const asked = files.find(({ path }) => path === file)?.tests?.filter(within) ?? [];
  const added = asked.map((names): TestEvent => ({ type: "test", file, names, status: "failed" }));
  for (const test of added) tests.push(test);
  return added;
}
