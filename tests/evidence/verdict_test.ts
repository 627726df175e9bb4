import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { judge } from "../../src/evidence/verdict/judge.ts";
import { evidence, fail, GREEN, named, pass, ran, stage, verdict } from "./support.ts";

Deno.test("a further failed test is a wrong failure", () => {
  assert.equal(verdict(named(), ran([fail("a"), pass("b")])), "caught");
  assert.equal(verdict(named(), ran([fail("a"), fail("b")])), "wrong-failure");
  assert.equal(verdict(named(), ran([pass("a"), fail("b")])), "wrong-failure");
});

Deno.test("a stray error is no assertion unless it is declared", () => {
  const stray = ran([fail("a", "error", "TypeError", "x is undefined"), pass("b")]);
  assert.equal(verdict(named(), stray), "wrong-failure");
  assert.match(judge(evidence(named(), stray)).advice, /throws: "TypeError"/);
  assert.equal(verdict(named({ throws: "TypeError" }), stray), "caught");
  assert.equal(verdict(named({ throws: "RangeError" }), stray), "wrong-failure");
  assert.equal(verdict(named({ throws: "TypeError" }), ran([fail("a"), pass("b")])), "wrong-failure");
});

Deno.test("a declared message must be in the assertion's", () => {
  assert.equal(verdict(named({ message: "not 2" }), ran([fail("a"), pass("b")])), "caught");
  assert.equal(verdict(named({ message: "not 3" }), ran([fail("a"), pass("b")])), "wrong-failure");
});

Deno.test("a detection that stops another test from running is a wrong failure", () => {
  assert.equal(verdict(named(), ran([fail("a"), { id: "b", status: "skipped" }])), "wrong-failure");
});

Deno.test("a failure before a hang proves nothing", () => {
  assert.equal(verdict(named(), ran([fail("a"), pass("b")], { exitCode: null, cutShort: "timeout" })), "timed-out");
  assert.equal(verdict(named(), ran([fail("a", "timeout"), pass("b")])), "timed-out");
});

Deno.test("a failed hook overrides a detection", () => {
  assert.equal(verdict(named(), ran([fail("a"), fail("b", "hook")])), "infrastructure-error");
});

Deno.test("a witness that the baseline prints too proves nothing", () => {
  const claim = { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: "w" };
  const failing = stage({ exitCode: 1, witnessed: ["w"] });
  assert.equal(verdict(claim, failing, stage()), "caught");
  assert.equal(verdict(claim, failing, stage({ witnessed: ["w"] })), "wrong-failure");
});

Deno.test("a crash needs this attempt's probe", () => {
  const claim = { kind: "crash", signal: 6, probe: "p" };
  const died = (probe, signal = "SIGABRT") => verdict(claim, stage({ exitCode: null, signal, probe }), stage());
  assert.equal(died({ name: "p", stale: false }), "caught");
  for (const probe of [undefined, { name: "p", stale: true }, { name: "q", stale: false }]) {
    assert.equal(died(probe), "wrong-failure");
  }
  assert.equal(died({ name: "p", stale: false }, "SIGSEGV"), "wrong-failure");
  assert.match(judge(evidence(claim, stage({ exitCode: 134 }), stage())).reason, /run the binary directly/);
});

Deno.test("a failed baseline leaves its cases not run, and one that ran no test leaves them uncovered", () => {
  const failing = ran([fail("a"), pass("b")]);
  assert.equal(verdict(named(), failing, failing), "not-run");
  assert.equal(verdict(named(), failing, ran([], { exitCode: 5 })), "uncovered");
  assert.equal(verdict({ kind: "control" }, ran([]), ran([])), "uncovered");
});

Deno.test("a survivor whose file was loaded from the checkout cannot be trusted", () => {
  const bypassing = stage({ suite: { ...GREEN.suite, loadedFromCheckout: ["/checkout/x.js"] } });
  assert.equal(verdict(named(), GREEN), "survived");
  assert.equal(verdict(named(), bypassing), "infrastructure-error");
});

Deno.test("a generated fault is caught only by a test that passes on unchanged source", () => {
  const claim = { kind: "generated", named: true };
  assert.equal(verdict(claim, ran([pass("a"), fail("b", "hook")])), "caught");
  assert.equal(verdict(claim, ran([pass("a"), pass("b"), fail("new")])), "wrong-failure");
  assert.equal(verdict(claim, ran([pass("a"), fail("b", "timeout")])), "timed-out");
});

const PRINTS = { exitCode: 1, outputContains: "w" };
const withBuild = (claim, build, test) =>
  judge({
    ...evidence(claim),
    baseline: { errors: [], build: stage(), test: GREEN },
    candidate: { errors: [], build, test },
  });

