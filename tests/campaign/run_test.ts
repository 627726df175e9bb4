import assert from "node:assert/strict";
import { join } from "node:path";
import * as heni from "../../mod.ts";
import { aCase, breakState, CHECK_STATE, eventLog, prints, runHere, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, digest, scenario } from "../support/project.ts";

scenario(
  "each verdict of a plain command, the same by default and fresh, with the score and tallies",
  async (project) => {
    const commands = {
      build: sh("! grep -q unbuildable state || { echo NO BUILD; exit 3; }"),
      test: sh(
        `echo always; grep -q abort state && kill -ABRT $$; [ ! -e extra ] || { echo EXTRA; exit 1; }; ${CHECK_STATE}`,
      ),
      red: sh("exit 1"),
      missing: { executable: "./missing" },
      linked: { executable: "./linked" },
    };
    const rejection = { expect: { kind: "build-rejection", exitCode: 3, outputContains: "NO BUILD" }, test: null };
    const rows = [
      [breakState("replaced"), "caught"],
      [aCase("created", [{ kind: "create", path: "extra", content: "" }], prints("EXTRA")), "caught"],
      [breakState("harmless", {}, "sound enough"), "survived"],
      [breakState("other-code", { expect: prints("STATE BROKEN", 2) }), "wrong-failure"],
      [breakState("always-printed", { expect: prints("always") }), "wrong-failure"],
      [breakState("signalled", {}, "abort"), "wrong-failure"],
      [breakState("unbuilt", {}, "unbuildable"), "unexpected-build-failure"],
      [breakState("rejected", rejection, "unbuildable"), "caught"],
      [breakState("accepted", rejection), "survived"],
      [aCase("stale", [swap("state", "gone", "")], prints("x")), "invalid-mutation"],
      [breakState("red-1", { test: "red" }), "not-run"],
      [breakState("red-2", { test: "red" }), "not-run"],
      [breakState("missing", { test: "missing" }), "infrastructure-error"],
      [breakState("linked", { test: "linked" }), "infrastructure-error"],
      [aCase("control", [], { kind: "control" }), "caught"],
    ];
    project.write({ state: "sound", program: "#!/bin/sh\n" }).link("linked", "program")
      .manifest({ commands, cases: rows.map(([each]) => ({ build: "build", ...each })) });
    for (const fresh of [false, true]) {
      const run = await runHere(project, { fresh });
      assertVerdicts(run, Object.fromEntries(rows.map(([{ id }, verdict]) => [id, verdict])));
      const { score, tallies, failures, status } = run.report.result;
      assert.deepEqual([status, score.value, score.incomplete], ["untrustworthy", 2 / 3, true]);
      assert.deepEqual([tallies.buildRejections, tallies.controls], [{ caught: 1, total: 2 }, { caught: 1, total: 1 }]);
      assert.deepEqual(failures.map(({ kind, caseIds }) => [kind, caseIds]), [["baseline", ["red-1", "red-2"]]]);
    }
  },
);

scenario("cases share a baseline and a workspace, and with fresh they share nothing", async (project) => {
  const events = eventLog(project);
  const cases = ["a", "b", "c"].map((id) => breakState(id, { tags: id === "b" ? [] : ["x"] }));
  project.write({ state: "sound" }).manifest({
    commands: { test: sh(`${events.note("$HENI_ROLE $PWD")}; ${CHECK_STATE}`) },
    cases,
  });
  assertVerdicts(await runHere(project, { jobs: 1, cases: ["c", "b", "a"], tags: ["x"] }), {
    a: "caught",
    c: "caught",
  });
  assert.deepEqual([events.lines().length, new Set(events.lines()).size], [3, 2]);
  await runHere(project, { jobs: 1, fresh: true });
  assert.equal(new Set(events.lines().slice(3)).size, 6);
});

scenario("editing the checkout during a run changes no verdict", async (project) => {
  const test = sh(
    `echo ruined > '${project.path("state")}'; echo 'exit 5' > '${
      project.path("check.sh")
    }'; sh check.sh; code=$?; rm check.sh; exit $code`,
  );
  project.write({ state: "sound", "check.sh": CHECK_STATE }).manifest({
    commands: { test },
    cases: [breakState("a"), breakState("b")],
  });
  assertVerdicts(await runHere(project), { a: "caught", b: "caught" });
});

