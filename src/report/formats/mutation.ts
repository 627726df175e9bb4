// A sweep in the public mutation-testing-report-schema.
import { Refusal } from "../../refusal.ts";
import type { CaseResult, Report, Verdict } from "../types.ts";
import { printable } from "./printable.ts";

const STATUSES: Partial<Record<Verdict, string>> = {
  "caught": "Killed",
  "survived": "Survived",
  "uncovered": "NoCoverage",
  "timed-out": "Timeout",
  "unexpected-build-failure": "CompileError",
};

export function render(report: Report): string {
  if (report.run.kind !== "sweep") {
    throw new Refusal("The mutation format describes a sweep, and this is a run of declared cases. Try --format json.");
  }
  return JSON.stringify(mutationReport(report)) + "\n";
}

export function mutationReport({ run, result }: Report): object {
  const tests = new Map<string, string>();
  const numberOf = (testId: string) => tests.getOrInsert(testId, String(tests.size));
  const byPath = Map.groupBy(result.results.filter(({ generated }) => generated), ({ path }) => path);
  const files = Object.entries(run.sources ?? {}).map(([path, source]) => [path, {
    language: /\.[cm]?tsx?$/i.test(path) ? "typescript" : "javascript",
    source,
    mutants: (byPath.get(path) ?? []).map((fault) => mutantOf(fault, numberOf)),
  }]);
  const low = Math.ceil(run.minScore ?? 60);
  return {
    schemaVersion: "2",
    thresholds: { high: Math.max(80, low), low },
    framework: { name: "Heni", version: run.heniVersion },
    files: Object.fromEntries(files),
    testFiles: testFilesOf(tests),
  };
}

function mutantOf(
  { caseId, generated, verdict, reason, caughtBy, testsRun }: CaseResult,
  numberOf: (id: string) => string,
) {
  return {
    id: caseId,
    mutatorName: generated!.operator,
    location: generated!.location,
    replacement: generated!.replacement,
    status: STATUSES[verdict] ?? "RuntimeError",
    statusReason: printable(reason),
    killedBy: caughtBy && [numberOf(caughtBy.testId)],
    coveredBy: caughtBy ? [numberOf(caughtBy.testId)] : testsRun?.map(numberOf),
  };
}

function testFilesOf(numbers: Map<string, string>): object {
  const tests = [...numbers].map(([testId, id]) => {
    const [, file = "", name = testId] = /^(.*?\.[cm]?[jt]sx?)\/(.*)$/s.exec(testId) ?? [];
    return { file, id, name: printable(name) };
  });
  const files = [...Map.groupBy(tests, ({ file }) => file)];
  return Object.fromEntries(
    files.map(([file, tests]) => [file, { tests: tests.map(({ id, name }) => ({ id, name })) }]),
  );
}
