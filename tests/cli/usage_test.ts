import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/launch/commands.ts";
import { statusLine } from "../../src/report/terminal/progress.ts";
import { aCase, breakState, CHECK_STATE, prints, sh, swap } from "../support/campaigns.ts";
import { assertRefused, assertVerdicts, digest, heni, scenario } from "../support/project.ts";

const seed = (project, cases = [breakState("a")], test = sh(CHECK_STATE)) =>
  project.write({ state: "sound\nremark\n" }).manifest({ commands: { test }, cases });

scenario("every command explains itself", async (project) => {
  const overview = await project.heni(["--help"]);
  for (const name of Object.keys(COMMANDS)) {
    assert.match(overview.stdout, new RegExp(`^  ${name} `, "m"));
    assert.match((await project.heni([name, "--help"])).stdout, new RegExp(`Usage: heni ${name}[^]*--json`));
  }
});

scenario("a bad command line is refused by name, and nothing is written", async (project) => {
  seed(project, [breakState("alpha", { tags: ["x"] })]);
  const rows = [
    [["walk"], 'no command "walk"'],
    [["run", "--fast"], "--fast"],
    [["run", "--jobs"], "--jobs needs a value"],
    [["run", "--jobs", "0"], "from 1 to 256"],
    [["run", "--shard", "4/3"], "no shard 4/3"],
    [["run", "--case", "alpah"], 'Did you mean "alpha"'],
    [["run", "--tag", "y"], "nothing is selected"],
    [["run", "--output", "state"], "exists already"],
    [["run", "heni.json", "more"], '"more"'],
    [["run", "alpha"], "give --case alpha"],
    [["run", "--jobs", "50%"], "must be a whole number"],
    [["sweep", "--min-score", "0.8"], "is a percentage. Give 80, or 0.8%"],
    [["merge"], "needs a DIRECTORY"],
    [["report"], "There is no mutation-results here"],
    [["report", "."], "no report.json"],
    [["tests"], "names no tests"],
  ];
  for (const [args, cause] of rows) assertRefused(await project.heni(args), cause);
  assertRefused(await seed(project, undefined, { executable: "no-such-program" }).heni(["run"]), "no-such-program");
  assert.deepEqual(fs.readdirSync(project.root).sort(), ["heni.json", "state"]);
});

scenario("a case that is not caught shows its diff, both outcomes, its log and what to do", async (project) => {
  const description = "::error::\x1b[31mA remark matters";
  seed(project, [
    breakState("good"),
    aCase("weak", [swap("state", "remark", "other")], prints("STATE BROKEN"), { description }),
  ]);
  const { code, stdout, stderr } = await project.heni(["run"]);
  assert.equal(code, 1);
  assert.match(stderr, /^\d\/2 survived +weak$/m);
  assert.match(
    stdout,
    /survived {2}weak[^]*-remark\n +\+other\n +Expected .*STATE BROKEN.*\n +Happened .*\n +Log +\S+\n +Next +Add/,
  );
  assert.ok(fs.existsSync(project.path(/Log +(\S+)/.exec(stdout)[1])));
  assert.ok(!stdout.includes("\x1b") && !/^\s*::/m.test(stdout));

  const [directory] = fs.readdirSync(project.path("mutation-results"));
  fs.renameSync(project.path(join("mutation-results", directory)), join(project.scratch, "moved"));
  const stored = await project.heni(["report", "../moved", "--json"]);
  assert.deepEqual([stored.code, digest(stored.stdout).verdicts], [0, { good: "caught", weak: "survived" }]);
  assert.ok((await project.heni(["report", "../moved", "--color", "always"])).stdout.includes("\x1b[31msurvived"));
  assert.deepEqual(JSON.parse((await project.heni(["list", "--json"])).stdout).cases.map(({ id }) => id), [
    "good",
    "weak",
  ]);
});

scenario(
  "report takes the latest run, or the page that a run names, and never an older run in silence",
  async (project) => {
    seed(project, [breakState("a"), breakState("b")]);
    await project.heni(["run", "--case", "a"]);
    const page = /Report: (.*)/.exec((await project.heni(["run", "--case", "b"])).stdout)[1];
    for (const operands of [[], ["mutation-results"], [page]]) {
      assertVerdicts(digest((await project.heni(["report", ...operands, "--json"])).stdout), { b: "caught" });
    }
    assertRefused(await project.heni(["report", "--format", "xml"]), 'There is no format "xml"');
    fs.rmSync(project.path(join(page, "../report.json")));
    assertRefused(await project.heni(["report"]), "The run did not finish");
  },
);

scenario("under GitHub Actions a run annotates the edited line and writes a job summary", async (project) => {
  const summary = join(project.scratch, "summary.md");
  seed(project, [aCase("weak", [swap("state", "remark", "other")], prints("STATE BROKEN"))]);
  const { stderr } = await project.run([], { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary });
  assert.match(stderr, /^::error file=state,line=2/m);
  assert.match(fs.readFileSync(summary, "utf8"), /weak/);
});

scenario("a terminal gets one line that is redrawn, with an estimate", async (project) => {
  const state = { total: 10, done: 2, caught: 1, casesMs: 30_000, activity: "a, b" };
  assert.equal(statusLine(state, 100), "[####................] 2/10, 1 caught  about 2 min 0 s left  a, b");
  seed(project, ["a", "b", "c"].map((id) => breakState(id)), sh(`sleep 0.3; ${CHECK_STATE}`));
  const args = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...heni("run", "--jobs", "1")];
  const { stdout } = await new Deno.Command("python3", { args, cwd: project.root, env: { TERM: "xterm" } }).output();
  assert.match(new TextDecoder().decode(stdout), /\r.\[K\[#+\.+\] 1\/3, 1 caught {2}about .* left/);
}, ["python3"]);
