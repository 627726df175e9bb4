import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "npm:fast-check@4.11.0";
import { Capture } from "../../src/process/capture.ts";
import { Secrets } from "../../src/process/secrets.ts";
import { breakState, CHECK_STATE, eventLog, runHere, sh } from "../support/campaigns.ts";
import { assertVerdicts, isRunning, scenario } from "../support/project.ts";

Deno.test("property: a witness is found across any chunk borders, and no cut leaves part of a secret", () => {
  const secrets = new Secrets();
  secrets.add("XXXXXXXX");
  const text = fc.array(fc.constantFrom("wit", "néss", ".".repeat(150), "XXXXXXXX "), { maxLength: 60, size: "max" })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 700 }), fc.nat(900), (whole, size, limit) => {
      const capture = new Capture(limit, secrets, ["witnéss"]);
      const bytes = new TextEncoder().encode(whole);
      for (let at = 0; at < bytes.length; at += size) capture.add(bytes.subarray(at, at + size));
      assert.equal(capture.witnessed.has("witnéss"), whole.includes("witnéss"));
      assert.ok(!capture.text().includes("X") && capture.bytes().length < limit + 50);
      if (bytes.length <= limit) assert.equal(capture.text(), whole.replaceAll("XXXXXXXX", "***"));
    }),
    { seed: 17, numRuns: 1000 },
  );
});

scenario("no descendant outlives its stage, even one that ignores TERM and holds the pipes", async (project) => {
  const pids = eventLog(project);
  const alone = `for pid in $(cat '${pids.path}'); do ps -o stat= -p $pid | grep -q '^ *[^Z ]' && exit 9; done`;
  const linger = `${alone}; (trap '' TERM; exec sleep 10) & ${pids.note("$!")}`;
  const commands = {
    test: sh(`${linger}; read nothing; ${CHECK_STATE}`),
    hang: sh(`grep -q sound state && exit; echo STATE BROKEN; ${linger}; wait`, { timeoutSeconds: 2 }),
  };
  project.write({ state: "sound" }).manifest({
    commands,
    cases: [breakState("exits"), breakState("hangs", { test: "hang" })],
  });
  assertVerdicts(await runHere(project, { jobs: 1 }), { exits: "caught", hangs: "timed-out" });
  assert.deepEqual(pids.lines().map((pid) => isRunning(Number(pid))), [false, false, false]);
});

scenario("a fault that allocates without end is stopped at the memory limit", async (project) => {
  const script =
    'for (const all = []; Deno.readTextFileSync("state") !== "sound";) { all.push(new Uint8Array(2 ** 22).fill(1)); await new Promise((wake) => setTimeout(wake, 5)); }';
  const test = { executable: "deno", arguments: ["eval", script], memoryLimitMb: 250, timeoutSeconds: 60 };
  const run = await runHere(
    project.write({ state: "sound" }).manifest({ commands: { test }, cases: [breakState("a")] }),
  );
  assertVerdicts(run, { a: "wrong-failure" });
  assert.match(run.reasons.a, /memory limit of 250 MB/);
}, ["ps"]);

scenario("secrets stay out of everything that Heni writes", async (project) => {
  const script =
    `echo "$0 $API_KEY $OUTER_PASSWORD postgres://me:s3cret-in-url@db/x"; grep -q sound state || { echo "$API_KEY"; exit 1; }`;
  const test = {
    executable: "sh",
    arguments: ["-c", script, "s3cret-argument"],
    sensitiveArguments: [2],
    environment: { API_KEY: "s3cret-declared", PLAIN: "s3cret-unused" },
  };
  project.write({ state: "sound" }).manifest({ commands: { test }, cases: [breakState("a")] });
  const run = await project.run([], { OUTER_PASSWORD: "s3cret-inherited" });
  assert.match(run.reasons.a, /\*\*\* \*\*\* \*\*\* postgres:\/\/me:\*\*\*@db/);
  const files = fs.readdirSync(run.output, { recursive: true }).map((path) => join(run.output, path)).filter((path) =>
    fs.statSync(path).isFile()
  );
  for (const text of [run.stdout, run.stderr, ...files.map((path) => fs.readFileSync(path, "utf8"))]) {
    assert.doesNotMatch(text, /s3cret/);
  }
});

scenario(
  "an attempt has its own variables and none of an outer Heni's, and a private, empty temporary directory",
  async (project) => {
    const test = sh(
      `[ -z "$HENI_REPLAY_TOKEN$HENI_RESOURCE_DB_URL$(ls -A "$TMPDIR")$(ls -A "$(dirname "$HENI_EVIDENCE_FILE")")" ] || exit 7
    [ "$HENI_CASE_ID $HENI_STAGE $HENI_SELECTOR" = "a test chosen" ] && ls -ld ../.. | grep -q '^drwx------' || exit 8
    [ "$PYTHONPATH" = "$PWD/lib" ] || exit 9
    touch "$TMPDIR/litter"; ${CHECK_STATE}`,
    );
    project.write({ state: "sound", "lib/a": "" }).manifest({
      commands: { test },
      cases: [breakState("a", { selector: "chosen" })],
    });
    const outer = {
      HENI_REPLAY_TOKEN: "x",
      HENI_RESOURCE_DB_URL: "y",
      HENI_CASE_ID: "outer",
      PYTHONPATH: project.path("lib"),
    };
    assertVerdicts(await project.run([], outer), { a: "caught" });
  },
);
