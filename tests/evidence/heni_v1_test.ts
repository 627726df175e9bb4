import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { readEvidence } from "../../src/evidence/heni_v1.ts";
import { aCase, runHere, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, scenario } from "../support/project.ts";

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
const problems = (text) => readEvidence(new TextEncoder().encode(text), IDENTITY).problems;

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

/** Speaks heni-v1 in the shell, and misbehaves as the file `mode` says. */
const PRODUCER = String.raw`mode=$(cat mode); sequence=0
say() {
  printf '{"protocolVersion":1,"runId":"%s","caseId":"%s","stage":"%s","role":"%s","attempt":"%s","sequence":%s,%s}\n' \
    "$HENI_RUN_ID" "$HENI_CASE_ID" "$HENI_STAGE" "$HENI_ROLE" "$HENI_ATTEMPT" $sequence "$1" >> "$HENI_EVIDENCE_FILE"
  sequence=$((sequence + 1))
}
[ $mode = silent ] && exit 1
[ $mode = huge ] && { dd if=/dev/null of="$HENI_EVIDENCE_FILE" bs=1048576 seek=257; exit 1; }
version=1; [ $mode = upgraded ] && version=2
say '"kind":"begin","producerVersion":"'$version'","discoveredIds":null,"selectedIds":["g/t"]'
say '"kind":"started","testId":"g/t"'
[ $mode = lies-and-dies ] && say '"kind":"passed","testId":"unknown"'
case $mode in killed | lies-and-dies) kill -9 $$ ;; esac
failed=1; outcome=failed
case $mode:$HENI_STAGE in original:* | harmless:* | heals:replay) failed=0; outcome=passed ;; esac
say '"kind":"'$outcome'","testId":"g/t"'
token=seed; [ $mode:$HENI_STAGE = drifts:replay ] && token=other
[ $HENI_STAGE = replay ] && [ "$HENI_REPLAY_TOKEN $HENI_REPLAY_GENERATOR" != "seed g" ] && exit 9
[ $failed = 1 ] && [ $mode != unrecorded ] &&
  say '"kind":"replay","replay":{"token":"'$token'","generator":"g","failures":["g/t"]},"counterexample":["42"]'
say '"kind":"complete","counts":{"discovered":null,"selected":1,"executed":1,"passed":'$((1 - failed))',"failed":'$failed',"skipped":0,"setupErrors":0}'
exit $failed`;

scenario("a real producer is caught only with whole evidence and a faithful replay", async (project) => {
  const expected = {
    fails: "caught",
    harmless: "survived",
    silent: "infrastructure-error",
    huge: "infrastructure-error",
    upgraded: "infrastructure-error",
    killed: "wrong-failure",
    "lies-and-dies": "infrastructure-error",
    heals: "wrong-failure",
    drifts: "wrong-failure",
    unrecorded: "wrong-failure",
  };
  const expect = { kind: "named-tests", failures: ["g/t"], replayRequired: true };
  const cases = Object.keys(expected).map((mode) =>
    aCase(mode, [swap("mode", "original", mode)], expect, { adapter: "heni-v1" })
  );
  cases.push({ ...cases[0], id: "misspelt", expect: { ...expect, failures: ["g/u"] } });
  const run = await runHere(project.write({ mode: "original" }).manifest({ commands: { test: sh(PRODUCER) }, cases }));
  assertVerdicts(run, { ...expected, misspelt: "uncovered" });
  assert.deepEqual(run.results[0].replay, { token: "seed", generator: "g", counterexample: ["42"] });
  assert.deepEqual(run.results[0].stages.map(({ stage }) => stage), ["test", "test", "replay"]);
  assert.match(run.reasons.huge, /256 MiB/);
  assert.match(run.reasons.misspelt, /nearest ID is g\/t/);
});
