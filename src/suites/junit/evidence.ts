import type { Problem, SuiteEvidence, TestResult } from "../../evidence/suite_evidence.ts";
import { escapeName, numberRepeats } from "../../evidence/test_id.ts";
import { classifyFailure } from "./classify.ts";
import { withHooksFolded } from "./hooks.ts";
import type { JUnitCase, JUnitReport } from "./reader.ts";

/** `root` is the workspace, whose path differs from one attempt to the next and so cannot be part of an ID. */
export function evidenceOfReports(reports: JUnitReport[], root: string): SuiteEvidence {
  const resultOf = ({ suites, name, attributes, status, failure }: JUnitCase): TestResult => {
    const group = attributes.classname || suites.at(-1);
    const names = group ? [group, name] : [name];
    const id = names.map((each) => escapeName(each.replaceAll(`${root}/`, ""))).join("/");
    return {
      id,
      status,
      ...failure && { failure: classifyFailure(failure, { className: attributes.classname, name }) },
    };
  };
  // pytest reports a module that it could not import as a test.
  const { tests = [], unloaded = [] } = Object.groupBy(
    reports.flatMap((report) => withHooksFolded(report.cases)),
    ({ failure }) => failure?.element === "error" && failure.message === "collection failure" ? "unloaded" : "tests",
  );
  const problems = [
    ...unloaded.map(({ name, failure }): Problem => ({ kind: "load", message: `${name}: ${failure?.details}` })),
    ...reports.flatMap((report) => report.suiteFailures)
      .map((failure): Problem => ({ kind: "stray", message: failure.message || failure.details })),
  ];
  return { tests: numberRepeats(tests.map(resultOf)), problems };
}
