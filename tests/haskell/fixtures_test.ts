// Faults in each package's example, built by cabal for every case.
import assert from "node:assert/strict";
import { readOwn } from "../harness/docs.ts";
import { assertVerdicts, scenario } from "../support/project.ts";
import { coldBuilds, logs, NEEDS, vendor } from "./cabal.ts";

const FRAMEWORKS = ["tasty", "hspec"];
const TAMPER = '[ "$HENI_STAGE" = replay ] && export HENI_REPLAY_TOKEN="$HENI_REPLAY_TOKEN?"; ';

function table(framework: string) {
  const binary = (prelude = "") => `h.command("sh", ["-c", '${prelude}exec "$(cabal list-bin ${framework}-fixture)"'])`;
  const suite = `h.heniV1(h.command("cabal", ["test", "--offline", "${framework}-fixture"]))`;
  const refusesFive = 'h.failsTests("suite/refuses five")';
  const replays = 'h.failsTests("suite/property", { replay: true })';
  const aborts = 'h.crashes({ signal: "SIGABRT", probe: "store" })';
  const rows = [
    ["assertion", "size < 5", "size <= 5", refusesFive, suite, "caught"],
    ["other-test", "size < 5", "size < 5 || size == 7", refusesFive, suite, "wrong-failure"],
    ["skipped", "size < 5", "size < 0", 'h.failsTests("suite/accepts one")', suite, "uncovered"],
    ["replay", "max 0 . min 5", "max 0", replays, suite, "caught"],
    ["tampered", "max 0 . min 5", "max 0", replays, `h.heniV1(${binary(TAMPER)})`, "wrong-failure"],
    ["crash", "`mod` 5", "`mod` 6", aborts, binary(), "caught"],
  ];
  return rows.map(([name, old, text, expect, test, verdict]) => ({
    id: `${framework}-${name}`,
    verdict,
    config: `h.fault("${framework}-${name}", {
      description: "${name}",
      edits: [h.replace("vendor/heni-${framework}/test/fixture/Main.hs", "${old}", "${text}")],
      expect: ${expect},
      test: ${test},
    })`,
  }));
}

scenario("campaigns run through the examples of heni-tasty and heni-hspec", async (project) => {
  const env = vendor(project, "heni-tasty", "heni-hspec");
  const rows = FRAMEWORKS.flatMap(table);
  project.write({ "cabal.project": "packages: vendor/*/*.cabal\ntests: True\n" }).config(`{
    build: h.command("cabal", ["build", "--offline", "all"]),
    cases: [${rows.map((row) => row.config)}],
  }`);
  const run = await project.run(["--jobs", "1"], env);
  assertVerdicts(run, Object.fromEntries(rows.map((row) => [row.id, row.verdict])));
  assert.equal(coldBuilds(project), 1);

  for (const framework of FRAMEWORKS) {
    assert.match(run.reasons[`${framework}-other-test`], /suite\/refuses six~1seven/);
    const replayed = JSON.stringify(run.results.find((result) => result.caseId === `${framework}-replay`));
    assert.match(replayed, /QuickCheck\/2\.[\d.]+ maxSuccess=100 maxDiscardRatio=10 maxSize=100/);
    assert.match(replayed, /"counterexample":\["6"\]/);
  }
  const refusals = logs(run.output).filter((log) => log.includes("HENI_REPLAY_TOKEN is not a token"));
  assert.deepEqual(refusals.map((log) => log.includes("PENDING")).sort(), [false, true]);
  assert.ok(!logs(run.output).some((log) => /\.hs:\d+:\d+: warning/.test(log)), "the packages build without warnings");

  const documented = readOwn("docs/haskell.md").match(/^command\("sh".*\)/m)![0];
  assert.ok(rows.some((row) => row.config.includes(documented)), "the documented crash command is one that ran");
}, NEEDS);
