// What fast-check's error says of a failed property.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ReplayRecord, TestResult } from "../../evidence/suite_evidence.ts";
import type { Attempt } from "../adapter.ts";

const REPORT = /Property failed after \d+ tests\n\{ seed: (-?\d+), path: "([\d:]+)".*\nCounterexample: /;
const END_OF_COUNTEREXAMPLE = /\nShrunk \d+ time\(s\)/;
/** Version 3 quotes the predicate's error, where version 4 makes it the cause. */
const QUOTED_CHECK =
  /\nShrunk \d+ time\(s\)\nGot (error: )?(expect\(|\w*AssertionError|Property failed by returning false)/;
/** Deno, pnpm and Bun name a package's folder after its version. */
const VERSION_IN_PATH = /\/fast-check[@/](\d+\.\d+\.\d+[^/]*)\//;

/** Whether an error with this message tells of a predicate that returned false or failed an assertion. */
export function isFalsifiedProperty(message: string): boolean {
  return message === "Property failed by returning false" || QUOTED_CHECK.test(stripVTControlCharacters(message));
}

/** The record of the declared test's property, if it failed. `stacks` are those of the run's errors, where known. */
export function fastCheckReplays(
  tests: TestResult[],
  { root, replay }: Pick<Attempt, "root" | "replay">,
  stacks: (string | undefined)[] = [],
): ReplayRecord[] {
  const test = replay && tests.find(({ id }) => id === replay.testId);
  const report = test?.failure && REPORT.exec(test.failure.message);
  if (!report) return [];
  const [counterexample] = report.input.slice(report.index + report[0].length).split(END_OF_COUNTEREXAMPLE);
  const version = VERSION_IN_PATH.exec(stacks.join("\n"))?.[1] ?? installedVersion(join(root, test.file ?? ""));
  return [{
    token: `seed=${report[1]} path=${report[2]}`,
    generator: `fast-check/${version}`,
    failures: [test.id],
    counterexample: [counterexample],
  }];
}

function installedVersion(from: string): string {
  for (let path = from; path !== dirname(path); path = dirname(path)) {
    const manifest = join(path, "node_modules", "fast-check", "package.json");
    if (Deno.permissions.querySync({ name: "read", path: manifest }).state !== "granted") break;
    if (existsSync(manifest)) return JSON.parse(Deno.readTextFileSync(manifest)).version;
  }
  return "unknown";
}
