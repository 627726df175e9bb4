// JUnit XML: a test case for each case, which passes if it was caught, in a suite for each edited file.
import type { CaseResult, Report } from "../types.ts";
import { escapeMarkup } from "./printable.ts";
import { caseText, placeOf, problemsOf, severityOf } from "./wording.ts";

interface TestCase {
  suite: string;
  name: string;
  milliseconds: number;
  outcome?: { tag: "failure" | "error" | "skipped"; type?: string; message: string };
  text: string;
}

export function render(report: Report): string {
  // Without these a run whose baseline failed would read as all skipped, and so as a pass.
  const problems = problemsOf(report).map(({ title, message }, index): TestCase => ({
    suite: "heni",
    name: `${title} (${index + 1})`,
    milliseconds: 0,
    outcome: { tag: "error", type: report.result.status, message: title },
    text: message,
  }));
  const tests = [...problems, ...report.result.results.map(testCaseOf)];
  const suites = [...Map.groupBy(tests, ({ suite }) => suite)].map(([name, members]) => {
    const attributes = { name, ...totalsOf(members), skipped: count(members, "skipped") };
    return element("testsuite", attributes, `\n${members.map(testCaseXml).join("")}`);
  });
  const root = { name: "heni", ...totalsOf(tests), time: seconds(report.result.durationMs) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", root, `\n${suites.join("")}`)}`;
}

function testCaseOf(result: CaseResult): TestCase {
  const { caseId, path, verdict, reason, stages } = result;
  const tag = verdict === "infrastructure-error" ? "error" : severityOf(result) ? "failure" : "skipped";
  const candidate = stages.filter(({ role }) => role === "candidate");
  return {
    suite: path ?? "heni",
    name: caseId,
    milliseconds: candidate.reduce((sum, { durationMs }) => sum + durationMs, 0),
    outcome: verdict === "caught"
      ? undefined
      : { tag, type: tag === "skipped" ? undefined : verdict, message: `${verdict}: ${reason}` },
    text: `${placeOf(result)}\n${caseText(result)}`.trimStart(),
  };
}

function testCaseXml({ suite, name, milliseconds, outcome, text }: TestCase): string {
  const { tag, ...attributes } = outcome ?? { tag: "system-out" };
  const content = tag === "skipped"
    ? element(tag, attributes, "") + element("system-out", {}, escapeMarkup(text))
    : element(tag, attributes, escapeMarkup(text));
  return element("testcase", { name, classname: suite, time: seconds(milliseconds) }, `\n${content}`);
}

const count = (tests: TestCase[], tag: string) => tests.filter(({ outcome }) => outcome?.tag === tag).length;
const seconds = (milliseconds: number) => (milliseconds / 1000).toFixed(3);

function totalsOf(tests: TestCase[]) {
  const time = seconds(tests.reduce((sum, { milliseconds }) => sum + milliseconds, 0));
  return { tests: tests.length, failures: count(tests, "failure"), errors: count(tests, "error"), time };
}

function element(tag: string, attributes: Record<string, string | number | undefined>, xml: string): string {
  const pairs = Object.entries(attributes).filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeMarkup(String(value)).replaceAll("\n", "&#10;")}"`);
  return `<${tag}${pairs.join("")}>${xml}</${tag}>\n`;
}
