import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { readReport, recover } from "../../mod.ts";
import { breakState, CHECK_STATE, eventLog, sh } from "../support/campaigns.ts";
import { digest, finished, heni, isRunning, scenario, until } from "../support/project.ts";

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