Deno.test("a build is judged as declared, and one that fails or hangs reaches no test", () => {
  const rejecting = stage({ exitCode: 1, witnessed: ["w"] });
  for (const claim of [{ kind: "build-rejection", ...PRINTS }, { kind: "diagnostic", stage: "build", ...PRINTS }]) {
    assert.equal(withBuild(claim, rejecting).detection, "expected-build-rejection");
    assert.equal(withBuild(claim, stage()).verdict, "survived");
    assert.equal(withBuild(claim, stage({ exitCode: 1 })).verdict, "wrong-failure");
    assert.equal(withBuild(claim, { ...rejecting, exitCode: null, cutShort: "timeout" }).verdict, "timed-out");
  }
  assert.equal(
    withBuild({ kind: "diagnostic", stage: "test", ...PRINTS }, rejecting).verdict,
    "unexpected-build-failure",
  );
  assert.equal(withBuild(named(), stage()).verdict, "not-run");
});

Deno.test("a declared test that the fault keeps from running is uncovered, not a survivor", () => {
  assert.equal(verdict(named(), ran([{ id: "a", status: "skipped" }, pass("b")])), "uncovered");
});

Deno.test("a control is caught by passing", () => {
  assert.equal(judge(evidence({ kind: "control" }, GREEN)).detection, "control-passed");
  assert.equal(verdict({ kind: "control" }, ran([fail("a"), pass("b")])), "wrong-failure");
});

Deno.test("a repeat with the same failures and another verdict cannot be trusted", () => {
  const again = { candidate: { errors: [], test: ran([fail("a", "assertion", "", "other"), pass("b")]) } };
  assert.equal(
    verdict(named({ message: "not 2" }), ran([fail("a"), pass("b")]), GREEN, { repeats: [again] }),
    "infrastructure-error",
  );
});

Deno.test("a generated fault may be unreached, run away, or be caught by a plain command", () => {
  const claim = { kind: "generated", named: true };
  assert.equal(verdict(claim, undefined, GREEN, { candidate: undefined, unreached: true }), "uncovered");
  const test = ran([fail("a"), fail("b", "timeout")]);
  assert.equal(verdict(claim, test), "caught");
  assert.equal(verdict(claim, test, GREEN, { candidate: { errors: [], test, ranAway: true } }), "timed-out");
  assert.equal(verdict({ ...claim, named: false }, stage({ exitCode: 1 }), stage()), "caught");
});

Deno.test("property: named tests are caught exactly when everything is as declared", () => {
  const rarely = (usual, ...others) =>
    fc.oneof({ arbitrary: fc.constant(usual), weight: 12 }, fc.constantFrom(...others));
  const outcome = (id, usual) =>
    rarely(
      usual,
      pass(id),
      { id, status: "skipped" },
      undefined,
      ...["assertion", "error", "hook", "timeout"].map((kind) => fail(id, kind)),
    );
  const attempt = (usualExit, usualA) =>
    fc.record({
      exitCode: rarely(usualExit, 0, 1, 7),
      signal: rarely(null, "SIGKILL"),
      cutShort: rarely(undefined, "timeout", "memory", "cancelled"),
      errors: rarely([], ["no launch"]),
      suite: fc.record({
        producerVersion: rarely("v1", "v2"),
        tests: fc.tuple(outcome("a", usualA), outcome("b", pass("b"))).map((tests) => tests.filter(Boolean)),
        problems: rarely(
          [],
          ...["load", "hook", "stray", "timeout", "protocol", "breach"].map((kind) => [{ kind, message: kind }]),
        ),
      }),
    }).map(stage);
  let detections = 0;
  fc.assert(
    fc.property(attempt(0, pass("a")), attempt(1, fail("a")), rarely(undefined, "stale"), (before, after, invalid) => {
      const sound = (run) => !run.signal && !run.cutShort && run.errors.length + run.suite.problems.length === 0;
      const state = (run, id) => run.suite.tests.find((test) => test.id === id);
      const deserved = !invalid && sound(before) && sound(after) && before.exitCode === 0 && after.exitCode !== 0 &&
        before.suite.producerVersion === after.suite.producerVersion &&
        state(before, "a")?.status === "passed" && state(before, "b")?.status !== "failed" &&
        state(after, "a")?.failure?.kind === "assertion" && state(after, "b")?.status !== "failed" &&
        (state(before, "b")?.status !== "passed" || state(after, "b")?.status === "passed");
      detections += Number(deserved);
      assert.equal(verdict(named(), after, before, { invalid }) === "caught", deserved);
    }),
    { seed: 11, numRuns: 5000 },
  );
  assert.ok(detections > 500);
});
