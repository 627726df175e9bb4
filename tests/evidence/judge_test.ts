// The rows of the verdict table that judge trustworthy evidence, and the facts that each reason names.
import assert from "node:assert/strict";
import { judge } from "../../src/evidence/verdict/judge.ts";
import { brief, ending, list } from "../../src/evidence/verdict/wording.ts";
import {
  built,
  CONTROL,
  CRASH,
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

const WRONG = "wrong-failure";
const UNBUILT = "unexpected-build-failure";
const ABORTED = killed("SIGABRT", { probe: { name: "overflow", stale: false } });
const withProblem = (kind, more, claim = named()) => evidence(claim, ran(DECLARED, more, problem(kind)));
const knowing = (tests, more) => stage({ suite: { tests, problems: [], ...more } });

rules("invalid-mutation", {
  "gives the edit's reason, before a missing test": [
    evidence(named(), undefined, ran([]), { invalid: "occurs 0 times" }),
    "invalid-mutation",
    /occurs 0 times/,
  ],
});

rules("timed-out", {
  "a build": [built(named(), stage(cut("timeout"))), "timed-out", /build .*budget of 1 s/],
  "a test command, whatever it printed": [
    plain(DIAGNOSTIC, { ...WITNESSED, cutShort: "timeout" }),
    "timed-out",
    /test command .*budget of 1 s/,
    /timeoutSeconds/,
  ],
  "a crash that came too late": [plain(CRASH, { ...ABORTED, cutShort: "timeout" }), "timed-out"],
  "another test, by the framework's limit": [
    evidence(named(), ran([fail("a"), fail("b", "timeout")])),
    "timed-out",
    /timeout fired in b/,
  ],
  "something outside any test": [withProblem("timeout"), "timed-out", /a timeout problem/],
  "a loop that ran away": [{ ...evidence(GENERATED), candidate: role({ ranAway: true }) }, "timed-out", /loop/],
});

rules("unexpected-build-failure", {
  "a build that fails": [
    built(named(), stage({ exitCode: 2, tail: "no such name" })),
    UNBUILT,
    /exited with 2[^]*no such name/,
    /rejectsBuild/,
  ],
  "code that does not load, beside the declared failure": [withProblem("load"), UNBUILT, /a load problem/],
  "but not code whose process died": [withProblem("load", killed("SIGSEGV")), WRONG, /SIGSEGV/],
});

const lacking = (baseline, ...failures) => evidence(named({ failures }), undefined, baseline);

rules("uncovered", {
  "a skipped test": [lacking(ran([pass("a"), skip("b")]), "a", "b"), "uncovered", /^b was skipped/],
  "a filtered test": [lacking(knowing([], { unselectedIds: ["a"] }), "a"), "uncovered", /a was filtered/, /selector/],
  "a misspelt test": [
    lacking(knowing([pass("other")], { unselectedIds: ["limit"] }), "limes", "x"),
    "uncovered",
    /limes, x did not.*nearest ID is limit/,
    /heni tests/,
  ],
  "a test among none": [lacking(ran([]), "a"), "uncovered", /a did not.*No test did/],
  "a baseline that lacks the test, whatever its exit code": [
    lacking(ran([pass("b")], { exitCode: 4 }), "a"),
    "uncovered",
    /nearest ID is b/,
  ],
  "a suite of skipped tests": [evidence(DIAGNOSTIC, undefined, ran([skip("a")])), "uncovered", /No test/, /heni tests/],
  "a test that the fault removes": [evidence(named(), ran([fail("b")])), "uncovered", /With the fault.* a did not/],
  "code that no test reaches": [{ ...evidence(GENERATED), unreached: true }, "uncovered", /No test runs/],
});

const surviving = (more) => ({ ...evidence(named()), candidate: role({ test: GREEN, ...more }) });
const loading = (path) => evidence(named(), knowing([pass("a")], { loadedFromCheckout: [path] }));

rules("survived", {
  "every test": [evidence(named(), ran([pass("a"), pass("b"), skip("c")])), "survived", /All 2 tests/, /assertion/],
  "one test, though it loads another file from the checkout": [
    loading("/checkout/y.js"),
    "survived",
    /The test passed/,
  ],
  "but not with the edited file from there": [
    loading("/checkout/x.js"),
    "infrastructure-error",
    /x\.js from the checkout/,
  ],
  "a plain command, whatever it prints": [plain(DIAGNOSTIC, { witnessed: ["WITNESS"] }), "survived", /test command/],
  "a crash that never came": [plain(CRASH, { probe: ABORTED.probe }), "survived"],
  "a build that should be rejected": [built(REJECTION, stage()), "survived", /build passed/],
  "an edit that the build overwrote": [
    surviving({ build: stage(), overwritten: ["gen.js"] }),
    "survived",
    /passed.*build overwrote.*gen\.js/,
    /generated/,
  ],
  "an edit that the command overwrote": [surviving({ overwritten: ["gen.js"] }), "survived", /command overwrote/],
  "an edit that nothing read": [surviving({ overwritten: [], unread: true }), "survived", /passed.*never load/, /dist/],
});

rules("whatever evidence it left, a wrong failure is", {
  "death by a signal": [
    evidence(named(), ran(DECLARED, killed("SIGSEGV"))),
    WRONG,
    /died by SIGSEGV/,
    /crashes.*"SIGSEGV"/,
  ],
  "an error outside any test": [withProblem("stray"), WRONG, /Outside any test: a stray problem/],
  "such an error with exit code 0": [evidence(named(), ran([pass("a"), pass("b")], {}, problem("stray"))), WRONG],
  "too much memory": [evidence(named(), ran(DECLARED, { cutShort: "memory" })), WRONG, /100 MB/, /memoryLimitMb/],
  "too much memory in a build": [built(REJECTION, stage({ ...WITNESSED, cutShort: "memory" })), WRONG, /100 MB/],
  "too much memory before a crash": [plain(CRASH, { ...ABORTED, cutShort: "memory" }), WRONG, /100 MB/],
});

const both = (more) => named({ failures: ["a", "b"], ...more });
const typeError = (id) => fail(id, "error", "TypeError", "x is no function");
const NARROWING = /select: "expected"/;

rules("named tests", {
  "are a set": [evidence(both(), ran([fail("b"), fail("a")])), "caught", /a, b failed as declared\./],
  "may follow a build": [built(named(), stage(), ran(DECLARED)), "caught"],
  "may be joined by a new test that passes": [evidence(named(), ran([...DECLARED, pass("c")])), "caught"],
  "must fail, not only the command": [
    evidence(named(), { ...GREEN, exitCode: 3, tail: "lint failed" }),
    WRONG,
    /exited with 3.*no test failed[^]*lint failed/,
    /diagnostic/,
  ],
  "must fail the command": [evidence(named(), ran(DECLARED, { exitCode: 0 })), WRONG, /a failed.*exited with 0/],
  "must all fail": [
    evidence(both(), ran(DECLARED)),
    WRONG,
    /^b passed; a failed/,
    /failsTests\(\["a"\]\)\.$/,
  ],
  "must fail alone": [
    evidence(named(), ran([fail("a"), fail("b")])),
    WRONG,
    /test, b failed/,
    /\["a","b"\]/,
    NARROWING,
  ],
  "must fail alone, and many others are not spelt out": [
    evidence(both(), ran([..."abcdef"].map((id) => fail(id)))),
    WRONG,
    /tests, c, d, e, f failed/,
    /failsTests\(\[\.\.\.\]\)/,
  ],
  "cannot be narrowed under heni-v1": [
    evidence(named(), ran([fail("a", "unknown"), fail("b", "unknown")])),
    WRONG,
    { not: NARROWING },
  ],
  "need no assertion under heni-v1": [evidence(named(), ran([fail("a", "unknown"), pass("b")])), "caught"],
  "must leave the others running": [evidence(named(), ran([fail("a")])), WRONG, /^b ran in the baseline/, NARROWING],
  "must each fail by an assertion": [
    evidence(both(), ran([fail("a"), typeError("b")])),
    WRONG,
    /^b failed by an error.*TypeError: x is no function/,
  ],
  "may throw what has no type": [
    evidence(named(), ran([fail("a", "error", "", "boom\nmore"), pass("b")])),
    WRONG,
    /assertion: boom\n/,
    /throws: "boom"/,
  ],
  "are not caught by a failure that says nothing": [
    evidence(named({ throws: "def" }), ran([{ id: "a", status: "failed" }, pass("b")])),
    WRONG,
    /by an error, /,
  ],
  "may throw as declared, beside an assertion": [
    evidence(both({ throws: "no function" }), ran([fail("a"), typeError("b")])),
    "caught",
  ],
  "must throw if that is declared": [
    evidence(named({ throws: "RangeError" }), ran(DECLARED)),
    WRONG,
    /a failed by an assertion.*"RangeError".*1 is not 2/,
    /remove throws/,
  ],
  "must each give the declared message": [
    evidence(both({ message: "not 2" }), ran([fail("a"), fail("b", "assertion", "", "3 is not 4")])),
    WRONG,
    /^b .*"not 2": 3 is not 4/,
  ],
});

rules("a diagnostic", {
  "is an exit code and a text": [plain(DIAGNOSTIC, WITNESSED), "caught", /exited with 1 and printed "WITNESS"/],
  "needs that exit code": [
    plain(DIAGNOSTIC, { ...WITNESSED, exitCode: 2, tail: "usage" }),
    WRONG,
    /with 2, not 1[^]*usage/,
    /exitCode: 2/,
  ],
  "never has exit code 0": [evidence(DIAGNOSTIC, ran(DECLARED, { ...WITNESSED, exitCode: 0 })), WRONG, {
    not: /exitCode/,
  }],
  "needs that text": [
    plain(DIAGNOSTIC, { exitCode: 1, witnessed: ["other"], tail: "usage" }),
    WRONG,
    /never printed "WITNESS"[^]*usage/,
    /outputContains/,
  ],
  "needs text that the baseline lacks": [
    plain(DIAGNOSTIC, WITNESSED, { witnessed: ["WITNESS"] }),
    WRONG,
    /"WITNESS" too.*sharper/,
    /outputContains/,
  ],
  "must leave the other tests running": [evidence(DIAGNOSTIC, ran([fail("a")], WITNESSED)), WRONG, /^b ran/],
});

const rejected = (baseline) => ({ ...built(REJECTION, stage(WITNESSED)), baseline: role(baseline) });

rules("a build rejection", {
  "needs no test command": [rejected({ build: stage() }), "caught", /build exited with 1 and printed "WITNESS"/],
  "needs no test": [rejected({ build: stage(), test: ran([]) }), "caught"],
  "needs text that the baseline's build lacks": [
    rejected({ build: stage({ witnessed: ["WITNESS"] }) }),
    WRONG,
    /sharper/,
  ],
  "is no death by a signal": [built(REJECTION, stage({ ...WITNESSED, ...killed("SIGKILL") })), WRONG, /SIGKILL/],
});

const WRAPPER = /run the binary directly/;

rules("a crash", {
  "is a probe and a signal": [plain(CRASH, ABORTED), "caught", /SIGABRT.*"overflow"/],
  "may name its signal": [plain({ ...CRASH, signal: "SIGABRT" }, ABORTED), "caught"],
  "may take its tests with it": [evidence(CRASH, ran([], ABORTED, problem("stray"))), "caught"],
  "needs that signal": [
    plain(CRASH, { ...ABORTED, signal: "SIGSEGV" }),
    WRONG,
    /SIGSEGV, not SIGABRT/,
    /signal: "SIGSEGV"/,
  ],
  "needs a probe": [plain(CRASH, killed("SIGABRT")), WRONG, /no probe/, /"overflow"/],
  "needs a new probe": [
    plain(CRASH, { ...ABORTED, probe: { name: "overflow", stale: true } }),
    WRONG,
    /another attempt/,
  ],
  "needs that probe": [plain(CRASH, { ...ABORTED, probe: { name: "x", stale: false } }), WRONG, /"x", not "overflow"/],
  "is no exit code": [plain(CRASH, { exitCode: 128 }), WRONG, /exited with 128.*SIGABRT\.\n/, /diagnostic/],
  "may be hidden by a wrapper, if the probe is there": [
    plain(CRASH, { exitCode: 1, probe: ABORTED.probe }),
    WRONG,
    WRAPPER,
  ],
  "may be hidden by a wrapper that names a signal": [plain(CRASH, { exitCode: 1, tail: "(SIGABRT)" }), WRONG, WRAPPER],
});

rules("a control", {
  "passes again": [plain(CONTROL, {}), "caught", /passed again/],
  "names the test that did not": [evidence(CONTROL, ran(DECLARED)), WRONG, /then a failed/, /flaky/],
  "or the command": [plain(CONTROL, { exitCode: 3, tail: "port taken" }), WRONG, /exited with 3[^]*port taken/],
});

rules("a generated fault", {
  "names the first test that passed and now fails": [
    evidence(GENERATED, ran([fail("new"), fail("a", "timeout"), typeError("b")])),
    "caught",
    /^b failed: TypeError: x is no function/,
  ],
  "needs no message": [evidence(GENERATED, ran([{ id: "a", status: "failed" }])), "caught", /^a failed\.\n/],
  "is not caught by a test that was skipped": [
    evidence(GENERATED, ran(DECLARED), ran([skip("a"), pass("b")])),
    WRONG,
    /exited with 1.*no test that passes/,
  ],
  "is caught by a test, though another file does not load": [withProblem("load", {}, GENERATED), "caught"],
  "is caught by a plain command's exit": [
    plain({ ...GENERATED, named: false }, { exitCode: 3 }),
    "caught",
    /with 3\.\n/,
  ],
});

Deno.test("each kind of expectation has its kind of detection", () => {
  const detections = [
    ["semantic-named", evidence(named(), ran(DECLARED))],
    ["semantic-named", evidence(GENERATED, ran(DECLARED))],
    ["generic-diagnostic", plain(DIAGNOSTIC, WITNESSED)],
    ["generic-diagnostic", plain({ ...GENERATED, named: false }, { exitCode: 1 })],
    ["expected-build-rejection", built(REJECTION, stage(WITNESSED))],
    ["explicit-crash", plain(CRASH, ABORTED)],
    ["control-passed", plain(CONTROL, {})],
  ];
  for (const [detection, given] of detections) assert.equal(judge(given).detection, detection);
});

const RECORD = { token: "seed", generator: "g", failures: ["a"], counterexample: [] };
const recording = (run, ...replays) => ({ ...run, suite: { ...run.suite, replays } });
const property = (more, run = ran(DECLARED)) => recording(run, { ...RECORD, ...more });
const replayed = (test, replay, failures = ["a"]) => ({
  ...evidence(named({ failures, replayRequired: true })),
  candidate: role({ test, replay }),
});
const BOTH_FAIL = ran([fail("a"), fail("b")]);

rules("a replay", {
  "gives the same record, and may run the property alone": [
    replayed(property(), property({}, ran([fail("a")]))),
    "caught",
    /replayed/,
  ],
  "needs a record": [replayed(ran(DECLARED), property()), WRONG, /left 0/, /drop replay/],
  "needs only one": [replayed(recording(ran(DECLARED), RECORD, RECORD), property()), WRONG, /left 2/],
  "needs a token": [replayed(property({ token: "" }), property({ token: "" })), WRONG, /no token/],
  "needs a failure": [replayed(property({ failures: [] }), property({ failures: [] })), WRONG, /for no test/],
  "needs only declared failures": [
    replayed(property({ failures: ["a", "b"] }), property({ failures: ["a", "b"] })),
    WRONG,
    /for a, b/,
  ],
  "must happen": [replayed(property()), WRONG, /not replayed/],
  "must end in time": [replayed(property(), { ...property(), cutShort: "timeout" }), WRONG, /replay .*budget/],
  "must end within the framework's limit": [
    replayed(property(), property({}, ran([fail("a", "timeout")]))),
    WRONG,
    /replay.*timeout fired in a/,
  ],
  "must not die": [replayed(property(), { ...property(), ...killed("SIGSEGV") }), WRONG, /replay died by SIGSEGV/],
  "must fail": [replayed(property(), GREEN), WRONG, /"seed" failed no test/],
  "must fail as declared": [replayed(property(), property({}, BOTH_FAIL)), WRONG, /replay: .*b failed/],
  "must fail in its tests only": [
    replayed(property(), property({}, ran(DECLARED, {}, problem("stray")))),
    WRONG,
    /replay: a stray problem/,
  ],
  "must leave a record": [replayed(property(), ran(DECLARED)), WRONG, /replay left 0/],
  "must keep the token": [replayed(property(), property({ token: "x" })), WRONG, /token is "x", not "seed"/],
  "must keep the generator": [replayed(property(), property({ generator: "x" })), WRONG, /generator is "x", not "g"/],
  "must keep the failures": [
    replayed(property({}, BOTH_FAIL), property({ failures: ["b"] }, BOTH_FAIL), ["a", "b"]),
    WRONG,
    /other tests/,
  ],
});

Deno.test("reasons stay short: few names, few lines, no stack", () => {
  assert.deepEqual([list([..."abcde"]), list([..."abcdefg"])], ["a, b, c, d, e", "a, b, c, d, e and 2 more"]);
  assert.equal(brief("\n  one\n \n    at f (x.js:1)\nlook at two\n  three\nfour", 3), "one\nlook at two\n  three");
  assert.deepEqual([brief("x".repeat(300)), brief("x".repeat(301))], ["x".repeat(300), "x".repeat(300) + "..."]);
  assert.equal(ending(stage(cut("cancelled"))), "was stopped");
  assert.doesNotMatch(judge(plain(DIAGNOSTIC, { exitCode: 2 })).reason, /output/);
});
