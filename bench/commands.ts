// Times every command, and its twin in mod.ts, on small and large synthetic projects.
// Arguments: any of start, cases, tree, scaling. With none, all of them run.
import * as fs from "node:fs";
import { join } from "node:path";
import { figure, header, heni, measure, medianSeconds, row, scratchSpace } from "./measure.ts";
import { CHECK, nodeProject, shellProject } from "./synthetic.ts";

const scratch = scratchSpace();
const output = () => ["--jobs", "2", "--output", scratch.fresh()];
const shell = (script: string) => ["sh", "-c", script];

/** A script that imports mod.ts as `h` and awaits `call`; `out` is a new directory. */
function library(call: string): string[] {
  const script = `import * as h from ${JSON.stringify(import.meta.resolve("../mod.ts"))}; const out = ${
    JSON.stringify(scratch.fresh())
  }; await ${call};`;
  return [Deno.execPath(), "eval", "--no-config", script];
}
const LIBRARY_RUN = 'h.run(".", { jobs: 2, output: out })';

const time = (cwd: string, command: () => string[], rounds = 1) =>
  medianSeconds(rounds, () => measure(command(), cwd, 1));

function against(work: string, seconds: number, twin: number | undefined, peer: number, target: number): void {
  row(work, seconds, twin ?? "", peer, seconds / peer, String(target));
}

