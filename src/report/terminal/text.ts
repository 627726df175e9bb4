// The report as it is read in a terminal.
import { dirname, join, relative } from "node:path";
import { list } from "../../evidence/verdict/wording.ts";
import { expectationLines, percent, placeOf, scoreLine, severityOf } from "../formats/wording.ts";
import { PAGE } from "../output_directory.ts";
import type { RenderContext } from "../render.ts";
import type { CaseResult, Report, Verdict } from "../types.ts";
import { duration, inert, type Paint, painter, plural, VERDICT_COLORS } from "./style.ts";

export function render(report: Report, { color }: RenderContext): string {
  const paint = painter(color);
  const pathOf = (file: string) => {
    const path = join(dirname(report.reportPath), file);
    return relative(Deno.cwd(), path).startsWith("..") ? path : relative(Deno.cwd(), path);
  };
  const { failures, notices, results } = report.result;
  const shared = sharedErrors(results);
  const told = new Set(shared.flat());
  const open = results.filter((result) => severityOf(result) && !told.has(result));
  const blocks = [
    ...report.run.kind === "sweep"
      ? sweepBlocks(report, open, paint, pathOf)
      : declaredBlocks(results, open, paint, pathOf),
    ...shared.map((cases) => [
      paint(VERDICT_COLORS["infrastructure-error"], "infrastructure-error"),
      ...field("Affects", list(cases.map(({ caseId }) => caseId), 8), paint),
      ...details({ ...cases[0], expect: undefined }, paint, pathOf),
    ]),
    ...failures.filter(({ kind }) => kind !== "control").map(({ kind, message, caseIds, logs }) => [
      paint(["bold", "red"], kind === "baseline" ? "The baseline failed" : "The run cannot be trusted"),
      ...field("What", message, paint),
      ...field("Affects", list(caseIds, 8), paint),
      ...field("Log", logs.map(pathOf).join("\n"), paint),
      ...field(
        "Next",
        kind === "baseline" ? "Make the tests pass on unchanged source; until then no fault can be judged." : "",
        paint,
      ),
    ]),
    notices.map((notice) => `${paint("yellow", "Note:")} ${inert(notice)}`),
    [
      ...summary(report, paint),
      paint("dim", `Report: ${inert(pathOf(report.result.recovered ? "." : PAGE))}`),
    ],
  ];
  return blocks.filter((lines) => lines.length > 0).map((lines) => lines.join("\n") + "\n").join("\n");
}

/** Groups of cases that one error stopped before any of their faults was tried. */
function sharedErrors(results: CaseResult[]): CaseResult[][] {
  const untried = results.filter(({ verdict, stages }) =>
    verdict === "infrastructure-error" && stages.every(({ role }) => role !== "candidate")
  );
  return [...Map.groupBy(untried, ({ reason }) => reason).values()].filter((cases) => cases.length > 1);
}

type PathOf = (file: string) => string;

function field(label: string, text: string | undefined, paint: Paint): string[] {
  if (!text) return [];
  return inert(text).split("\n").map((line, index) =>
    `  ${paint("dim", (index === 0 ? label : "").padEnd(9))} ${line}`
  );
}

export function diffLines(diff: string | undefined, paint: Paint): string[] {
  const formats = { "+": "green", "-": "red", "@": "cyan" } as const;
  return inert(diff ?? "").split("\n").filter(Boolean).map((line) => {
    const format = /^(---|\+\+\+) (a\/|b\/|\/dev\/null)/.test(line) ? "dim" : formats[line[0] as keyof typeof formats];
    return "    " + (format ? paint(format, line.slice(0, 240)) : line.slice(0, 240));
  });
}

function details(result: CaseResult, paint: Paint, pathOf: PathOf): string[] {
  return [
    ...field("Expected", result.expect && expectationLines(result.expect).join("\n"), paint),
    ...field("Happened", result.reason, paint),
    ...field("Input", result.replay?.counterexample.join("\n"), paint),
    ...field("Log", result.stages.at(-1)?.logs.map(pathOf).join("\n"), paint),
    ...field("Next", result.advice, paint),
  ];
}