scenario("tests that collide with their own copies run one at a time, and the report says why", async (project) => {
  const lock = join(project.scratch, "port");
  const test = sh(`mkdir '${lock}' || { echo STATE BROKEN; exit 1; }; sleep 0.4; rmdir '${lock}'; ${CHECK_STATE}`);
  const cases = [breakState("a", {}, "sound 1"), breakState("b", {}, "sound 2"), breakState("c")];
  const run = await runHere(project.write({ state: "sound" }).manifest({ commands: { test }, cases }), { jobs: 2 });
  assertVerdicts(run, { a: "survived", b: "survived", c: "caught" });
  assert.match(run.report.result.notices.join(), /one at a time/);
});

scenario("a timeout beside a busy worker is tried again alone before it is believed", async (project) => {
  const [busy, tried] = ["busy", "tried"].map((name) => join(project.scratch, name));
  const test = sh(
    `case $(cat state) in
      busy) touch '${busy}'; sleep 0.5 ;;
      slow) mkdir '${tried}' && until [ -e '${busy}' ] && sleep 60; do sleep 0.05; done ;;
    esac; ${CHECK_STATE}`,
    { timeoutSeconds: 3 },
  );
  project.write({ state: "sound" }).manifest({
    commands: { test },
    cases: [breakState("slow", {}, "slow"), breakState("busy", {}, "busy")],
  });
  assertVerdicts(await runHere(project, { jobs: 2 }), { slow: "caught", busy: "caught" });
});

const FLAKY_TEST = (counter) =>
  `import assert from "node:assert/strict";
  Deno.test("steady", () => assert.equal(Deno.readTextFileSync("state"), "sound"));
  Deno.test("moody", () => {
    Deno.writeTextFileSync(${JSON.stringify(counter)}, "x", { append: true });
    assert.notEqual(Deno.statSync(${JSON.stringify(counter)}).size, 4);
  });`;

scenario("confirm turns a flaky test into an error that names it", async (project) => {
  const expect = { kind: "named-tests", failures: ["a_test.js/steady"] };
  project.write({ state: "sound", "a_test.js": FLAKY_TEST(join(project.scratch, "count")) }).manifest({
    commands: { test: { executable: "deno", arguments: ["-A"] } },
    cases: [breakState("a", { adapter: "deno-test", expect })],
  });
  const run = await runHere(project, { confirm: 2 });
  assertVerdicts(run, { a: "infrastructure-error" });
  assert.match(run.reasons.a, /Flaky: a_test\.js\/moody/);
  assertVerdicts(await runHere(project, { confirm: 1 }), { a: "caught" });
});

scenario("a selector takes the tests whose IDs hold it, and a misspelt ID is offered the nearest", async (project) => {
  const named = (id) => ({ adapter: "deno-test", expect: { kind: "named-tests", failures: [id] } });
  const check = '() => assert.equal(Deno.readTextFileSync("state"), "sound")';
  project.write({
    state: "sound",
    "a_test.js": `import assert from "node:assert/strict";\nDeno.test("one", ${check});\nDeno.test("two", ${check});`,
  })
    .manifest({
      commands: { test: { executable: "deno", arguments: ["-A"] } },
      cases: [
        breakState("selected", { ...named("a_test.js/one"), selector: "/on" }),
        breakState("filtered", { ...named("a_test.js/one"), selector: "/tw" }),
        breakState("misspelt", { ...named("b_test.js/two"), select: "expected" }),
      ],
    });
  const run = await runHere(project);
  assertVerdicts(run, { selected: "caught", filtered: "uncovered", misspelt: "uncovered" });
  assert.match(run.reasons.misspelt, /nearest ID is a_test\.js\/two/);
});

scenario("a replay builder gives replay to a framework that Heni does not know", async (project) => {
  const script = `seed=\${SEED:-$$}; failure=; grep -q sound state || failure="<failure message='seed $seed'/>"
    echo "<testsuite><testcase classname='p' name='holds'>$failure</testcase></testsuite>" > out.xml; [ -z "$failure" ]`;
  const config = heni.defineConfig({
    test: heni.junit(heni.command("sh", ["-c", script]), { reports: "out.xml" }),
    cases: [
      heni.fault("a", {
        description: "",
        edits: [heni.replace("state", "sound", "x")],
        expect: heni.failsTests("p/holds", { replay: true }),
      }),
    ],
  });
  project.write({ state: "sound" });
  const runWith = async (variable) => {
    const replayBuilder = ({ failures: [{ message }] }) => {
      const [token] = /\d+/.exec(message);
      return { token, generator: "shell", environment: { [variable]: token } };
    };
    return digest(JSON.stringify(await heni.run(config, { directory: project.root, replayBuilder })));
  };
  assertVerdicts(await runWith("SEED"), { a: "caught" });
  assertVerdicts(await runWith("IGNORED"), { a: "wrong-failure" });
});
