import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { readEvidence, readEvidenceFile } from "../../src/evidence/heni_v1.ts";
import { EVIDENCE_LIMIT } from "../../src/evidence/limit.ts";
import { readProbe } from "../../src/evidence/probe.ts";

const IDENTITY = { runId: "r", caseId: "c", stage: "test", role: "candidate", attempt: "1" };
const BODIES = [
  { kind: "begin", producerVersion: "v", discoveredIds: ["a", "b", "c", "d"], selectedIds: ["a", "b", "c"] },
  { kind: "started", testId: "a" },
  { kind: "started", testId: "b" },
  { kind: "failed", testId: "a" },
  { kind: "passed", testId: "b" },
  { kind: "skipped", testId: "c" },
  {
    kind: "complete",
    counts: { discovered: 4, selected: 3, executed: 2, passed: 1, failed: 1, skipped: 1, setupErrors: 0 },
  },
];
const numbered = (bodies) => bodies.map((body, sequence) => ({ protocolVersion: 1, ...IDENTITY, sequence, ...body }));
const textOf = (records) => records.map((record) => JSON.stringify(record) + "\n").join("");
const read = (text) => readEvidence(new TextEncoder().encode(text), IDENTITY);
const problems = (text) => read(text).problems;
const [BEGIN, COMPLETE] = [BODIES[0], BODIES.at(-1)];
const counting = (more) => ({ ...COMPLETE, counts: { ...COMPLETE.counts, ...more } });

function assertProblem(found, kind, fact) {
  assert.deepEqual(found.map((each) => each.kind), [kind]);
  assert.match(found[0].message, fact);
}

function inDirectory(body) {
  const directory = Deno.makeTempDirSync();
  try {
    body(directory);
  } finally {
    Deno.removeSync(directory, { recursive: true });
  }
}

Deno.test("whole evidence reads, also with CRLF and a byte-order mark", () => {
  const text = textOf(numbered(BODIES));
  assert.deepEqual([...problems(text), ...problems("\uFEFF" + text.replaceAll("\n", "\r\n"))], []);
});

Deno.test("evidence of another attempt is a breach", () => {
  assert.match(
    problems(textOf(numbered(BODIES).map((record) => ({ ...record, attempt: "0" }))))[0]?.message ?? "",
    /attempt/,
  );
});

Deno.test("a run that stops at its first failure is a breach", () => {
  const counts = { discovered: 4, selected: 3, executed: 1, passed: 0, failed: 1, skipped: 0, setupErrors: 0 };
  assert.match(
    problems(textOf(numbered([BODIES[0], BODIES[1], BODIES[3], { kind: "complete", counts }])))[0]?.message ?? "",
    /no outcome/,
  );
});

Deno.test("property: no damaged evidence is believed", () => {
  const records = numbered(BODIES);
  const text = textOf(records);
  const index = fc.nat(records.length - 1);
  const both = (damage) =>
    fc.tuple(index, fc.boolean()).map(([at, renumber]) =>
      textOf(renumber ? numbered(damage(BODIES, at)) : damage(records, at))
    );
  const fields = ["protocolVersion", "runId", "caseId", "stage", "role", "attempt", "sequence", "kind"];
  const counts = BODIES.at(-1).counts;
  const damaged = fc.oneof(
    fc.nat(text.length - 2).map((length) => text.slice(0, length)),
    both((list, at) => list.toSpliced(at, 1)),
    both((list, at) => list.toSpliced(at, 0, list[at])),
    fc.tuple(index, fc.constantFrom(...fields), fc.constantFrom(null, undefined, "other", 99))
      .map(([at, field, value]) => textOf(records.with(at, { ...records[at], [field]: value }))),
    fc.constantFrom(...Object.keys(counts))
      .map((name) =>
        textOf(numbered(BODIES.with(-1, { kind: "complete", counts: { ...counts, [name]: counts[name] + 1 } })))
      ),
    fc.nat(records.length).map((at) =>
      textOf(records.toSpliced(at, 0, { ...records[0], kind: "invalidated", sequence: -1, message: "" }))
    ),
  );
  fc.assert(fc.property(damaged, (each) => problems(each).length > 0), { seed: 13, numRuns: 3000 });
});

