// The guards hold with few outside programs, and fail closed.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { findProgram } from "../../src/process/find_program.ts";
import { LINUX, shellProject } from "../barrier/support.ts";
import { breakState, CHECK_STATE, eventLog, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, digest, finished, isRunning, scenario, until } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

/** A `PATH` with only these programs, each as itself or as BusyBox's. */
function pathOf(project, names, busybox = []) {
  const directory = Deno.makeTempDirSync({ dir: project.scratch });
  const link = (name, program) =>
    fs.symlinkSync(findProgram(program, PATH.split(delimiter), "/"), join(directory, name));
  names.forEach((name) => link(name, name));
  busybox.forEach((name) => link(name, "busybox"));
  return { PATH: directory };
}

scenario("the memory limit holds on a machine that has no ps, also behind the barrier", async (project) => {
  const script =
    `const size = Deno.readTextFileSync("state") === "sound" ? 1 : 2 ** 29, held = new Uint8Array(size).fill(1);
    if (size > 1) setTimeout(() => console.log("STATE BROKEN", held[0]) ?? Deno.exit(1), 5000);`;
  const test = { executable: "deno", arguments: ["eval", script], memoryLimitMb: 250 };
  project.write({ state: "sound" })
    .manifest({ commands: { test }, cases: [breakState("a"), breakState("b", { confined: true })] });
  const run = await project.run([], pathOf(project, []));
  assertVerdicts(run, { a: "wrong-failure", b: "wrong-failure" });
  assert.match(run.reasons.a, /memory limit of 250 MB/);
});

scenario("a run that can no longer measure memory trusts nothing", async (project) => {
  const engines = eventLog(project);
  const test = sh(`grep -q sound state && exit; ${engines.note("$PPID")}; sleep 5; ${CHECK_STATE}`);
  project.write({ state: "sound" }).manifest({ commands: { test }, cases: [breakState("a")] });
  const child = project.spawn(["run", "--json", "--output", join(project.scratch, "out")]);
  await until(() => engines.lines().length > 0, "the candidate runs");
  const { stdout } = await new Deno.Command("pgrep", { args: ["-P", engines.lines()[0], "-f", "watchdog"] }).output();
  Deno.kill(Number(new TextDecoder().decode(stdout)), "SIGKILL");
  const run = digest((await finished(child)).stdout);
  assertVerdicts(run, { a: "infrastructure-error" });
  assert.match(run.reasons.a, /memory limit cannot be kept/);
}, ["pgrep"]);

scenario("with BusyBox's tools, what one case writes into a package does not reach the next", async (project) => {
  const build = sh(
    "grep -q sound state || { cp -p state ../old; cat state > node_modules/dep/lib/state; touch -r ../old node_modules/dep/lib/state; }",
  );
  const test = sh(CHECK_STATE.replace("state", "node_modules/dep/lib/state"));
  const harmless = (id) => breakState(id, { build: "build", edits: [swap("other", "1", "2")] });
  project.write({ state: "sound", other: "1", "node_modules/dep/lib/state": "sound" }).manifest({
    commands: { build, test },
    cases: [breakState("a", { build: "build" }), harmless("b"), breakState("c", { build: "build" }), harmless("d")],
  });
  const tools = ["sh", "cp", "find", "grep", "cat", "touch", "setsid", "ps"];
  assertVerdicts(await project.run(["--jobs", "1"], pathOf(project, [], tools)), {
    a: "caught",
    b: "survived",
    c: "caught",
    d: "survived",
  });
}, ["busybox"]);

scenario("pytest keeps its warm host on a machine that has no ps, where a test starts a process", async (project) => {
  project.write({
    "code_under_test.py": "LIMIT = 3",
    "test_limit.py": `import os, subprocess, code_under_test
def test_limit():
    subprocess.run(["true"])
    open(${JSON.stringify(join(project.outside, "hosts"))}, "a").write("%d\\n" % os.getppid())
    assert code_under_test.LIMIT == 3`,
    "node_modules/dep/file": "",
  }).config(
    `{ test: h.pytest(), cases: [h.fault("a", { description: "", edits: [h.replace("code_under_test.py", "3", "4")],
    expect: h.failsTests("test_limit.py/test_limit") })] }`,
  );
  assertVerdicts(await project.run([], pathOf(project, ["pytest", "true"])), { a: "caught" });
  assert.equal(new Set(Deno.readTextFileSync(join(project.outside, "hosts")).trim().split("\n")).size, 1);
}, ["pytest"]);

const detach = (pids) =>
  `sleep 0.1; setsid env -i /bin/sh -c 'trap "" TERM; echo $$ >> "$0"; exec sleep 30' '${pids.path}' >/dev/null 2>&1 &
  sleep 0.2`;

scenario(
  "what a test detached ends with the run, though it has a session and an environment of its own",
  async (project) => {
    const pids = eventLog(project);
    project.write({ state: "sound" }).manifest({
      commands: { test: sh(`${detach(pids)}; ${CHECK_STATE}`) },
      cases: [breakState("a")],
    });
    assertVerdicts(await project.run(), { a: "caught" });
    assert.deepEqual(pids.lines().map((pid) => isRunning(Number(pid))), [false, false]);
  },
  LINUX,
);

scenario("in a sweep, what one role detached is gone before the next", async (project) => {
  const pids = eventLog(project);
  const script = `for pid in $(cat '${pids.path}'); do grep -qs 'State:.[^Z]' /proc/$pid/status && exit 1; done; ${
    detach(pids)
  }`;
  const { results } = await shellProject(project, `node code.js; ${script}`, 'writable: ["../outside"]').campaign([
    "sweep",
  ]);
  assert.deepEqual(results.map(({ verdict }) => verdict), ["survived"]);
  assert.ok(pids.lines().length > 1 && !pids.lines().some((pid) => isRunning(Number(pid))));
}, [...LINUX, "node"]);
