// What the page's script is given. It lays this out, always as text, and decides nothing.
import type { RenderContext } from "../../render.ts";
import type { CaseResult, Report, StageSummary } from "../../types.ts";
import { clipped, printable } from "../printable.ts";
import * as words from "../wording.ts";

// Every run pays for the page, so it holds only so much of the logs, and links to the files for the rest.
const MOST_LOG_CHARACTERS = 16_000;
const MOST_LOGS = 1000;
const MOST_CHARACTERS_OF_ALL_LOGS = 4_000_000;
const MOST_FACT_CHARACTERS = 4000;

export interface StageView {
  name: string;
  outcome: string;
  logs: string[];
}

export interface CaseView {
  id: string;
  verdict: string;
  detection: string;
  description: string;
  path?: string;
  place: string;
  tags: string[];
  reason: string;
  advice?: string;
  diff?: string;
  facts: words.Fact[];
  stages: StageView[];
}

export interface PageModel {
  problems: words.RunProblem[];
  /** Most urgent first. */
  cases: CaseView[];
  resourceSteps: StageView[];
  /** Path and text; a log that is absent here was left out. */
  logs: [string, string][];
}

export function modelOf(report: Report, context: RenderContext): PageModel {
  const problems = words.problemsOf(report);
  const cases = words.byVerdict(report.result.results).flatMap(([, group]) => group.map(caseView));
  const resourceSteps = report.result.resourceSteps.map(stageView);
  const byUrgency = [...problems, ...cases.flatMap(({ stages }) => stages), ...resourceSteps];
  return { problems, cases, resourceSteps, logs: readLogs(new Set(byUrgency.flatMap(({ logs }) => logs)), context) };
}

function caseView(result: CaseResult): CaseView {
  return {
    id: result.caseId,
    verdict: result.verdict,
    detection: result.kind,
    description: printable(result.description),
    path: result.path && printable(result.path),
    place: words.placeOf(result),
    tags: result.tags.map(printable),
    reason: printable(result.reason),
    advice: result.advice && printable(result.advice),
    diff: result.diff && printable(result.diff),
    facts: words.factsOf(result).map(({ label, items }) => ({
      label,
      items: items.map((item) => clipped(item, MOST_FACT_CHARACTERS)),
    })),
    stages: result.stages.map(stageView),
  };
}

function stageView(stage: StageSummary): StageView {
  const [name, outcome] = words.stageWords(stage);
  return { name, outcome, logs: stage.logs };
}

function readLogs(paths: Set<string>, { readLog }: RenderContext): [string, string][] {
  const logs: [string, string][] = [];
  let characters = 0;
  for (const path of paths.values().take(MOST_LOGS)) {
    if (characters > MOST_CHARACTERS_OF_ALL_LOGS) break;
    const text = readLog(path);
    if (text === undefined) continue;
    const shown = printable(clipped(text, MOST_LOG_CHARACTERS));
    logs.push([path, shown]);
    characters += shown.length;
  }
  return logs;
}
