// Reads JUnit XML as its many writers spell it, and leaves to each adapter what a failure means.
import { parseXml, XmlElement } from "../../deps/xml.ts";

export interface JUnitFailure {
  element: "failure" | "error";
  type: string;
  message: string;
  /** The element's text: usually the message again, and a stack trace. */
  details: string;
  attributes: Partial<Record<string, string>>;
}

export interface JUnitCase {
  /** The names of the suites around it, outermost first. */
  suites: string[];
  name: string;
  attributes: Partial<Record<string, string>>;
  status: "passed" | "failed" | "skipped";
  /** That of the first try. */
  failure?: JUnitFailure;
}

export interface JUnitReport {
  /** In the order of the document. */
  cases: JUnitCase[];
  /** Failures that stand in a suite, outside any case. */
  suiteFailures: JUnitFailure[];
}

/** `undefined` for XML of another kind. Throws if the bytes are not XML. */
export function readJUnit(bytes: Uint8Array): JUnitReport | undefined {
  const root = parseXml(withoutControls(decode(bytes))).root!;
  if (!isSuite(root)) return undefined;
  const report: JUnitReport = { cases: [], suiteFailures: [] };
  const visit = (suite: XmlElement, outer: string[]) => {
    const suites = suite.name === "testsuite" ? [...outer, suite.attributes.name ?? ""] : outer;
    for (const child of elementsOf(suite)) {
      if (isSuite(child)) visit(child, suites);
      else if (child.name === "testcase") report.cases.push(caseOf(child, suites));
      else if (child.name === "error" || child.name === "failure") report.suiteFailures.push(failureOf(child));
    }
  };
  visit(root, []);
  return report;
}

const isSuite = ({ name }: XmlElement) => name === "testsuites" || name === "testsuite";
const elementsOf = (parent: XmlElement) => parent.children.filter((child) => child instanceof XmlElement);

/** GoogleTest and CTest say in an attribute that a test did not run. */
const NOT_RUN = /^(notrun|disabled|skipped|suppressed)$/i;

function caseOf(element: XmlElement, suites: string[]): JUnitCase {
  const { attributes } = element;
  const children = elementsOf(element);
  const first = (name: RegExp) => children.find((child) => name.test(child.name));
  // Surefire writes `flaky...` for the tries before one that passed, and `rerun...` for those after the first.
  const failed = first(/^flaky(Failure|Error)$/) ?? first(/^error$/) ?? first(/^failure$/);
  const test = { suites, name: attributes.name ?? "", attributes };
  if (first(/^skipped$/)) return { ...test, status: "skipped" };
  if (failed) return { ...test, status: "failed", failure: failureOf(failed) };
  const ran = !NOT_RUN.test(attributes.status ?? "") && !NOT_RUN.test(attributes.result ?? "");
  return { ...test, status: ran ? "passed" : "skipped" };
}

function failureOf(element: XmlElement): JUnitFailure {
  const trace = elementsOf(element).find((child) => child.name === "stackTrace") ?? element;
  return {
    element: /error$/i.test(element.name) ? "error" : "failure",
    type: element.attributes.type?.trim() ?? "",
    message: element.attributes.message ?? "",
    details: trace.text.trim(),
    attributes: element.attributes,
  };
}

/** An XML document names its own encoding: by a byte-order mark, else in its declaration. */
function decode(bytes: Uint8Array): string {
  const head = String.fromCharCode(...bytes.subarray(0, 200));
  const marked = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[head.slice(0, 2)];
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([\w.:-]+)/i.exec(head)?.[1];
  return new TextDecoder(marked ?? declared ?? "utf-8").decode(bytes).trimStart();
}

// deno-lint-ignore no-control-regex
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]|&#x0*(?:[0-8bcef]|1[\da-f]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);/gi;

/** XML forbids control characters, but many writers copy them from a test's coloured output. */
function withoutControls(text: string): string {
  return text.replace(FORBIDDEN, "\ufffd");
}