Deno.test("whole evidence gives each outcome, the producer, the other tests and the replay record", () => {
  const replay = { token: "seed", generator: "g", failures: ["a"] };
  const bodies = BODIES.toSpliced(-1, 0, { kind: "replay", replay, counterexample: ["42"] });
  assert.deepEqual(read(`\n${textOf(numbered(bodies))} \n`), {
    producerVersion: "v",
    tests: [
      { id: "a", status: "failed", failure: { kind: "unknown", type: "", message: "" } },
      { id: "b", status: "passed", failure: undefined },
      { id: "c", status: "skipped", failure: undefined },
    ],
    unselectedIds: ["d"],
    problems: [],
    replays: [{ ...replay, counterexample: ["42"] }],
  });
});

Deno.test("the last line needs no end, and a producer need not know what it left out", () => {
  const bodies = BODIES.with(0, { ...BEGIN, discoveredIds: null }).with(-1, counting({ discovered: null }));
  assert.deepEqual(problems(textOf(numbered(bodies)).trimEnd()), []);
});

Deno.test("a producer may say that its own time limit fired", () => {
  const { tests } = read(textOf(numbered(BODIES.with(3, { kind: "failed", testId: "a", timedOut: true }))));
  assert.equal(tests[0].failure.kind, "timeout");
});

Deno.test("records may be of any stage and role", () => {
  for (const stage of ["setup", "build", "test", "replay", "teardown"]) {
    const identity = { ...IDENTITY, stage, role: "baseline" };
    const text = textOf(numbered(BODIES).map((record) => ({ ...record, ...identity })));
    assert.deepEqual(readEvidence(new TextEncoder().encode(text), identity).problems, []);
  }
});

const BREACHES = {
  "a record of another case": [[{ ...BEGIN, caseId: "other" }], /line 1: .*caseId.*"other".*"c"/],
  "a gap in the sequence": [[BEGIN, { ...BODIES[1], sequence: 5 }], /line 2: .*sequence is 5, not 1/],
  "a record of the wrong shape": [[{ ...BEGIN, selectedIds: [""] }], /selectedIds\.0: \w/],
  "a producer without a version": [[{ ...BEGIN, producerVersion: "" }], /producerVersion/],
  "no begin": [[{ kind: "setup-error", message: "" }], /`begin`/],
  "a second begin": [[BEGIN, BEGIN], /line 2: `begin`/],
  "a record after complete": [[...BODIES, { kind: "setup-error", message: "" }], /line 8: .*`complete`/],
  "a withdrawal": [[...BODIES, { kind: "invalidated", sequence: -1, message: "no disk" }], /withdrew.*no disk/],
  "a discovered ID twice": [[{ ...BEGIN, discoveredIds: ["a", "b", "c", "a"] }], /discovered ID.*twice/],
  "a selected ID twice": [[{ ...BEGIN, discoveredIds: null, selectedIds: ["a", "a"] }], /ID a .*twice/],
  "a selected test that was not discovered": [[{ ...BEGIN, selectedIds: ["e"] }], /e is selected but not/],
  "a test that was not selected": [[BEGIN, { kind: "started", testId: "d" }], /d is not among/],
  "an outcome without a start": [[BEGIN, { kind: "passed", testId: "a" }], /`passed`.*a is selected/],
  "a skip after a start": [[BEGIN, BODIES[1], { kind: "skipped", testId: "a" }], /`skipped`.*a is started/],
  "a second try": [[BEGIN, BODIES[1], BODIES[3], BODIES[1]], /`started`.*a is done/],
  "a failed setup after the outcome": [
    [BEGIN, BODIES[1], BODIES[3], { kind: "setup-failed", testId: "a", message: "" }],
    /`setup-failed`.*a is done/,
  ],
  "a wrong total": [BODIES.with(-1, counting({ failed: 0 })), /counts 0 failed.*show 1/],
  "an unknown total given as 0": [
    BODIES.with(0, { ...BEGIN, discoveredIds: null }).with(-1, counting({ discovered: 0 })),
    /0 discovered/,
  ],
};

