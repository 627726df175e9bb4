// Times sweeps beside StrykerJS, and declared faults beside an edit-test-restore loop, each on two workers.
// Arguments: [--fresh] [PROJECT...]. With --fresh, every sweep's verdicts are also compared with the reference mode's.
import * as fs from "node:fs";
import { join } from "node:path";
import { parseArgs, stripVTControlCharacters } from "node:util";
import { type CaseResult, compile, failsTests, fault, load, readReport, type Report, transform } from "../mod.ts";
import { locateTest } from "../src/suites/js/request.ts";
import { figure, header, heni, measure, row, scratchSpace } from "./measure.ts";
import { install, PROJECTS } from "./projects.ts";

const DECLARED_FAULTS = 40;

const { values: flags, positionals } = parseArgs({
  args: Deno.args,
  options: { fresh: { type: "boolean" } },
  allowPositionals: true,
});
const scratch = scratchSpace();

async function campaign(cwd: string, ...args: string[]) {
  const output = scratch.fresh();
  const measured = await measure(heni(...args, "--jobs", "2", "--output", output), cwd, 1);
  return { ...measured, report: await readReport(output) };
}

/** The same sweep in a script that imports `mod.ts`. */
function librarySweep(cwd: string, patterns: string[]) {
  const options = JSON.stringify({ patterns, jobs: 2, output: scratch.fresh() });
  const script = `import { sweep } from ${
    JSON.stringify(import.meta.resolve("../mod.ts"))
  }; await sweep(".", ${options});`;
  return measure([Deno.execPath(), "eval", "--no-config", "--node-modules-dir=none", script], cwd);
}

function differences(fast: Report, fresh: Report): string[] {
  return fast.result.results.flatMap(({ caseId, verdict }, index) => {
    const reference = fresh.result.results[index].verdict;
    const allowed = verdict === reference || (verdict === "uncovered" && reference === "survived") ||
      [verdict, reference].sort().join() === "caught,timed-out";
    if (verdict !== reference && verdict !== "uncovered") {
      console.error(`${caseId}: ${verdict}, and with --fresh ${reference}`);
    }
    return allowed ? [] : caseId;
  });
}

function editedSource({ run }: Report, { path, generated }: CaseResult): string {
  const source = run.sources![path!];
  const [start, end] = [generated!.location.start, generated!.location.end]
    .map(({ line, column }) =>
      source.split("\n", line - 1).reduce((offset, text) => offset + text.length + 1, column - 1)
    );
  return source.slice(0, start) + generated!.replacement + source.slice(end);
}

/** Faults from all over a sweep, each declared to fail the test that caught it, or the first that ran. */
async function timeDeclared(name: string, cwd: string, sweep: Report): Promise<void> {
  const judged = sweep.result.results.filter(({ verdict }) => verdict === "caught" || verdict === "survived");
  const faults = Array.from(
    { length: DECLARED_FAULTS },
    (_, index) => judged[Math.floor(index * judged.length / DECLARED_FAULTS)],
  )
    .map((result) => ({
      ...result,
      test: result.caughtBy?.testId ?? result.testsRun![0],
      text: editedSource(sweep, result),
    }));
  const { manifest: { commands, defaults } } = await load(cwd);
  const cases = faults.map(({ caseId, path, text, test }) =>
    fault(caseId, { description: "", edits: [transform(path!, () => text)], expect: failsTests(test) })
  );
  const manifest = await compile({
    test: { command: commands.test as never, adapter: defaults!.adapter! },
    select: "expected",
    cases,
  }, { directory: cwd });
  fs.writeFileSync(join(cwd, ".heni-declared.json"), JSON.stringify(manifest));
  const ours = await campaign(cwd, "run", ".heni-declared.json");

  let [seconds, different] = [0, 0];
  for (const [index, { path, text, test }] of faults.entries()) {
    const { file, names } = locateTest(test, cwd)!;
    fs.writeFileSync(join(cwd, path!), text);
    const once = await measure(PROJECTS[name].oneTest!(file, names[0]), cwd, 1)
      .finally(() => fs.writeFileSync(join(cwd, path!), sweep.run.sources![path!]));
    const isAssertion = /AssertionError|Snapshot .* mismatched|^\s+expect\(\S+\)\./m.test(
      stripVTControlCharacters(once.output),
    );
    const verdict = once.code === 0 ? "survived" : isAssertion ? "caught" : "wrong-failure";
    seconds += once.seconds;
    if (verdict === ours.report.result.results[index].verdict) continue;
    different++;
    console.error(`${faults[index].caseId}: ${ours.report.result.results[index].reason}; by hand ${verdict}`);
  }
  row(
    `run ${name}`,
    String(faults.length),
    ours.seconds,
    "",
    `the loop, ${figure(seconds)}`,
    seconds / ours.seconds,
    ours.peakMb,
    String(different),
  );
  if (different > 0) Deno.exitCode = 1;
}

header("work", "faults", "Heni, s", "by mod.ts, s", "peer, s", "ratio", "peak MB", "differences");
for (const name of positionals.length > 0 ? positionals : Object.keys(PROJECTS)) {
  const [cwd, { sweep, oneTest }] = [install(name), PROJECTS[name]];
  const ours = await campaign(cwd, "sweep", ...sweep);
  const library = await librarySweep(cwd, sweep);
  const theirs = await measure(["node_modules/.bin/stryker", "run"], cwd);
  const { files }: { files: Record<string, { mutants: unknown[] }> } = JSON.parse(
    fs.readFileSync(join(cwd, "reports/mutation/mutation.json"), "utf8"),
  );
  fs.rmSync(join(cwd, "reports"), { recursive: true });
  const [count, theirCount] = [
    ours.report.result.results.length,
    Object.values(files).flatMap(({ mutants }) => mutants).length,
  ];
  const different = flags.fresh
    ? differences(ours.report, (await campaign(cwd, "sweep", ...sweep, "--fresh")).report).length
    : undefined;
  const ratio = (theirs.seconds / theirCount) / (ours.seconds / count);
  row(
    `sweep ${name}`,
    String(count),
    ours.seconds,
    library.seconds,
    `StrykerJS, ${figure(theirs.seconds)}`,
    ratio,
    ours.peakMb,
    String(different ?? ""),
  );
  if (different) Deno.exitCode = 1;
  if (oneTest) await timeDeclared(name, cwd, ours.report);
}
