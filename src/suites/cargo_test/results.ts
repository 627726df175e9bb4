// The evidence in one section of Cargo's output.
import { dirname, relative, resolve } from "node:path";
import type { Problem, SuiteEvidence, TestResult } from "../../evidence/suite_evidence.ts";
import { numberRepeats, testId } from "../../evidence/test_id.ts";
import type { Attempt } from "../adapter.ts";
import { classify, type FailureSite } from "./classify.ts";
import { hasOpening, type Listing, type Outcome, readDocRuns, readRun } from "./libtest.ts";
import type { Section } from "./sections.ts";
import { DOC, WHOLE } from "./selection.ts";
import type { Sources } from "./source.ts";

export interface Context extends Pick<Attempt, "root" | "selection"> {
  sources: Sources;
  workspace: string;
  /** Asks Cargo which tests a section's binary has. */
  list(section: Section): Promise<Listing>;
}

const DOC_NAME = /^(.+?) - (?:(.*) )?\(line (\d+)\)/;

export async function sectionEvidence(section: Section, context: Context): Promise<SuiteEvidence> {
  const { lines, target, manifest } = section;
  const file = relative(context.root, target.src_path);
  const site = {
    ...context,
    packageDirectory: dirname(manifest),
    testFile: target.kind.includes("test") ? target.src_path : undefined,
  };
  if (section.isDoc) return docEvidence(lines, file, site, context);

  const complaint = lines.findLastIndex((line) => /^error: test failed, to rerun pass /.test(line));
  // Cargo explains every end but libtest's own two exit codes.
  const ending = /^Caused by:\n {2}(?:process didn't exit successfully: .* \((.*)\)|(could not execute .*))$/m
    .exec(lines.slice(complaint).join("\n"));
  const problem = (kind: Problem["kind"], message: string) => ({ tests: [], problems: [{ kind, message }] });
  if (ending?.[1]?.startsWith("signal")) {
    const cause = lines.findLast((line) => /^(fatal runtime error|memory allocation of)/.test(line)) ?? "";
    const advice = "cargo test turned that into an exit code: to declare a crash, run the binary directly.";
    return problem("stray", `The tests of ${file} died (${ending[1]}), and ${advice} ${cause}`.trim());
  }
  if (ending?.[2]) return problem("protocol", `Cargo ${ending[2]}`);
  if (!hasOpening(lines)) {
    const outputs = [lines.slice(0, complaint).join("\n").trim()];
    const outcome: Outcome = { name: "main", status: complaint < 0 ? "passed" : "failed", outputs };
    return { tests: [resultOf(outcome, testId(file, WHOLE), file, site)], problems: [] };
  }

  let outcomes = ending ? "cut-off" as const : readRun(lines);
  if (outcomes === "unclear") outcomes = readRun(lines, await context.list(section));
  if (outcomes === "unclear") return problem("protocol", `The results of ${file} do not match its list of tests.`);
  if (outcomes === "cut-off" || complaint < 0 && outcomes.some(({ status }) => status === "failed")) {
    return problem("stray", `The tests of ${file} ended in the middle of the run${ending ? ` (${ending[1]})` : ""}.`);
  }
  const tests = outcomes.map((outcome) => resultOf(outcome, testId(file, ...outcome.name.split("::")), file, site));
  return { tests, problems: [] };
}

type Site = Omit<FailureSite, "name">;

function resultOf({ name, status, outputs }: Outcome, id: string, file: string, site: Site): TestResult {
  return status === "failed"
    ? { id, file, status, failure: classify(outputs, { ...site, name }) }
    : { id, file, status };
}

/** An ID leaves out the line, which an edit can move: the examples of one item are numbered instead. */
function docEvidence(lines: string[], file: string, site: Site, { selection }: Context): SuiteEvidence {
  const runs = readDocRuns(lines);
  const problems: Problem[] = [];
  if (runs.length === 0) problems.push({ kind: "load", message: lines.join("\n").trim().slice(0, 4000) });
  if (runs.includes("cut-off")) {
    problems.push({ kind: "stray", message: `The documentation tests of ${file} ended in the middle of the run.` });
  }
  const examples = runs.flatMap((run) => run === "cut-off" ? [] : run).map((outcome) => {
    const [, path = "", item, line] = DOC_NAME.exec(outcome.name) ?? [];
    const example = { file: resolve(site.workspace, path), line: Number(line) };
    return { id: testId(file, ...item?.split("::") ?? [], DOC), outcome, example };
  }).sort(({ example: a }, { example: b }) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);

  const selected = selection.kind === "tests" ? new Set(selection.ids) : undefined;
  const tests = numberRepeats(examples).map(({ id, outcome, example }) => {
    const broken = outcome.outputs.find((output) => output.endsWith("Couldn't compile the test."));
    if (broken && selected?.has(id) !== false) problems.push({ kind: "load", message: broken.slice(0, 4000) });
    return resultOf(outcome, id, file, { ...site, example });
  });
  return { tests, problems };
}