for (const [what, [bodies, fact]] of Object.entries(BREACHES)) {
  Deno.test(`no timeout or signal would explain ${what}, even on an unfinished line`, () => {
    const text = textOf(numbered(bodies));
    for (const each of [text, text.trimEnd()]) assertProblem(problems(each), "breach", fact);
  });
}

Deno.test("evidence that only stops early may have been cut short", () => {
  const text = textOf(numbered(BODIES.slice(0, 2)));
  assertProblem(problems(text), "protocol", /no `complete`/);
  assertProblem(problems(text + '{"proto'), "protocol", /line 3: .*middle of a record/);
  assertProblem(problems(text + '{"proto\n'), "breach", /line 3: .*not JSON/);
});

Deno.test("a test has no outcome after its setup failed", () => {
  const bodies = [BEGIN, { kind: "setup-failed", testId: "a", message: "" }, BODIES[1]];
  assertProblem(problems(textOf(numbered(bodies))).slice(1), "breach", /a is done/);
});

Deno.test("a failed setup is the finding, whatever it leaves without an outcome", () => {
  const found = (...bodies) => problems(textOf(numbered([BEGIN, ...bodies, COMPLETE])));
  const failure = { kind: "setup-failed", testId: "a", message: "no database" };
  assertProblem(found(failure), "hook", /of a failed: no database/);
  assertProblem(found(BODIES[1], failure), "hook", /of a failed: no database/);
  assertProblem(found({ kind: "setup-error", message: "no port" }), "hook", /no port/);
});

Deno.test("an evidence file must be there, be a file, and keep within the limit", () =>
  inDirectory((directory) => {
    const path = `${directory}/evidence`;
    const found = (at) => readEvidenceFile(at, IDENTITY);
    for (const absent of [path, directory]) assertProblem(found(absent).problems, "protocol", /HENI_EVIDENCE_FILE/);
    Deno.writeTextFileSync(path, textOf(numbered(BODIES)));
    assert.deepEqual([found(path).tests.length, found(path).problems], [3, []]);
    assert.equal(EVIDENCE_LIMIT, 268_435_456);
    Deno.truncateSync(path, EVIDENCE_LIMIT + 1);
    assertProblem(found(path).problems, "protocol", /256 MiB/);
    assert.deepEqual([found(path).tests, found(directory).tests], [[], []]);
  }));

Deno.test("a probe is this attempt's only with all of its identity, and a broken one is none", () =>
  inDirectory((directory) => {
    const probe = (text) => {
      Deno.writeTextFileSync(`${directory}/probe.json`, text);
      return readProbe(directory, IDENTITY);
    };
    const json = (more) => JSON.stringify({ protocolVersion: 1, ...IDENTITY, probe: "p", ...more });
    assert.equal(readProbe(directory, IDENTITY), undefined);
    assert.deepEqual(probe(json()), { name: "p", stale: false });
    assert.deepEqual(probe(`\uFEFF${json()}\r\n`), { name: "p", stale: false });
    for (const other of [{ runId: "x" }, { caseId: "x" }, { stage: "build" }, { role: "baseline" }, { attempt: "x" }]) {
      assert.equal(probe(json(other)).stale, true);
    }
    for (const broken of [json().slice(0, -1), json({ protocolVersion: 2 }), json({ probe: undefined })]) {
      assert.equal(probe(broken), undefined);
    }
  }));
