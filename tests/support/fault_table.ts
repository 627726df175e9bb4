// The one table of faults that every built-in adapter must judge alike, by default and with --fresh.
import assert from "node:assert/strict";
import { assertVerdicts, type Files, type Project, scenario } from "./project.ts";

export interface Framework {
  /** The suite, as config text with the builders as `h`, given its options as text. */
  suite: (options: string) => string;
  /** A project whose `source` holds `size < 5` and `remark: one`, and `READY = 1` if a hook checks that. */
  files: Files;
  source: string;
  needs: string[];
  prepare?: (project: Project) => unknown;
  /** The test that fails if 5 fits. Another test fails if 6 fits. */
  intended: string;
  skipped: string;
  /** What replaces `size < 5` to let 6 alone fit, to let both fit, to raise an error that is no assertion, to hang. */
  sibling: string;
  both: string;
  raises: string;
  hangs: string;
  /** Text in the error that `raises` causes. */
  raised: string;
  /** Whether the framework tells a hook's failure from the test's own. */
  hooks: boolean;
}

export function testFaultTable(name: string, framework: Framework): void {
  scenario(`${name}: the table of faults, by default and with --fresh`, async (project) => {
    const { intended, source, raises, raised } = framework;
    const limit = "size < 5";
    const table = [
      { id: "boundary", text: "size <= 5", verdict: "caught" },
      { id: "remark", old: "remark: one", text: "remark: two", verdict: "survived" },
      { id: "sibling", text: framework.sibling, verdict: "wrong-failure" },
      { id: "both", text: framework.both, verdict: "wrong-failure" },
      { id: "both-narrowed", text: framework.both, narrow: true, verdict: "caught" },
      { id: "raises", text: raises, narrow: true, verdict: "wrong-failure" },
      { id: "raises-declared", text: raises, narrow: true, options: { throws: raised }, verdict: "caught" },
      { id: "other-message", text: "size <= 5", narrow: true, options: { message: "?!" }, verdict: "wrong-failure" },
      { id: "syntax", text: "size < <", verdict: "unexpected-build-failure" },
      { id: "skipped", text: "size <= 5", narrow: true, test: framework.skipped, verdict: "uncovered" },
      { id: "unknown", text: "size <= 5", narrow: true, test: `${intended}x`, verdict: "uncovered" },
      { id: "hang", text: framework.hangs, narrow: true, suite: "{ timeoutSeconds: 6 }", verdict: "timed-out" },
      { id: "after-hang", text: "size <= 5", narrow: true, verdict: "caught" },
      ...framework.hooks ? [{ id: "hook", old: "READY = 1", text: "READY = 2", verdict: "infrastructure-error" }] : [],
    ] as Row[];
    const json = JSON.stringify;
    const cases = table.map((row) =>
      `h.fault("${row.id}", {
        description: "${row.id}",
        edits: [h.replace(...${json([source, row.old ?? limit, row.text])})],
        expect: h.failsTests(${json(row.test ?? intended)}, ${json(row.options ?? {})}),
        select: "${row.narrow ? "expected" : "all"}",
        test: ${framework.suite(row.suite ?? "{}")},
      })`
    );
    project.write(framework.files).config(`{ test: ${framework.suite("{}")}, cases: [${cases}] }`);
    await framework.prepare?.(project);

    const expected = Object.fromEntries(table.map((row) => [row.id, row.verdict]));
    assertVerdicts(await project.run(), expected);
    // A hang costs its whole budget, and a new process is no different the second time.
    const { hang: _, ...quick } = expected;
    assertVerdicts(await project.run(["--fresh", ...Object.keys(quick).flatMap((id) => ["--case", id])]), quick);
    const listed: { tests: { id: string }[] } = JSON.parse((await project.heni(["tests", "--json"])).stdout);
    assert.ok(listed.tests.some((test) => test.id === intended));
  }, framework.needs);
}

interface Row {
  id: string;
  old?: string;
  text: string;
  verdict: string;
  narrow?: boolean;
  test?: string;
  suite?: string;
  options?: object;
}

/** The parts of a row that JavaScript frameworks share: `tests` follows the imports of `assert`, `fits` and `READY`. */
export function javaScriptRow(tests: string): Omit<Framework, "suite" | "needs"> {
  return {
    files: {
      "package.json": '{"type":"module"}',
      "src/box.js": "export const READY = 1; // remark: one\nexport function fits(size) { return size < 5; }\n",
      "test/box.test.js":
        `import assert from "node:assert/strict";\nimport { fits, READY } from "../src/box.js";\n${tests}`,
    },
    source: "src/box.js",
    intended: "test/box.test.js/box/rejects 5 (a~1b)",
    skipped: "test/box.test.js/box/put off",
    sibling: "size < 5 || size === 6",
    both: "true",
    raises: "size < undeclared",
    hangs: "(() => { while (true); })()",
    raised: "ReferenceError",
    hooks: true,
  };
}

/** The tests of `javaScriptRow` for a framework with `describe`, `it` and `beforeEach`. */
export const DESCRIBED_TESTS = `describe("box", () => {
  beforeEach(() => { assert.equal(READY, 1); });
  it("rejects 5 (a/b)", () => { assert.equal(fits(5), false); });
  it("rejects 5 (a/b) and 6", () => { assert.equal(fits(6), false); });
  it("twin", () => {});
  it("twin", () => {});
  it.skip("put off", () => {});
});
`;
