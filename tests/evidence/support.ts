// Evidence as a run would record it, and a way to state rules of the verdict function as rows.
import assert from "node:assert/strict";
import { judge } from "../../src/evidence/verdict/judge.ts";

export const stage = (more = {}) => ({
  exitCode: 0,
  signal: null,
  durationMs: 1,
  errors: [],
  witnessed: [],
  tail: "",
  limits: { timeoutMs: 1000, memoryMb: 100 },
  peakMb: 0,
  ...more,
});
export const pass = (id) => ({ id, status: "passed" });
export const fail = (id, kind = "assertion", type = "AssertionError", message = "1 is not 2") => (
  { id, status: "failed", failure: { kind, type, message } }
);
export const ran = (tests, more = {}, problems = []) =>
  stage({ exitCode: tests.some(({ status }) => status === "failed") ? 1 : 0, suite: { tests, problems }, ...more });
export const named = (more = {}) => ({ kind: "named-tests", failures: ["a"], replayRequired: false, ...more });
export const GREEN = ran([pass("a"), pass("b")]);
export const evidence = (claim, test, baseline = GREEN, more = {}) => ({
  claim,
  errors: [],
  editedOriginals: ["/checkout/x.js"],
  baseline: { errors: [], test: baseline },
  candidate: { errors: [], test },
  ...more,
});
export const verdict = (...args) => judge(evidence(...args)).verdict;

export const skip = (id) => ({ id, status: "skipped" });
export const role = (stages) => ({ errors: [], ...stages });
export const problem = (kind, message = `a ${kind} problem`) => [{ kind, message }];
export const killed = (signal, more = {}) => ({ exitCode: null, signal, ...more });
export const cut = (cutShort) => killed("SIGTERM", { cutShort });

/** The tests that `named()` declares. */
export const DECLARED = [fail("a"), pass("b")];
export const DIAGNOSTIC = { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: "WITNESS" };
export const REJECTION = { kind: "build-rejection", exitCode: 1, outputContains: "WITNESS" };
export const WITNESSED = { exitCode: 1, witnessed: ["WITNESS"] };
export const CRASH = { kind: "crash", signal: 6, probe: "overflow" };
export const CONTROL = { kind: "control" };
export const GENERATED = { kind: "generated", named: true };

/** A case of a plain command. */
export const plain = (claim, test, baseline = {}) => evidence(claim, stage(test), stage(baseline));
export const built = (claim, build, test) =>
  evidence(claim, test, GREEN, { baseline: role({ build: stage(), test: GREEN }), candidate: role({ build, test }) });

/**
 * A test for each row: the evidence, its verdict, and facts that the reason or the advice must name. `{ not }` is one
 * that neither may name.
 */
export function rules(subject, rows) {
  for (const [rule, [given, expected, ...facts]] of Object.entries(rows)) {
    Deno.test(`${subject}: ${rule}`, () => {
      const { verdict, detection, reason, advice } = judge(given);
      const text = `${reason}\n${advice ?? ""}`;
      assert.equal(verdict, expected, text);
      assert.equal(detection !== null, verdict === "caught");
      assert.ok(reason !== "" && advice !== "", "it is explained");
      assert.doesNotMatch(text, /undefined|null|NaN|\[object/);
      for (const fact of facts) fact.not ? assert.doesNotMatch(text, fact.not) : assert.match(text, fact);
    });
  }
}
