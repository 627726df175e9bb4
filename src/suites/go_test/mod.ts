// `go test`, through its JSON events.
import { relative } from "node:path";
import type { Problem, SuiteEvidence } from "../../evidence/suite_evidence.ts";
import { numberRepeats } from "../../evidence/test_id.ts";
import type { Adapter, Attempt } from "../adapter.ts";
import { flagValue, namePattern, parseArguments } from "./command_line.ts";
import { EventReader, type PackageRun } from "./events.ts";
import { packageProblem } from "./failures.ts";
import { PackageResults } from "./package_results.ts";
import { directoryOf, type Target, targetsOf } from "./targets.ts";

const OLDEST_MINOR = 21;
/** A fault can make every test panic, and each panic costs a run. */
const MOST_PANICS = 25;
/** Linux takes no longer argument. */
const LONGEST_PATTERN = 120_000;
const NO_TESTS = /^no packages to test$/m;

export const adapter: Adapter = {
  installHint: "Install Go from https://go.dev/dl and put it on PATH.",

  async run(attempt) {
    const evidence: SuiteEvidence = { tests: [], problems: [] };
    for (const target of await targetsOf(attempt, parseArguments(attempt.arguments).packages)) {
      const { packages, diagnostics, exit } = await goTest(attempt, target);
      const runs = [...packages].sort(([a], [b]) => a < b ? -1 : 1);
      if (runs.some(([, run]) => run.buildFailed) || runs.length === 0 && exit.code && !NO_TESTS.test(diagnostics)) {
        evidence.problems.push({ kind: "load", message: diagnostics.trim().slice(0, 4000) });
      }
      for (const [path, run] of runs.filter(([, run]) => !run.buildFailed)) {
        const results = new PackageResults(directoryOf(path, target.module), attempt.root);
        const problem = await finishPackage(attempt, { ...target, packages: [path] }, run, results);
        if (problem) evidence.problems.push(problem);
        evidence.tests = evidence.tests.concat(results.tests);
      }
      if (exit.cutShort || attempt.bail && evidence.tests.some((test) => test.failure)) break;
    }
    const tooOld = evidence.tests.length === 0 && attempt.edited.length === 0 && await versionProblem(attempt);
    if (tooOld) evidence.problems.unshift(tooOld);
    return { ...evidence, tests: numberRepeats(evidence.tests) };
  },
};

/** Asked only when nothing ran, which is what an old `go` makes of Heni's flags. */
async function versionProblem(attempt: Attempt): Promise<Problem | undefined> {
  const { stdout } = await attempt.exec({ program: attempt.program, arguments: ["version"], query: true });
  const [version, minor] = /go1\.(\d+)\S*/.exec(stdout) ?? [];
  const message = `Heni needs Go 1.${OLDEST_MINOR} or later, and this is ${version}. ${adapter.installHint}`;
  return Number(minor) < OLDEST_MINOR ? { kind: "load", message } : undefined;
}

/** A panic ends the process, so the tests that it cut off run again, without those that are done. */
async function finishPackage(
  attempt: Attempt,
  target: Target,
  first: PackageRun,
  results: PackageResults,
): Promise<Problem | undefined> {
  const name = `The package ./${relative(attempt.root, results.directory)}`;
  const allowed = MOST_PANICS + (attempt.selection.kind === "tests" ? attempt.selection.ids.length : 0);
  let run: PackageRun | undefined = first;
  for (let panics = 1; results.add(run); panics++) {
    if (attempt.bail) return undefined;
    const skip = results.done.map((name) => namePattern(name)).join("|");
    if (panics > allowed || skip.length > LONGEST_PATTERN) {
      const message =
        `${name} had ${panics} panics, and the tests that they cut off did not run. Narrow the selection.`;
      return { kind: "stray", message };
    }
    const again = await goTest(attempt, target, skip);
    run = again.packages.get(target.packages[0]);
    if (again.exit.cutShort) return undefined;
    if (!run || run.buildFailed) return { kind: "stray", message: `${name} did not run again:\n${again.diagnostics}` };
  }
  return packageProblem(run, name, results.directory);
}

async function goTest(attempt: Attempt, { module, packages, run }: Target, skip?: string) {
  const { flags, passed } = parseArguments(attempt.arguments);
  const own = (name: string) => flagValue(name, flags, attempt.environment.GOFLAGS);
  const reader = new EventReader();
  const exit = await attempt.exec({
    program: attempt.program,
    arguments: [
      ...["test", "-C", module.directory, ...packages, ...flags],
      ...["-json", "-count=1", `-failfast=${attempt.bail}`],
      // Go takes one pattern, and the user's says what the suite is.
      ...run && own("run") === undefined ? [`-run=${run}`] : [],
      // A binary that is already there is not linked again.
      ...skip ? [`-skip=${[skip, own("skip")].filter(Boolean).join("|")}`, `-o=${attempt.directory}/again.test`] : [],
      ...passed,
    ],
    onLine: (line, stream) => reader.read(line, stream),
  });
  return { packages: reader.packages, diagnostics: String(reader.diagnostics), exit };
}
