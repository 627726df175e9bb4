// GitHub-flavoured Markdown, which also serves as a job summary.
import { Buffer } from "node:buffer";
import { duration } from "../terminal/style.ts";
import type { CaseResult, Report } from "../types.ts";
import { clipped, printable } from "./printable.ts";
import * as words from "./wording.ts";

/** GitHub drops a job summary of more than 1 MiB. The rest is room for what else the step writes. */
const MOST_BYTES = 900_000;
const MOST_BLOCK_CHARACTERS = 6000;
/** Findings past this many get a row of the table, and no section. */
const MOST_SECTIONS = 100;

export function render(report: Report): string {
  let [text, bytes] = ["", 0];
  for (const part of partsOf(report)) {
    bytes += Buffer.byteLength(part);
    if (bytes > MOST_BYTES) return `${text}\n_The rest is left out to fit a job summary: see report.html._\n`;
    text += part;
  }
  return text;
}

/** The document, most urgent first, in parts after any of which it can end. */
function* partsOf(report: Report): Generator<string> {
  const { status, results, notices, fileScores, durationMs } = report.result;
  const groups = words.byVerdict(results);
  yield `## Heni: ${status}\n\n${words.headline(report)} in ${duration(durationMs)}. ${words.scoreLine(report)}.\n`;
  if (groups.length) yield tableHead("verdict", "cases", "meaning");
  for (const [verdict, group] of groups) yield row(verdict, String(group.length), words.VERDICTS[verdict]);

  for (const { title, message } of words.problemsOf(report)) yield `\n### ${title}\n${block(message)}`;
  if (notices.length) yield "\n### Notices\n\n";
  for (const notice of notices) yield `- ${inline(notice)}\n`;

  const detailed = new Set(words.findingsOf(report).slice(0, MOST_SECTIONS));
  for (const result of detailed) yield section(result);

  const files = Object.entries(fileScores ?? {}).sort(([, a], [, b]) => (a.value ?? 1) - (b.value ?? 1));
  if (files.length) yield `\n### Files\n${tableHead("file", "score", "caught", "survived", "uncovered")}`;
  for (const [path, score] of files) {
    yield row(path, words.percent(score), ...[score.caught, score.survived, score.uncovered].map(String));
  }

  const others = groups.flatMap(([, group]) => group.filter((result) => !detailed.has(result)));
  const title = detailed.size ? "Other cases" : "Cases";
  if (others.length) yield `\n### ${title}\n${tableHead("case", "verdict", "detection", "place", "description")}`;
  for (const result of others) {
    yield row(result.caseId, result.verdict, result.kind, words.placeOf(result), result.description);
  }
}

function section(result: CaseResult): string {
  const { caseId, verdict, description, kind, reason, diff, advice } = result;
  const about = [description, words.placeOf(result), kind].filter(Boolean).map(inline).join(" · ");
  return [
    `\n### ${verdict}: ${inline(caseId)}\n\n${about}\n`,
    reason.includes("\n") ? block(reason) : `\n${inline(reason)}\n`,
    diff ? block(diff, "diff") : "",
    ...words.factsOf(result).map(({ label, items }) => `\n${label}:\n${block(items.join("\n"))}`),
    advice ? `\n**Next:** ${inline(advice)}\n` : "",
  ].join("");
}

const tableHead = (...names: string[]) => `\n${row(...names)}|${" --- |".repeat(names.length)}\n`;
const row = (...cells: string[]) => `| ${cells.map(inline).join(" | ")} |\n`;

/** One line of text that no Markdown or HTML can come of. */
function inline(text: string): string {
  return printable(clipped(text, 1000)).replace(/\s+/g, " ").trim()
    .replace(/[\\`*_[\]<>&|~$#@!]|:(?=[^\s\d])|^[-+=]|(?<=^\d+)[.)]|(?<=www)\./g, "\\$&");
}

function block(text: string, language = "text"): string {
  // The word joiner keeps a line from being run as a workflow command, should the document be printed to a CI log.
  const content = printable(clipped(text, MOST_BLOCK_CHARACTERS)).trimEnd()
    .replace(/^([^\S\n]*:)(?=:)/gm, "$1\u2060").replaceAll("##[", "##\u2060[");
  const fence = "`".repeat(Math.max(2, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `\n${fence}${language}\n${content}\n${fence}\n`;
}
