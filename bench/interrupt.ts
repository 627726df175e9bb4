// Stops runs at random moments with random signals, and checks what each leaves. Arguments: [RUNS] [SEED]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "npm:fast-check@4.11.0";
import * as h from "../mod.ts";
import { digest, fingerprint, until } from "../tests/support/project.ts";
import { PATH } from "../tests/support/toolchains.ts";
import { heni, measure, scratchSpace } from "./measure.ts";

const [runs = 200, seed = 1] = Deno.args.map(Number);
const scratch = scratchSpace();
const cwd = scratch.fresh();
/** Every process that the runs start has this in its command line, or a path in their temporary directory. */
const MARK = `600.${Deno.pid}`;

fs.mkdirSync(cwd);
fs.writeFileSync(join(cwd, "limit.js"), "exports.limit = 3; // remark\n");
fs.writeFileSync(
  join(cwd, "limit.test.js"),
  'require("node:test")("holds", () => require("node:assert").equal(require("./limit.js").limit, 3));',
);
const sh = (script: string) => h.command("sh", ["-c", script]);
// It prints the witness on its way to passing, and exits with 1 when it is told to stop: a careless judge would say caught.
const treacherous = sh(
  `trap 'exit 1' TERM INT HUP; sleep ${MARK} & grep -q 'other' limit.js && echo WRONG; sleep 0.05; grep -q '= 3' limit.js || { echo WRONG; exit 1; }`,
);
const server = h.resource("SERVER", {
  scope: "worker",
  capacity: 2,
  epoch: "1",
  setup: sh(`sleep ${MARK} &`),
  reset: sh(":"),
  teardown: sh(":"),
});
const cases = Array.from({ length: 16 }, (_, n) =>
  h.fault(`${n % 2 ? "survived" : "caught"}-${n}`, {
    description: "",
    edits: [n % 2 ? h.replace("limit.js", "remark", "other") : h.replace("limit.js", "= 3", "= 4")],
    ...n % 4 < 2
      ? { test: treacherous, resources: [server], expect: h.diagnostic({ exitCode: 1, outputContains: "WRONG" }) }
      : { test: h.nodeTest(), expect: h.failsTests("limit.test.js/holds") },
  }));
fs.writeFileSync(join(cwd, "heni.json"), JSON.stringify(await h.compile({ cases })));

const before = fingerprint(cwd);
const { seconds } = await measure(heni("run", "--jobs", "2", "--output", scratch.fresh()), cwd, 1);
const plans = fc.sample(
  fc.record({
    signal: fc.constantFrom<Deno.Signal>("SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"),
    wholeGroup: fc.boolean(),
    permille: fc.noBias(fc.integer({ min: 0, max: 1000 })),
  }),
  { seed, numRuns: runs },
);
const endings = new Map<string, number>();

for (const plan of plans) {
  const [output, TMPDIR] = [scratch.fresh(), scratch.fresh()];
  fs.mkdirSync(TMPDIR);
  const [program, ...args] = heni("run", "--jobs", "2", "--output", output);
  const child = new Deno.Command(program, {
    args,
    cwd,
    env: { TMPDIR, PATH },
    detached: true,
    stdout: "null",
    stderr: "null",
  }).spawn();
  const ended = await Promise.race([child.status, sleep(seconds * plan.permille)]);
  // The run may end at this very moment.
  if (!ended) await Promise.try(() => Deno.kill(plan.wholeGroup ? -child.pid : child.pid, plan.signal)).catch(() => {});
  await child.status;

  const what = JSON.stringify(plan);
  const strays = () =>
    execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).split("\n").filter((line) =>
      line.includes(MARK) || line.includes(`${TMPDIR}/`)
    );
  await until(
    () => strays().length + fs.readdirSync(TMPDIR).length === 0,
    `nothing is left of ${what}`,
    plan.signal === "SIGKILL" ? 10 : 0.5,
  );
  assert.deepEqual(fingerprint(cwd), before, what);

  const hasReport = fs.existsSync(join(output, "report.json"));
  const hasJournal = fs.existsSync(join(output, "journal.jsonl")) &&
    fs.readFileSync(join(output, "journal.jsonl")).includes(10);
  assert.ok(hasReport || !fs.existsSync(output) || plan.signal === "SIGKILL", `no report after ${what}`);
  const reports = [...hasReport ? [await h.readReport(output)] : [], ...hasJournal ? [await h.recover(output)] : []];
  for (const { results } of reports.map((report) => digest(JSON.stringify(report)))) {
    assert.deepEqual(results.map(({ caseId }) => caseId), cases.map(({ id }) => id), what);
    for (const { caseId, verdict, reason } of results) {
      assert.ok(verdict === "not-run" || caseId.startsWith(verdict), `${what}: ${caseId} is ${verdict}: ${reason}`);
    }
  }
  const ending = hasReport
    ? reports[0].result.status.replace("failed", "finished first")
    : hasJournal
    ? "recovered"
    : "stopped before any case";
  endings.set(ending, (endings.get(ending) ?? 0) + 1);
}
console.log(
  `\n${runs} runs (${
    [...endings].map(([name, count]) => `${count} ${name}`).join(", ")
  }): no case lost or doubled, no wrong verdict, nothing left, no change to the checkout.`,
);
