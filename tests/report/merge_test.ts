import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { merge, recover, sweep } from "../../mod.ts";
import { breakState, CHECK_STATE, runHere, sh } from "../support/campaigns.ts";
import { digest, scenario } from "../support/project.ts";

/** A result without what differs from one run to the next. */
const lasting = (result) =>
  JSON.parse(JSON.stringify(result, (key, value) => ["durationMs", "logs"].includes(key) ? undefined : value));
const shards = (count) => Array.from({ length: count }, (_, index) => ({ index: index + 1, count }));

function seed(project) {
  const cases = [0, 1, 2, 3, 4, 5, 6].map((n) =>
    breakState(`c${n}`, n > 4 ? { test: "red" } : {}, n === 1 ? "sound still" : "broken")
  );
  return project.write({ state: "sound" }).manifest({ commands: { test: sh(CHECK_STATE), red: sh("exit 4") }, cases });
}

scenario("three shards of declared faults merge into the unsharded run", async (project) => {
  const whole = await runHere(seed(project));
  // Shards that are written inside the project are no part of the next one's source.
  for (const { index } of shards(3)) await project.heni(["run", "--shard", `${index}/3`, "--output", `shard-${index}`]);
  const { code, stdout } = await project.heni([
    "merge",
    "shard-3",
    "shard-1",
    "shard-2",
    "--output",
    "merged",
    "--json",
  ]);
  assert.equal(code, 1);
  assert.deepEqual(lasting(digest(stdout).report.result), lasting(whole.report.result));
  assert.deepEqual((await recover(project.path("merged"))).result.results, digest(stdout).results);
});

scenario("three shards of generated faults merge into the unsharded sweep, and only that is gated", async (project) => {
  project.write({
    "limit.js": "export const fits = (n) => n < 3;\nexport const unused = (n) => n + 1;\n",
    "limit_test.js":
      'import assert from "node:assert/strict";\nimport { fits } from "./limit.js";\nDeno.test("fits", () => assert.ok(fits(1)));',
  }).manifest({ commands: { test: { executable: "deno" } }, defaults: { test: "test", adapter: "deno-test" } });
  const sweepTo = (name, shard) =>
    sweep(project.root, { output: join(project.scratch, name), shard, minScore: 90, jobs: 1 });
  const whole = await sweepTo("whole");
  for (const shard of shards(3)) assert.equal((await sweepTo(`s${shard.index}`, shard)).result.status, "passed");
  const merged = await merge(["s1", "s2", "s3"].map((name) => join(project.scratch, name)), {
    output: join(project.scratch, "merged"),
  });
  assert.deepEqual([merged.result.status, lasting(merged.result)], ["failed", lasting(whole.result)]);
  const files = (name) => JSON.parse(fs.readFileSync(join(project.scratch, name, "mutation.json"), "utf8")).files;
  assert.deepEqual(files("merged")["limit.js"].source, files("whole")["limit.js"].source);
});

scenario("a missing, repeated, interrupted, recovered or foreign shard is refused", async (project) => {
  const [one, two] = shards(2);
  const output = join(project.scratch, "merged");
  const first = (await runHere(seed(project), { shard: one })).output;
  const refuses = async (other, cause) =>
    await assert.rejects(merge([first, ...other ? [other] : []], { output }), cause);
  await refuses(undefined, /Shard 2\/2 is missing/);
  await refuses(first, /repeats shard 1\/2/);
  await refuses((await runHere(project)).output, /is not a shard/);
  await refuses((await runHere(project, { shard: two, cases: ["c0", "c1"] })).output, /another run/);
  const stopper = new AbortController();
  const stopped = await runHere(project, { shard: two, signal: stopper.signal, onProgress: () => stopper.abort() });
  await refuses(stopped.output, /was interrupted/);
  fs.writeFileSync(join(stopped.output, "report.json"), JSON.stringify(await recover(stopped.output)));
  await refuses(stopped.output, /was recovered/);
  await refuses((await runHere(project.write({ more: "" }), { shard: two })).output, /other source/);
  assert.ok(!fs.existsSync(output));
});
