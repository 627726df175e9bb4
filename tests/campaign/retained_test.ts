import assert from "node:assert/strict";
import * as fs from "node:fs";
import { aCase, breakState, CHECK_STATE, eventLog, prints, runHere, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, scenario } from "../support/project.ts";

const test = sh(CHECK_STATE.replace("state", "out/state"));
const remark = (id, more) => aCase(id, [swap("remark", "one", "two")], prints("STATE BROKEN"), more);

scenario("a retained build is incremental, and shows no case another's fault", async (project) => {
  const builds = eventLog(project);
  const built = { build: "make" };
  project.write({
    state: "sound",
    remark: "one",
    slow: "",
    Makefile: `all: out/state out/remark out/slow\nout/%: %\n\tmkdir -p out; cp $< $@; ${builds.note("$<")}\n`,
  }).manifest({
    commands: {
      make: { executable: "make", retain: ["out"] },
      test,
      bare: sh("[ ! -e out ] || { echo STATE BROKEN; exit 1; }"),
    },
    cases: [
      remark("r0", { test: "bare" }),
      breakState("a", built),
      remark("r1", built),
      breakState("b", built),
      remark("r2", { test: "bare" }),
      remark("r3", built),
    ],
  });
  for (const path of ["state", "remark", "slow"]) fs.utimesSync(project.path(path), 1e9, 1e9);
  const expected = { r0: "survived", a: "caught", r1: "survived", b: "caught", r2: "survived", r3: "survived" };
  assertVerdicts(await runHere(project, { jobs: 1 }), expected);
  assert.equal(builds.lines().filter((line) => line === "slow").length, 1);
  assertVerdicts(await runHere(project, { fresh: true }), expected);
}, ["make"]);

scenario("a build that does not prove what it saw is not trusted, and loses what it retained", async (project) => {
  const cold = eventLog(project);
  const build = sh(
    `[ -d out ] || ${cold.note("$HENI_CASE_ID")}; mkdir -p out; cp state out/state
    case $(cat state) in lazy) exit ;; messy) touch stray ;; killed) kill -9 $$ ;; esac
    echo $HENI_BUILD_INPUT_ID > out/seen`,
    { retain: ["out"], observe: "out/seen" },
  );
  const cases = ["first", "lazy", "second", "messy", "third", "killed", "fourth", "vetoed"].map((id) =>
    breakState(id, { build: "build" }, id)
  );
  project.write({ state: "sound" }).manifest({ commands: { build, test }, cases });
  const verifyBuild = ({ workspace }) => fs.readFileSync(`${workspace}/out/state`, "utf8") !== "vetoed";
  const run = await runHere(project, { jobs: 1, verifyBuild });
  assertVerdicts(run, {
    ...{ first: "caught", second: "caught", third: "caught", fourth: "caught", killed: "unexpected-build-failure" },
    ...{ lazy: "infrastructure-error", messy: "infrastructure-error", vetoed: "infrastructure-error" },
  });
  assert.match(run.reasons.messy, /changed stray/);
  assert.deepEqual(cold.lines(), ["first", "second", "third", "fourth"]);
});
