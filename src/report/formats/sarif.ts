// SARIF 2.1.0, for code scanning: a rule for each verdict, and a result for each case that needs attention.
import type { RenderContext } from "../render.ts";
import type { CaseResult, Report } from "../types.ts";
import { type Region, regionOf } from "./region.ts";
import { byVerdict, caseText, findingsOf, problemsOf, severityOf, VERDICTS } from "./wording.ts";

export function render(report: Report, { repositoryPath }: RenderContext): string {
  const findings = findingsOf(report);
  // Code scanning refuses a result that has no place, as a control's has not.
  const placed = findings.filter(({ path }) => path !== undefined);
  const notifications = [
    ...problemsOf(report).map(({ title, message }) => `${title}\n${message}`),
    ...findings.filter(({ path }) => path === undefined).map(textOf),
  ];
  const rules = byVerdict(placed).map(([id]) => ({ id, shortDescription: { text: VERDICTS[id] } }));
  const { status, score } = report.result;
  const run = {
    tool: { driver: { name: "Heni", version: report.run.heniVersion, rules } },
    invocations: [{
      executionSuccessful: (status === "passed" || status === "failed") && !report.result.failures.length,
      toolExecutionNotifications: notifications.map((text) => ({ level: "error", message: messageOf(text) })),
    }],
    columnKind: "utf16CodeUnits",
    results: placed.map((result) => ({
      ruleId: result.verdict,
      level: severityOf(result),
      message: messageOf(textOf(result)),
      locations: [locationOf(regionOf(result, repositoryPath)!)],
      partialFingerprints: { "heniCaseId/v1": result.caseId },
      properties: { detection: result.kind },
    })),
    properties: { status, score },
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return JSON.stringify(log, null, 2) + "\n";
}

const textOf = (result: CaseResult) => `${result.caseId}: ${result.verdict}. ${caseText(result)}`;

/** In a SARIF message `{0}` is a placeholder and `[a](b)` a link. */
function messageOf(text: string): object {
  const literal = text.replace(/[{}]/g, "$&$&");
  return { text: literal.includes("](") ? literal.replace(/[\\[\]]/g, "\\$&") : literal };
}

function locationOf({ path, ...region }: Region): object {
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } };
}
