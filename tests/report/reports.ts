// Reports to render, built as a run builds them.
import { Ledger } from "../../src/report/ledger.ts";
import { analyse } from "../../src/sweep/generate/mod.ts";

/** Text that means something in each of the formats, and in a terminal. */
export const HOSTILE =
  '</script><b id="x">]]> ``` | [a](b) {0} %0A &amp; \x1b[31mred\x1b[0m \x07\0\ud800\r\n::error::no';
export const HOSTILE_SHOWN = '</script><b id="x">]]> ``` | [a](b) {0} %0A &amp; red \\u0007\\u0000\ufffd\n::error::no';

export const context = { readLog: (path) => `output of ${path}: ${HOSTILE}`, repositoryPath: "app", color: false };

export function result(caseId, verdict, more = {}) {
  const stage = (role, exitCode, log) => ({
    role,
    stage: "test",
    command: "test",
    exitCode,
    signal: null,
    durationMs: 12,
    logs: [log],
    counts: { executed: 4, failed: exitCode, skipped: 0 },
  });
  return {
    caseId,
    description: `The ${caseId} case`,
    tags: [],
    kind: "semantic-named",
    expect: { kind: "named-tests", failures: ["test/a.test.js/refuses"], replayRequired: false },
    path: "src/é, 100%.js",
    line: 3,
    diff: "--- a/src/a.js\n+++ b/src/a.js\n@@ -2,2 +2,2 @@\n {\n-  return size < limit;\n+  return size <= limit;\n",
    verdict,
    detection: verdict === "caught" ? "semantic-named" : null,
    reason: `Why it is ${verdict}.`,
    failures: [],
    stages: [stage("baseline", 0, "logs/baseline.log"), stage("candidate", 1, `logs/${caseId}.log`)],
    ...more,
  };
}

export function reportOf(results, run = {}, events = []) {
  const ledger = new Ledger({
    kind: "start",
    selection: results,
    run: {
      id: "run-1",
      kind: "run",
      heniVersion: "0.1.0",
      startedAt: "2026-01-02T03:04:05.000Z",
      sourceId: "0123456789abcdef",
      repositoryPath: "app",
      fresh: false,
      workers: 2,
      commands: { test: { executable: "node", arguments: [HOSTILE], environment: [] } },
      ...run,
    },
  });
  for (const result of results) ledger.add({ kind: "case", result });
  for (const event of [{ kind: "end", interrupted: false, durationMs: 1234 }, ...events]) ledger.add(event);
  return ledger.report("report.json");
}

const hostileFailure = { testId: HOSTILE, kind: "error", type: "TypeError", message: HOSTILE };

/** Each kind of outcome, with hostile text wherever a user's text goes. */
export const campaign = () =>
  reportOf(
    [
      result("good", "caught", { tags: ["queue"] }),
      result("weak", "survived", { tags: ["queue"], advice: "Add a test." }),
      result("hostile", "wrong-failure", {
        description: HOSTILE,
        reason: HOSTILE,
        advice: HOSTILE,
        tags: [HOSTILE],
        diff: `--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n ::error::no\n--- old\n+${HOSTILE.split("\r")[0]}\n`,
        failures: [hostileFailure],
        replay: { token: "42", generator: "fast-check", counterexample: ["[-1, 0]"] },
      }),
      result("broken", "infrastructure-error", { kind: "generic-diagnostic", errors: ["first", "second"] }),
      result("unchanged", "wrong-failure", {
        kind: "control-passed",
        expect: { kind: "control" },
        path: undefined,
        line: undefined,
        diff: undefined,
      }),
      result("late", "not-run"),
    ],
    {},
    [
      { kind: "notice", message: HOSTILE },
      {
        kind: "failure",
        key: "b",
        failure: { kind: "baseline", message: HOSTILE, caseIds: ["late"], logs: ["b.log"] },
      },
    ],
  );

export const SOURCE = 'export const full = (size) => size >= 3 - 1;\nexport const name = "</script><b id=x>";\n';

export function sweep(run = {}) {
  const verdicts = ["caught", "survived", "uncovered", "timed-out", "unexpected-build-failure", "caught", "not-run"];
  const results = analyse("src/a.js", SOURCE).faults.map(({ id, operator, replacement, location }, index) =>
    result(id, verdicts[index], {
      path: "src/a.js",
      expect: undefined,
      generated: { operator, replacement, location },
      caughtBy: verdicts[index] === "caught" ? { ...hostileFailure, testId: `a.test.js/${HOSTILE}` } : undefined,
      testsRun: verdicts[index] === "survived" ? ["test/a.test.js/ran"] : undefined,
    })
  );
  return reportOf(results, { kind: "sweep", sources: { "src/a.js": SOURCE, "src/none.ts": "" }, ...run });
}

export const crowd = (count, more = {}) =>
  reportOf(Array.from({ length: count }, (_, i) => result(`case-${i}`, i % 2 ? "caught" : "survived", more)));