const PARTS: Record<string, () => Promise<void>> = {
  async start() {
    const cwd = shellProject(scratch.fresh(), 10, 10);
    fs.writeFileSync(join(cwd, "empty.ts"), "");
    const start = await time(cwd, () => [Deno.execPath(), "run", "--no-config", "empty.ts"], 21);
    header("work", "CLI, s", "mod.ts, s", "an empty deno run, s", "ratio", "target");
    for (const flag of ["--help", "--version"]) {
      against(
        flag,
        await time(cwd, () => heni(flag), 21),
        undefined,
        start,
        3,
      );
    }
    for (const [name, call] of [["list", "h.listCases()"], ["compile", "h.compile()"]]) {
      against(
        `${name} of 10 cases`,
        await time(cwd, () => heni(name), 11),
        await time(cwd, () => library(call), 11),
        start,
        12,
      );
    }
  },

  async cases() {
    const cwd = shellProject(scratch.fresh(), 1000, 100);
    const loop =
      `cp state kept; for n in $(seq 1000); do sed "s/sound/broken $n/" kept > state; sh -c '${CHECK}' > log; cp kept state; done`;
    header("work", "CLI, s", "mod.ts, s", "a shell loop, s", "ratio", "target");
    const [cli, twin] = [
      await time(cwd, () => heni("run", ...output()), 3),
      await time(cwd, () => library(LIBRARY_RUN), 3),
    ];
    against("1,000 cases, 100 files", cli, twin, await time(cwd, () => shell(loop), 3), 2);
  },

  async tree() {
    const FURTHER = 60;
    const cwd = shellProject(scratch.fresh(), 1 + FURTHER, 50_000);
    const copy = scratch.fresh();
    // The case-by-case cost is read off the progress events, since copying varies by more than it.
    const further =
      `(async () => { const ends = []; await h.run(".", { jobs: 1, output: out, onProgress: (e) => e.type === "case-end" && ends.push(performance.now()) });
      console.log((ends.at(-1) - ends[0]) / ${FURTHER} / 1000); })()`;
    header("work", "CLI, s", "mod.ts, s", "cp -a and rm -r; find, s", "ratio", "target");
    const rounds: number[][] = [];
    for (let round = 0; round < 3; round++) {
      const commands = [
        heni("run", "--case", "c0", ...output()),
        library('h.run(".", { cases: ["c0"], output: out })'),
        shell(`cp -a . ${copy} && rm -r ${copy}`),
      ];
      rounds.push([]);
      for (const command of commands) rounds[round].push(await time(cwd, () => command));
    }
    const [cli, twin, peer] = [0, 1, 2].map((column) => rounds.map((each) => each[column]).sort((a, b) => a - b)[1]);
    against("one case in 50,000 files", cli, twin, peer, 1.5);
    const each = parseFloat((await measure(library(further), cwd)).output);
    against(
      "each further case",
      each,
      undefined,
      await time(cwd, () => shell("find . -size +999999 -newer state"), 5),
      1.5,
    );
  },

  async scaling() {
    header("ten times the", "work", "small, s", "large, s", "growth (target 12)", "mod.ts on the large, s");
    const compare = async (
      axis: string,
      work: string,
      pair: string[],
      command: (cwd: string) => string[],
      call: string,
    ) => {
      const [small, large] = [await measure(command(pair[0]), pair[0], 1), await measure(command(pair[1]), pair[1], 1)];
      row(
        axis,
        work,
        small.seconds,
        large.seconds,
        large.seconds / small.seconds,
        await time(pair[1], () => library(call)),
      );
      return large;
    };
    const stored = (cwd: string) => `${cwd}-report`;
    const STORED = 'Deno.cwd() + "-report"';
    const reports = async (axis: string, pair: string[], formats: string[]) => {
      for (const format of formats) {
        await compare(
          axis,
          `report --format ${format}`,
          pair,
          (cwd) => heni("report", stored(cwd), "--format", format),
          `h.render(await h.readReport(${STORED}), "${format}")`,
        );
      }
      await compare(
        axis,
        "report --recover",
        pair,
        (cwd) => heni("report", stored(cwd), "--recover"),
        `h.recover(${STORED})`,
      );
    };

    const cases = [1000, 10_000].map((count) => shellProject(scratch.fresh(), count, 10));
    await measure(heni("check"), cases[0]);
    await compare("cases", "check", cases, () => heni("check"), "h.check()");
    const { largestMb } = await compare(
      "cases",
      "run",
      cases,
      (cwd) => heni("run", "--jobs", "2", "--output", stored(cwd)),
      LIBRARY_RUN,
    );
    await reports("cases", cases, ["text", "json", "html", "markdown", "junit", "sarif", "github"]);
    const shards = (cwd: string) => [1, 2].map((index) => `${cwd}-shard-${index}`);
    for (const cwd of cases) {
      for (const [index, path] of shards(cwd).entries()) {
        await measure(heni("run", "--shard", `${index + 1}/2`, "--output", path), cwd);
      }
    }
    await compare(
      "cases",
      "merge",
      cases,
      (cwd) => heni("merge", ...shards(cwd), "--output", scratch.fresh()),
      `h.merge(${JSON.stringify(shards(cases[1]))}, { output: out })`,
    );

    const files = [2000, 20_000].map((count) => shellProject(scratch.fresh(), 10, count));
    await compare("files", "check", files, () => heni("check"), "h.check()");
    await compare("files", "run", files, () => heni("run", ...output()), LIBRARY_RUN);

    const tests = [100, 1000].map((count) => nodeProject(scratch.fresh(), 1, count));
    await compare("tests", "run", tests, () => heni("run", ...output()), LIBRARY_RUN);
    await compare("tests", "tests", tests, () => heni("tests"), "h.listTests()");
    const edit = ["src/m0.js", "x < 0", "x === 20"];
    await compare(
      "tests",
      "try",
      tests,
      () => heni("try", edit[0], "--old", edit[1], "--new", edit[2]),
      `h.tryFault(".", ${JSON.stringify({ path: edit[0], old: edit[1], new: edit[2] })}, {})`,
    );

    const faults = [5, 50].map((count) => nodeProject(scratch.fresh(), count, 1));
    await compare(
      "faults",
      "sweep",
      faults,
      (cwd) => heni("sweep", "--jobs", "2", "--output", stored(cwd)),
      'h.sweep(".", { jobs: 2, output: out })',
    );
    await reports("faults", faults, ["text", "html", "mutation"]);
    console.log(`\nThe engine's peak memory at 10,000 cases: ${figure(largestMb)} MB (target 300).`);
  },
};

for (const part of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await PARTS[part]();
