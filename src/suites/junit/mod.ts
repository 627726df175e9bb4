// Any command that writes JUnit XML. It runs as it is: the engine judges only the tests that were selected.
import { relative, resolve } from "node:path";
import { EVIDENCE_LIMIT, oversizedEvidence } from "../../evidence/limit.ts";
import type { Problem, SuiteEvidence } from "../../evidence/suite_evidence.ts";
import { messageOf } from "../../refusal.ts";
import type { Adapter, Attempt, Exit } from "../adapter.ts";
import { evidenceOfReports } from "./evidence.ts";
import { clearReports } from "./fresh_reports.ts";
import { type JUnitReport, readJUnit } from "./reader.ts";

export const adapter: Adapter = { installHint: "Install it, or correct the command given to junit().", run };

async function run(attempt: Attempt): Promise<SuiteEvidence> {
  const { program, root, cwd } = attempt;
  const outside = attempt.reports.find((path) => !`${resolve(cwd, path)}/`.startsWith(`${root}/`));
  if (outside) {
    return only("protocol", `The reports at ${outside} lie outside the source root. Have them written inside it.`);
  }
  const newReports = clearReports(attempt);
  const exit = await attempt.exec({ program, arguments: attempt.arguments });

  const sizes = newReports().map((path) => ({ path, size: Deno.statSync(path).size }));
  if (sizes.reduce((sum, { size }) => sum + size, 0) > EVIDENCE_LIMIT) return oversizedEvidence();
  const reports: JUnitReport[] = [];
  for (const { path } of sizes.filter(({ size }) => size > 0)) {
    try {
      const report = readJUnit(Deno.readFileSync(path));
      if (report) reports.push(report);
    } catch (error) {
      if (exit.cutShort || exit.signal) continue;
      return only("protocol", `${relative(cwd, path)} is not well-formed XML: ${messageOf(error).split("\n")[0]}`);
    }
  }
  const evidence = evidenceOfReports(reports, root);
  // An empty report is what some runners leave when the edit keeps the tests from loading.
  const unloaded = attempt.edited.length > 0 && exit.code !== 0 &&
    evidence.tests.length + evidence.problems.length === 0;
  return reports.length === 0 || unloaded ? withoutReport(attempt, exit) : evidence;
}

function withoutReport({ reports }: Attempt, { code, signal, cutShort }: Exit): SuiteEvidence {
  if (cutShort) return { tests: [], problems: [] };
  if (signal) return only("stray", `The command died of ${signal} before it wrote a report.`);
  const place = reports.join(", ");
  if (code !== 0) return only("load", `The command exited with ${code} and reported no test at ${place}.`);
  return only(
    "protocol",
    `The command passed but wrote no JUnit report at ${place}. Give \`reports\` the path or glob that it writes, ` +
      "from its working directory.",
  );
}

const only = (kind: Problem["kind"], message: string): SuiteEvidence => ({ tests: [], problems: [{ kind, message }] });
