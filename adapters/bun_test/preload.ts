// Notes what Bun's JUnit report leaves out: a test's exact names, its place, and its error with the causes.
import { createRequire } from "node:module";
import process from "node:process";
import { checkoutEvents } from "../js/checkout.ts";
import { emit, errorFacts, readRequest } from "../js/events.ts";
import { replayFastCheck } from "../js/fast_check.ts";
import type { ErrorFacts, TestEvent } from "../js/protocol.ts";
import { isFromHook, watchHooks } from "./hooks.ts";

interface Task {
  name: string;
  suite?: Task;
}

interface TestTask extends Task {
  /** Its file's number, then its place at each level, joined by `_`. */
  id: string;
  file: { filepath: string };
  result?: { state?: string; errors?: unknown[]; retryCount?: number };
}

interface BunTest {
  afterAll(hook: () => void): void;
  aroundEach?(hook: (run: () => Promise<void>, context: { task: TestTask }) => Promise<void>): void;
}

/** One try of a test. */
export interface TryNote extends TestEvent {
  id: string;
}

const request = readRequest();
const require = createRequire(import.meta.url);
const { afterAll, aroundEach }: BunTest = require("bun:test");

// Bun itself was told that this is not CI, where it refuses `.only`. The tests get the truth.
if (process.env.HENI_REAL_CI) process.env.CI = process.env.HENI_REAL_CI;
else delete process.env.CI;

emit(request, { type: "begin", version: `bun/${process.versions.bun}` });
replayFastCheck(globalThis, request);
watchHooks();

// In Bun this cache holds ES modules too.
afterAll(() => emit(request, ...checkoutEvents(request, Object.keys(require.cache))));

aroundEach?.(async (run, { task }) => {
  await run();
  const errors = task.result?.state === "fail" && task.result.errors || [];
  const ofHook = errors.findIndex(isFromHook);
  const note: TryNote = {
    type: "test",
    id: task.id,
    file: task.file.filepath,
    names: namesOf(task),
    status: errors.length > 0 ? "failed" : "passed",
    error: errors.length > 0 ? markMatchers(errorFacts(errors[Math.max(ofHook, 0)])) : undefined,
    blame: ofHook >= 0 ? "hook" : undefined,
  };
  emit(request, note);
  // A retry that passes must not make the run pass.
  if (task.result?.retryCount) process.exitCode = 1;
});

/** Bun's report knows no group without a name. */
function namesOf(task: Task): string[] {
  const names = [task.name];
  for (let group = task.suite; group; group = group.suite) if (group.name) names.unshift(group.name);
  return names;
}

/** Matchers throw a plain `Error` from native code. */
function markMatchers(error: ErrorFacts): ErrorFacts {
  const top = error.stack?.match(/^ {4}at .*/m)?.[0] ?? "";
  const matched = error.name === "Error" && /^ {4}at to[A-Z]\w* \((unknown|native)/.test(top);
  const assertion = error.assertion || matched || error.name === "UnreachableError";
  return { ...error, assertion, causes: error.causes?.map(markMatchers) };
}
