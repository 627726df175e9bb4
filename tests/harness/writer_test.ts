import assert from "node:assert/strict";
import { join } from "node:path";
import { assertVerdicts, fingerprint, finished, scenario } from "../support/project.ts";
import { nodeModules, PATH } from "../support/toolchains.ts";
import { readOwn } from "./docs.ts";

const HARNESS = `
import process from "node:process";
import { beginEvidence, currentAttempt, recordCrashProbe, testId } from "./heni.mts";

const mode: string = "original";
recordCrashProbe('a "b" é');
if (mode === "aborts") process.abort();

const [intended, other] = [testId("suite", "a/b~é"), testId("suite", "other")];
const plan = { producerVersion: "test/1", selectedIds: [intended, other], discoveredIds: [intended, other, "unselected"] };
const evidence = beginEvidence(plan);
if (mode === "begins-twice") beginEvidence(plan);
if (mode === "hook") evidence.setupError("no fixture", intended);
else evidence.outcome(intended, mode === "original" ? "passed" : mode === "skipped" || mode === "timed-out" ? mode : "failed");
evidence.outcome(other, "passed");
if (mode === "setup") evidence.setupError("no database");
if (mode === "replays") {
  const { token, generator } = currentAttempt()?.replay ?? { token: String(Math.random()), generator: String(Math.random()) };
  evidence.replay({ token, generator, failures: [intended], counterexample: ["3"] });
}
evidence.complete();
if (mode === "withdrawn") evidence.invalidate("changed my mind");
console.log(currentAttempt() ? "inside" : "outside");
process.exitCode = mode === "original" ? 0 : 1;
`;

const BROKEN = "infrastructure-error";
const MODES = {
  "fails": "caught",
  "replays": "caught",
  "aborts": "caught",
  "skipped": "uncovered",
  "timed-out": "timed-out",
  "hook": BROKEN,
  "setup": BROKEN,
  "withdrawn": BROKEN,
  "begins-twice": BROKEN,
};

const RUNTIMES = [
  { name: "Deno", program: Deno.execPath(), inside: ["--allow-env", "--allow-write"], needs: [] },
  { name: "Node", program: "node", inside: [], needs: ["node>=24"] },
  { name: "Bun", program: join(nodeModules(), ".bin", "bun"), inside: [], needs: ["npm:current"] },
];

for (const { name, program, inside, needs } of RUNTIMES) {
  scenario(
    `${name}: the writer and the probe speak heni-v1 in an attempt, and do nothing outside one`,
    async (project) => {
      const command = `h.command(...${JSON.stringify([program, [...inside, "main.mts"]])})`;
      const cases = Object.keys(MODES).map((mode) =>
        `h.fault("${mode}", {
        description: "${mode}",
        edits: [h.replace("main.mts", 'string = "original"', 'string = "${mode}"')],
        expect: ${
          mode === "aborts"
            ? `h.crashes({ signal: "SIGABRT", probe: 'a "b" é' })`
            : `h.failsTests("suite/a~1b~0é", { replay: ${mode === "replays"} })`
        },
      })`
      );
      project.write({ "heni.mts": readOwn("adapters/harness/mod.ts"), "main.mts": HARNESS })
        .config(`{ test: h.heniV1(${command}), cases: [${cases}] }`);
      const run = await project.run();
      assertVerdicts(run, MODES);
      assert.match(run.reasons.hook, /no fixture/);
      assert.match(run.reasons.setup, /no database/);
      assert.match(run.reasons.withdrawn, /changed my mind/);

      // Deno gets no permission here.
      const before = fingerprint(project.root);
      const options = { cwd: project.root, env: { PATH }, stdout: "piped", stderr: "piped" } as const;
      const outside = await finished(new Deno.Command(program, { args: ["main.mts"], ...options }).spawn());
      assert.deepEqual(outside, { code: 0, stdout: "outside\n", stderr: "" });
      assert.deepEqual(fingerprint(project.root), before);
    },
    needs,
  );
}
