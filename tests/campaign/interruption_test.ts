import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { readReport, recover } from "../../mod.ts";
import { breakState, CHECK_STATE, eventLog, sh } from "../support/campaigns.ts";
import { digest, finished, heni, isRunning, scenario, until } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

const SO_FAR = { a: "caught", b: "not-run", c: "not-run" };
const read = async (report) => digest(JSON.stringify(await report));

/** Starts three cases, and waits until the second hangs. */
async function startHanging(project) {
  const pids = eventLog(project);
  const [output, TMPDIR] = ["out", "tmp"].map((name) => join(project.scratch, name));
  fs.mkdirSync(TMPDIR);
  const test = sh(`grep -q hang state && { ${pids.note("$$ $PPID")}; exec sleep 60; }; ${CHECK_STATE}`);
  project.write({ state: "sound" }).manifest({
    commands: { test },
    cases: [breakState("a"), breakState("b", {}, "hang"), breakState("c")],
  });
  const child = project.spawn(["run", "--jobs", "1", "--output", output], { TMPDIR });
  await until(() => pids.lines().length > 0, "the second case runs");
  const [command, engine] = pids.lines()[0].split(" ").map(Number);
  const isTidy = () => !isRunning(command) && fs.readdirSync(TMPDIR).length === 0;
  return { child, output, TMPDIR, engine, isTidy };
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  scenario(`${signal} ends the commands, leaves nothing, and accounts for every case`, async (project) => {
    const { child, output, isTidy } = await startHanging(project);
    child.kill(signal);
    const { code } = await finished(child);
    const { status, verdicts } = await read(readReport(output));
    assert.deepEqual([code, status, verdicts, isTidy()], [130, "interrupted", SO_FAR, true]);
  });
}

for (const victim of ["launcher", "engine"]) {
  scenario(`kill -9 of the ${victim} leaves nothing but a journal that recovers`, async (project) => {
    const { child, output, engine, isTidy } = await startHanging(project);
    Deno.kill(victim === "engine" ? engine : child.pid, "SIGKILL");
    await finished(child);
    await until(isTidy, "the command and the workspaces are gone");
    await assert.rejects(readReport(output), /--recover/);
    const recovered = digest((await project.heni(["report", output, "--recover", "--json"])).stdout);
    assert.deepEqual([recovered.status, recovered.verdicts], ["untrustworthy", SO_FAR]);
  });
}

scenario("a run clears what a dead one left in the temporary directory, and spares a live one", async (project) => {
  const { child, TMPDIR } = await startHanging(project);
  const [live] = fs.readdirSync(TMPDIR);
  fs.mkdirSync(join(TMPDIR, "heni-0000dead/w1"), { recursive: true });
  fs.writeFileSync(join(TMPDIR, "heni-0000dead/heni.lock"), "");
  await project.run(["--case", "a"], { TMPDIR });
  assert.deepEqual(fs.readdirSync(TMPDIR), [live]);
  child.kill("SIGINT");
  await finished(child);
});

scenario("a closed stdout and stderr do not cost the run its report", async (project) => {
  const output = join(project.scratch, "out");
  project.write({ state: "sound" }).manifest({ commands: { test: sh(CHECK_STATE) }, cases: [breakState("a")] });
  const child = project.spawn(["run", "--output", output]);
  await Promise.all([child.stdout.cancel(), child.stderr.cancel()]);
  assert.deepEqual([(await child.status).code, (await readReport(output)).result.status], [0, "passed"]);
});

scenario(
  "when the journal cannot grow, the run stops and is untrustworthy, with every case reported",
  async (project) => {
    const output = join(project.scratch, "out");
    const cases = Array.from({ length: 200 }, (_, index) => breakState(`c${index}`));
    project.write({ state: "sound" }).manifest({
      commands: { test: sh(CHECK_STATE) },
      cases,
      sourcePolicy: { includes: ["state"] },
    });
    await project.heni(["check"]);
    // A limit on the size of files fails a write as a full disk does.
    const args = [
      "-c",
      `trap '' XFSZ; ulimit -f 100; exec "$@"`,
      "sh",
      ...heni("run", "--json", "--output", output),
    ];
    const { code, stdout } = await finished(
      new Deno.Command("sh", { args, cwd: project.root, stdout: "piped", stderr: "piped" }).spawn(),
    );
    const { status, results, report } = digest(stdout);
    assert.deepEqual([code, status, results.length, results.at(-1).verdict], [2, "untrustworthy", 200, "not-run"]);
    assert.match(report.result.failures[0].message, /journal could not be written/);
    const caught = (each) => each.filter(({ verdict }) => verdict === "caught").length;
    assert.equal(caught((await recover(output)).result.results), caught(results));
  },
);

const FUNCTIONS = Array.from(
  { length: 2500 },
  (_, index) => `exports.f${index} = (a) => a > ${index} ? a - 1 : a + 1;`,
);

/** Each makes a project, and gives the command and the moment at which it is deep in that phase. */
const PHASES = {
  "records faults that no test reaches": (project, output) => {
    project.write({ "code.js": FUNCTIONS.join("\n") }).config('{ test: h.command("true") }');
    const journal = join(output, "journal.jsonl");
    return [["sweep"], () => fs.existsSync(journal) && fs.readFileSync(journal, "utf8").includes('"uncovered"')];
  },
  "waits for pipes that a detached process holds": (project) => {
    const started = eventLog(project);
    const test = sh(`trap '' TERM; perl -MPOSIX -e 'setsid; sleep 60' & ${started.note("now")}; sleep 60`);
    project.write({ state: "sound" }).manifest({ commands: { test }, cases: [breakState("a")] });
    return [["run"], () => started.lines().length > 0];
  },
  "copies the installed packages": (project) => {
    const started = eventLog(project);
    project.write({
      "state": "sound",
      "node_modules/dep/file": "",
      "bin/cp": `#!/bin/sh\n${started.note("now")}; sleep 60`,
    })
      .manifest({ commands: { test: sh(": > node_modules/dep/file") }, cases: [breakState("a")] });
    return [["run"], () => started.lines().length > 0];
  },
};

for (const [phase, prepare] of Object.entries(PHASES)) {
  scenario(`Ctrl-C is heard while Heni ${phase}`, async (project) => {
    const [output, TMPDIR] = [join(project.scratch, "out"), Deno.makeTempDirSync({ dir: project.scratch })];
    const [args, isThere] = prepare(project, output);
    const child = project.spawn([...args, "--output", output], { TMPDIR, PATH: `${project.path("bin")}:${PATH}` });
    const outcome = finished(child);
    await until(isThere, `Heni ${phase}`);
    child.kill("SIGINT");
    const { code, stderr } = await outcome;
    const { status, results } = await read(readReport(output));
    assert.deepEqual([code, status, stderr.includes("Stopping.")], [130, "interrupted", true]);
    assert.ok(results.filter(({ verdict }) => verdict === "not-run").length > results.length / 2);
    await until(() => fs.readdirSync(TMPDIR).length === 0, "the workspaces are gone");
  }, phase.includes("pipes") ? ["perl"] : []);
}
