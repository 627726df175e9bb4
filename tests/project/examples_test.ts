import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { parse } from "npm:yaml@2.8.1";
import { assertVerdicts, CLI, finished, REPOSITORY, scenario } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

const EXAMPLES = join(REPOSITORY, "examples");

function copied(project, name) {
  fs.cpSync(join(EXAMPLES, name), project.root, {
    recursive: true,
    filter: (path) => !path.endsWith("/mutation-results"),
  });
  return project;
}

const execute = (program, args, cwd, env = {}) =>
  finished(new Deno.Command(program, { args, cwd, env: { PATH, ...env }, stdout: "piped", stderr: "piped" }).spawn());

scenario("example: first-campaign", async (project) => {
  assertVerdicts(await copied(project, "first-campaign").run(), {
    "limit-off-by-one": "caught",
    "newest-first": "caught",
    unchanged: "caught",
  });
  assert.equal((await project.heni(["check"])).code, 0);
});

scenario("example: plain-command", async (project) => {
  const { code, results } = await copied(project, "plain-command").run();
  assert.deepEqual([code, ...results.map(({ detection }) => detection)], [
    0,
    "generic-diagnostic",
    "expected-build-rejection",
    "control-passed",
  ]);
});

scenario("example: generated-code", async (project) => {
  const run = await copied(project, "generated-code").run();
  assertVerdicts(run, { "in-the-input": "caught", "in-the-output": "survived" });
  assert.match(run.reasons["in-the-output"], /the build overwrote the edit to prices\.sh/);
});

scenario("example: library", async (project) => {
  const script = join(EXAMPLES, "library/campaign.ts");
  const { code, stdout, stderr } = await execute(
    Deno.execPath(),
    ["run", "-A", script, join(project.scratch, "out")],
    REPOSITORY,
  );
  assert.deepEqual([code, stdout.trim().split("\n").sort()], [0, [
    "limit-above: caught",
    "limit-below: caught",
    "limit-other: caught",
  ]], stderr);
});

scenario("example: postgres", async (project) => {
  const run = await copied(project, "postgres").run(["--jobs", "2"], {
    DATABASE_URL: "postgres://127.0.0.1:1/not-this-one",
  });
  assertVerdicts(run, { "unique-dropped": "caught", "check-dropped": "caught" });
  const steps = run.report.result.resourceSteps.map(({ command }) => command);
  assert.deepEqual(["DB-setup", "DB-teardown"].map((name) => steps.filter((step) => step === name).length), [2, 2]);
}, ["psql"]);

scenario("example: the GitHub workflow passes actionlint", async (project) => {
  const { code, stdout } = await execute("actionlint", [join(EXAMPLES, "ci/github-actions.yml")], project.root);
  assert.equal(code, 0, stdout);
}, ["actionlint"]);

scenario("example: the scripts of the GitLab jobs run three shards and merge them", async (project) => {
  const jobs = parse(fs.readFileSync(join(EXAMPLES, "ci/gitlab-ci.yml"), "utf8"));
  execFileSync("git", ["init", "-q"], { cwd: copied(project, "plain-command").root });
  // The project has nothing to install, and Heni is already here.
  const heni = jobs[".heni"].before_script.at(-1).replace("deno", '"$DENO"').replace("/tmp/heni/cli.ts", '"$CLI"');
  const job = (name, env) =>
    execute(
      "bash",
      ["-ec", [heni, ...jobs[name].script.filter((line) => line !== "npm ci")].join("\n")],
      project.root,
      { DENO: Deno.execPath(), CLI, ...env },
    );
  for (const CI_NODE_INDEX of ["1", "2", "3"]) {
    assert.equal((await job("heni-shard", { CI_NODE_INDEX, CI_NODE_TOTAL: "3" })).code, 0);
  }
  assert.match((await job("heni-merge", {})).stdout, /Passed: 3 cases/);
  assert.match(fs.readFileSync(project.path(jobs["heni-merge"].artifacts.reports.junit), "utf8"), /tests="3"/);
}, ["bash", "git"]);
