// The first two rows of the verdict table: evidence that cannot be believed, and cases that never ran.
import assert from "node:assert/strict";
import { passed } from "../../src/evidence/case_evidence.ts";
import { judge } from "../../src/evidence/verdict/judge.ts";
import {
  built,
  CONTROL,
  cut,
  DECLARED,
  DIAGNOSTIC,
  evidence,
  fail,
  GENERATED,
  GREEN,
  killed,
  named,
  pass,
  plain,
  problem,
  ran,
  REJECTION,
  role,
  rules,
  skip,
  stage,
  WITNESSED,
} from "./support.ts";

const ERROR = "infrastructure-error";
const detected = (more) => evidence(named(), ran(DECLARED), GREEN, more);
const troubled = (kind, more) => ran(DECLARED, more, problem(kind));
const from = (producerVersion, run) => ({ ...run, suite: { ...run.suite, producerVersion } });
const hook = (id) => fail(id, "hook", "Error", "no database");

rules("no detection overrides", {
  "a resource's error": [detected({ errors: ["teardown failed"] }), ERROR, /teardown failed/, /run again/],
  "a workspace's error": [detected({ baseline: { errors: ["disk full"] } }), ERROR, /baseline: disk full/],
  "a launch error": [evidence(named(), ran(DECLARED, { errors: ["no such program"] })), ERROR, /candidate: no such/],
  "an unobserved build": [built(REJECTION, stage({ ...WITNESSED, errors: ["unobserved"] })), ERROR, /unobserved/],
  "missing evidence": [evidence(named(), troubled("protocol")), ERROR, /a protocol problem/],
  "a breach, even before a signal": [evidence(named(), troubled("breach", killed("SIGKILL"))), ERROR, /a breach/],
  "a failed setup, even before a timeout": [evidence(named(), troubled("hook", cut("timeout"))), ERROR, /a hook/],
  "hooks, which are named once": [
    evidence(named(), ran([fail("a"), ...["b", "c", "d", "e"].map(hook)])),
    ERROR,
    /b, c, d and 1 more failed: Error: no database/,
  ],
  "a hook in a sweep's baseline": [evidence(GENERATED, ran(DECLARED), ran([pass("a"), hook("b")])), ERROR, /baseline/],
  "a hook in a replay": [detected({ candidate: role({ test: ran(DECLARED), replay: ran([hook("a")]) }) }), ERROR],
  "another producer": [evidence(named(), from("v2", ran(DECLARED)), from("v1", GREEN)), ERROR, /v2.*baseline's.*v1/],
  "a producer that the manifest does not name": [
    evidence(named(), from("v1", ran(DECLARED)), from("v1", GREEN), { requiredProducer: "v3" }),
    ERROR,
    /v1.*baselineReuse.*v3/,
  ],
});

rules("evidence cut short is no protocol error", {
  "by a timeout": [evidence(named(), troubled("protocol", { cutShort: "timeout" })), "timed-out"],
  "by a signal": [evidence(named(), troubled("protocol", killed("SIGSEGV"))), "wrong-failure"],
});

Deno.test("every error is kept once, the primary one first", () => {
  const test = ran([hook("a"), fail("b", "hook", "Error", "other")], { errors: ["one", "one"] });
  const { errors, reason } = judge(evidence(named(), test, GREEN, { errors: ["two"] }));
  assert.match(errors.join("|"), /^[^|]*one\|[^|]*no database\|two$/);
  assert.deepEqual(reason.split("\n"), errors);
});

const repeated = (given, again) => ({
  ...given,
  repeats: [{ baseline: given.baseline, candidate: given.candidate }, again],
});
const again = (test) => ({ candidate: role({ test }) });
const swept = evidence(GENERATED, ran([fail("a"), skip("b")]));
const witnessed = plain(DIAGNOSTIC, WITNESSED);
const late = (timeoutMs) => stage({ ...cut("timeout"), limits: { timeoutMs } });

rules("a repeat", {
  "may agree": [repeated(detected(), again(ran(DECLARED.toReversed()))), "caught"],
  "may have no candidate": [repeated(detected(), { baseline: role({ test: GREEN }) }), "caught"],
  "must be trustworthy": [repeated(detected(), again(troubled("breach"))), ERROR, /a breach/],
  "must have the same producer": [
    repeated(evidence(named(), ran(DECLARED), from("v1", GREEN)), again(from("v2", ran(DECLARED)))),
    ERROR,
    /v2/,
  ],
  "must pass the baseline's tests": [
    repeated(detected(), { baseline: role({ test: ran([pass("a"), skip("b")]) }) }),
    ERROR,
    /Flaky: b .*baseline/,
  ],
  "must run the same tests": [
    repeated(detected(), again(ran([...DECLARED, pass("c")]))),
    ERROR,
    /Flaky: c .*candidate/,
  ],
  "must fail in the same way": [repeated(detected(), again(ran([fail("a", "error"), pass("b")]))), ERROR, /Flaky: a /],
  "must exit alike": [
    repeated(detected(), again(ran(DECLARED, { exitCode: 2 }))),
    ERROR,
    /candidate.*exited with 1, .*exited with 2\./,
  ],
  "must print the same witnesses": [
    repeated(witnessed, { baseline: role({ build: stage(), test: stage({ witnessed: ["WITNESS"] }) }) }),
    ERROR,
    /baseline.*with 0, then exited with 0 and printed WITNESS/,
  ],
  "may print them in another order": [
    repeated(plain(DIAGNOSTIC, WITNESSED, { witnessed: ["x", "y"] }), {
      baseline: role({ test: stage({ witnessed: ["y", "x"] }) }),
    }),
    "caught",
  ],
  "must get the same verdict": [
    repeated(
      evidence(named({ message: "not 2" }), ran(DECLARED)),
      again(ran([fail("a", "assertion", "", "x"), pass("b")])),
    ),
    ERROR,
    /caught.*wrong-failure.*lacks "not 2"/,
  ],
  "may have another budget": [repeated(evidence(DIAGNOSTIC, late(1500), stage()), again(late(20_000))), "timed-out"],
  "may have another memory limit": [
    repeated(plain(DIAGNOSTIC, cut("memory")), again(stage({ ...cut("memory"), limits: { memoryMb: 2048 } }))),
    "wrong-failure",
  ],
  "may end with its build": [
    repeated(built(REJECTION, stage(WITNESSED)), { candidate: role({ build: stage(WITNESSED) }) }),
    "caught",
  ],
  "of a generated fault may run other tests": [
    repeated(swept, again(ran([fail("b"), pass("c")], { exitCode: 2 }))),
    "caught",
  ],
  "of a generated fault must agree on those that both ran": [
    repeated(swept, again(ran([pass("a"), fail("b")]))),
    ERROR,
    /Flaky: a /,
  ],
  "that was stopped disagrees with nothing": [
    repeated(detected(), again(ran([], cut("cancelled")))),
    "not-run",
    /stopped/,
  ],
});

const onBaseline = (test, claim = named()) => evidence(claim, undefined, test, { candidate: undefined });

rules("not run", {
  "without a baseline": [detected({ baseline: undefined }), "not-run", /stopped/],
  "without a candidate": [detected({ candidate: undefined }), "not-run", /stopped/],
  "when stopped after the declared failure": [evidence(named(), ran(DECLARED, cut("cancelled"))), "not-run", /stopped/],
  "when the unchanged source does not build": [
    detected({ baseline: role({ build: stage({ exitCode: 2, tail: "syntax error" }) }) }),
    "not-run",
    /build.*exited with 2[^]*syntax error/,
    /Make the tests pass/,
  ],
  "when the baseline hangs, though it lacks the test": [
    onBaseline(ran([], { cutShort: "timeout" })),
    "not-run",
    /budget of 1 s/,
  ],
  "when the baseline dies, though it lacks the test": [onBaseline(ran([], killed("SIGSEGV"))), "not-run", /SIGSEGV/],
  "when a test fails in it, whatever the exit code": [
    onBaseline(ran([fail("b"), fail("c")], { exitCode: 0 })),
    "not-run",
    /b, c failed on unchanged source: AssertionError: 1 is not 2/,
  ],
  "when a producer gives no message": [onBaseline(ran([fail("a", "unknown", "", "")])), "not-run", /source\.\n/],
  "when its tests do not load": [onBaseline(ran([], {}, problem("load"))), "not-run", /a load problem/],
  "when its tests pass and its command fails": [
    onBaseline(ran([pass("a")], { exitCode: 3, tail: "lint failed" })),
    "not-run",
    /exited with 3[^]*lint failed/,
  ],
  "when a plain command fails": [onBaseline(stage({ exitCode: 3 }), DIAGNOSTIC), "not-run", /exited with 3/],
  "before an edit is invalid": [{ ...onBaseline(ran(DECLARED)), invalid: "stale" }, "not-run", /a failed/],
});

Deno.test("a role has passed only if nothing at all went wrong in any stage", () => {
  assert.equal(passed(role({ build: stage(), test: GREEN })), true);
  const flawed = [
    stage({ exitCode: 1 }),
    stage({ cutShort: "memory" }),
    stage({ errors: ["lost output"] }),
    ran(DECLARED, { exitCode: 0 }),
    ran([pass("a")], {}, problem("stray")),
  ];
  for (const test of flawed) assert.equal(passed(role({ build: stage(), test })), false);
  assert.equal(passed(role({ test: GREEN, errors: ["reset failed"] })), false);
  assert.equal(judge(evidence(CONTROL, GREEN)).errors, undefined);
});
