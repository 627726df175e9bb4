import assert from "node:assert/strict";
import { aCase, runHere, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, scenario } from "../support/project.ts";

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
