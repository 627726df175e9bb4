// GitHub Actions workflow commands, which annotate the edited lines.
import type { RenderContext } from "../render.ts";
import { plural } from "../terminal/style.ts";
import type { CaseResult, Report } from "../types.ts";
import { clipped, printable } from "./printable.ts";
import { regionOf } from "./region.ts";
import { caseText, findingsOf, headline, problemsOf, scoreLine, severityOf } from "./wording.ts";

/** GitHub keeps no more than this for a job, so further ones would only fill its log. */
const MOST_ANNOTATIONS = 50;
const MOST_CHARACTERS = 4000;

type Properties = Record<string, string | number | undefined>;

export function render(report: Report, { repositoryPath }: RenderContext): string {
  const [problems, findings] = [problemsOf(report), findingsOf(report)];
  const lines = [
    ...problems.map(({ title, message }) => command("error", { title: `Heni: ${title}` }, message)),
    ...findings.slice(0, MOST_ANNOTATIONS).map((finding) => annotation(finding, repositoryPath)),
  ].slice(0, MOST_ANNOTATIONS - 1);
  const omitted = problems.length + findings.length - lines.length;
  const rest = omitted ? ` The report has ${plural(omitted, "more finding")}.` : "";
  const summary = `${headline(report)}. ${scoreLine(report)}.${rest}`;
  return lines.join("") + command("notice", { title: `Heni: ${report.result.status}` }, summary);
}

function annotation(result: CaseResult, repositoryPath: string): string {
  const region = regionOf(result, repositoryPath);
  // GitHub takes columns only within one line, and counts the last one in.
  const columns = region?.endColumn && region.endLine === region.startLine
    ? { col: region.startColumn, endColumn: region.endColumn - 1 }
    : {};
  const place = { file: region?.path, line: region?.startLine, endLine: region?.endLine, ...columns };
  return command(
    severityOf(result)!,
    { ...place, title: `Heni: ${result.caseId}: ${result.verdict}` },
    caseText(result),
  );
}

function command(name: string, properties: Properties, message: string): string {
  const pairs = Object.entries(properties).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${printable(String(value)).replace(/[%\n:,]/g, encodeURIComponent)}`);
  return `::${name} ${pairs.join(",")}::${clipped(message, MOST_CHARACTERS).replace(/[%\n]/g, encodeURIComponent)}\n`;
}