function declaredBlocks(results: CaseResult[], open: CaseResult[], paint: Paint, pathOf: PathOf): string[][] {
  const caught = results.filter(({ verdict }) => verdict === "caught");
  const width = caught.reduce((most, { caseId }) => Math.min(50, Math.max(most, caseId.length)), 0);
  return [
    caught.flatMap(({ caseId, kind, replay }) => [
      `${paint("green", "caught")}  ${inert(caseId).padEnd(width)}  ${paint("dim", kind)}`,
      ...field("Input", replay?.counterexample.join("\n"), paint),
    ]),
    ...open.map((result) => [
      `${paint(VERDICT_COLORS[result.verdict], result.verdict)}  ${paint("bold", inert(result.caseId))}  ${
        paint("dim", result.kind)
      }`,
      ...inert(result.description).split("\n").filter(Boolean).map((line) => `  ${line}`),
      ...diffLines(result.diff, paint),
      ...details(result, paint, pathOf),
    ]),
  ];
}

function sweepBlocks({ result }: Report, open: CaseResult[], paint: Paint, pathOf: PathOf): string[][] {
  const files = [...Map.groupBy(open, ({ path }) => path!)].flatMap(([path, faults]) =>
    faults.map((fault, index) => {
      const { column } = fault.generated!.location.start;
      const executed = fault.stages.at(-1)?.counts?.executed ?? 0;
      const tests = fault.testsRun?.slice(0, 3) ?? [];
      return [
        ...index === 0 ? [paint(["bold", "underline"], inert(path)), ""] : [],
        `${paint(VERDICT_COLORS[fault.verdict], fault.verdict)}  ${inert(placeOf(fault))}:${column}  ${
          paint("dim", `${fault.generated!.operator}  ${fault.caseId}`)
        }`,
        ...diffLines(
          fault.diff?.split("\n").slice(2).filter((each) => /^[+-]/.test(each)).slice(0, 12).join("\n"),
          paint,
        ),
        ...field(
          "Tests run",
          [...tests, ...executed > tests.length && tests.length > 0 ? [`and ${executed - tests.length} more`] : []]
            .join("\n"),
          paint,
        ),
        ...fault.verdict === "survived" || fault.verdict === "uncovered" ? [] : details(fault, paint, pathOf),
      ];
    })
  );
  const scores = Object.entries(result.fileScores ?? {}).map(([path, score]) =>
    `${
      [percent(score), score.caught, score.survived, score.uncovered].map((cell) => String(cell).padStart(9)).join(" ")
    }  ${inert(path)}`
  );
  const header = ["score", "caught", "survived", "uncovered"].map((cell) => cell.padStart(9)).join(" ");
  return [...files, scores.length > 0 ? [paint("dim", `${header}  file`), ...scores] : []];
}

function summary(report: Report, paint: Paint): string[] {
  const { run, result } = report;
  const { results, status } = result;
  const byVerdict = Map.groupBy(results, ({ verdict }) => verdict);
  const counts = (Object.keys(VERDICT_COLORS) as Verdict[]).filter((verdict) => byVerdict.has(verdict))
    .map((verdict) => paint(VERDICT_COLORS[verdict], `${byVerdict.get(verdict)!.length} ${verdict}`));
  const scope = [
    plural(results.length, run.kind === "sweep" ? "fault" : "case"),
    run.shard && `of shard ${run.shard.index}/${run.shard.count}`,
    result.recovered ? "recovered from the journal" : `in ${duration(result.durationMs)}`,
  ].filter(Boolean).join(" ");
  return [
    `${paint(["bold", status === "passed" ? "green" : "red"], status[0].toUpperCase() + status.slice(1))}: ${scope}${
      counts.length > 0 ? `: ${counts.join(", ")}` : ""
    }.`,
    `${scoreLine(report)}.`,
  ];
}
