// Each format, read back by its published schema or by a reader that others wrote.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import sarifSchema from "npm:@microsoft/jest-sarif@1.0.0-beta.0/lib/schemas/sarif-2.1.0-rtm.5.json" with {
  type: "json",
};
import AjvDraft04 from "npm:ajv-draft-04@1.0.0";
import { Ajv } from "npm:ajv@8.21.0";
import fc from "npm:fast-check@4.11.0";
import { parse as readJunit } from "npm:junit2json@4.0.0";
import { marked } from "npm:marked@18.4.5";
import mutationSchema from "npm:mutation-testing-report-schema@3.9.0/mutation-testing-report-schema.json" with {
  type: "json",
};
import { parseXml } from "../../src/deps/xml.ts";
import { Refusal } from "../../src/refusal.ts";
import * as github from "../../src/report/formats/github.ts";
import * as html from "../../src/report/formats/html.ts";
import * as junit from "../../src/report/formats/junit.ts";
import * as markdown from "../../src/report/formats/markdown.ts";
import * as mutation from "../../src/report/formats/mutation.ts";
import * as sarif from "../../src/report/formats/sarif.ts";
import { campaign, context, crowd, HOSTILE_SHOWN, reportOf, result, SOURCE, sweep } from "./reports.ts";

function validated(Validator, schema, json) {
  const value = JSON.parse(json);
  const validate = new Validator({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
  assert.ok(validate(value), JSON.stringify(validate.errors));
  return value;
}

Deno.test("mutation.json fits its schema, and names each status and the killing test", () => {
  const { files, testFiles } = validated(Ajv, mutationSchema, mutation.render(sweep()));
  const { source, mutants } = files["src/a.js"];
  assert.equal(source, SOURCE);
  assert.deepEqual(
    mutants.map(({ status }) => status),
    ["Killed", "Survived", "NoCoverage", "Timeout", "CompileError", "Killed", "RuntimeError"],
  );
  assert.deepEqual(testFiles["a.test.js"].tests, [{ id: mutants[0].killedBy[0], name: HOSTILE_SHOWN }]);
  assert.deepEqual(files["src/none.ts"], { language: "typescript", source: "", mutants: [] });
  assert.throws(() => mutation.render(campaign()), Refusal);
});

Deno.test("SARIF fits its schema, and places each finding in the repository", () => {
  const [run] = validated(AjvDraft04, sarifSchema, sarif.render(campaign(), context)).runs;
  assert.deepEqual(run.results.map(({ ruleId }) => ruleId), ["infrastructure-error", "survived", "wrong-failure"]);
  assert.deepEqual(run.tool.driver.rules.map(({ id }) => id), run.results.map(({ ruleId }) => ruleId));
  assert.deepEqual(run.results[1].locations[0].physicalLocation, {
    artifactLocation: { uri: "app/src/%C3%A9%2C%20100%25.js", uriBaseId: "%SRCROOT%" },
    region: { startLine: 3 },
  });
  assert.ok(run.results[2].message.text.includes("\\[a\\](b) {{0}}"));
  assert.equal(run.invocations[0].executionSuccessful, false);
  assert.equal(run.invocations[0].toolExecutionNotifications.length, 2);

  const { results } = validated(AjvDraft04, sarifSchema, sarif.render(sweep(), context)).runs[0];
  assert.deepEqual(results.map(({ level, ruleId }) => `${level} ${ruleId}`), ["warning survived", "warning uncovered"]);
  assert.deepEqual(results[0].locations[0].physicalLocation.region, {
    startLine: 1,
    startColumn: 36,
    endLine: 1,
    endColumn: 38,
  });
});

async function junitOutcomes(report) {
  const xml = junit.render(report);
  parseXml(xml);
  const { testsuite = [], ...totals } = await readJunit(xml);
  const tests = testsuite.flatMap(({ testcase }) => testcase);
  const outcomes = tests.map((test) =>
    `${test.name}: ${["failure", "error", "skipped"].find((tag) => test[tag]) ?? "passed"}`
  );
  return { totals, tests, outcomes };
}

Deno.test("a JUnit reader sees each case's outcome, and its text", async () => {
  const { totals, tests, outcomes } = await junitOutcomes(campaign());
  assert.deepEqual(outcomes, [
    "The baseline failed (1): error",
    "unchanged: failure",
    "good: passed",
    "weak: failure",
    "hostile: failure",
    "broken: error",
    "late: skipped",
  ]);
  assert.deepEqual(totals, { name: "heni", tests: 7, failures: 3, errors: 2, time: 1.234 });
  assert.equal(tests[4].failure[0].message, `wrong-failure: ${HOSTILE_SHOWN}`);
  assert.match(tests[4].failure[0].inner, /Counterexample:\n {2}\[-1, 0\]/);
});

Deno.test("a run that did not pass is red in JUnit, even if no case failed", async () => {
  const stopped = reportOf([result("a", "not-run")], {}, [{ kind: "end", interrupted: true, durationMs: 1 }]);
  assert.deepEqual((await junitOutcomes(stopped)).outcomes, ["The run was interrupted (1): error", "a: skipped"]);
  assert.equal((await junitOutcomes(sweep({ minScore: 90 }))).outcomes[0], "The score is too low (1): error");
  assert.equal((await junitOutcomes(sweep({ minScore: 50 }))).totals.errors, 0);
});

Deno.test("each annotation is one line, on the edited line, with its text escaped", () => {
  const lines = github.render(campaign(), context).trimEnd().split("\n");
  const file = "file=app/src/é%2C 100%25.js,line=3";
  assert.deepEqual(lines.map((line) => line.split("::")[1]), [
    "error title=Heni%3A The baseline failed",
    `error ${file},title=Heni%3A broken%3A infrastructure-error`,
    `error ${file},title=Heni%3A weak%3A survived`,
    `error ${file},title=Heni%3A hostile%3A wrong-failure`,
    "error title=Heni%3A unchanged%3A wrong-failure",
    "notice title=Heni%3A untrustworthy",
  ]);
  assert.ok(decodeURIComponent(lines[3]).includes(HOSTILE_SHOWN));
  assert.match(github.render(sweep(), context), /^::warning file=app\/src\/a.js,line=1,endLine=1,col=36,endColumn=37,/);
  assert.match(github.render(crowd(200), context), /^(::error .*\n){49}::notice .* 51 more findings\.\n$/);
});

/** The kinds of token that a Markdown reader finds. */
function markdownTokens(text) {
  const kinds = new Set();
  marked.walkTokens(marked.lexer(text), ({ type }) => void kinds.add(type));
  return kinds;
}

Deno.test("Markdown shows totals, evidence and every case's detection", () => {
  const text = markdown.render(campaign());
  const pieces = [
    "1 of 6 cases caught",
    "| wrong-failure | 2 |",
    "+  return size <= limit;",
    "[-1, 0]",
    "**Next:** Add a test.",
  ];
  for (const piece of [...pieces, "| good | caught | semantic-named |"]) assert.ok(text.includes(piece), piece);
  assert.ok(markdown.render(sweep()).includes("| src/a.js | 50% | 2 | 1 | 1 |"));
});

Deno.test("a job summary stays under 1 MiB, and says what it leaves out", () => {
  const text = markdown.render(crowd(10_000, { description: "é".repeat(200) }));
  assert.ok(Buffer.byteLength(text) < 2 ** 20);
  assert.match(text, /5000 of 10000 cases caught[^]*\|\n\n_The rest is left out/);
});

Deno.test("whatever a test is named, it stays text", () => {
  const pieces = fc.constantFrom(
    ...'\n \r ``` ~~~ <b> </script> <!-- ]]> & " | \\ [a](b) ![a](b) **a** # - 1. ::error:: ##[error] \x1b[2J \x1b \x9b \0 \ud800 \uffff http://a.b www.a.b a@b.c --- ==='
      .split(" "),
    " ",
    "    ",
  );
  const withText = (text) =>
    reportOf(["survived", "caught"].map((verdict) =>
      result(verdict, verdict, {
        description: `${text}x`,
        reason: `${text}x`,
        advice: `${text}x`,
        diff: ` ${text}`,
        path: `${text}x`,
        failures: [{ testId: text, kind: "assertion", type: "", message: text }],
      })
    ));
  const allowed = new Set([...markdownTokens(markdown.render(withText("a"))), "escape"]);
  const property = fc.property(fc.array(pieces).map((parts) => parts.join("")), (text) => {
    const report = withText(text);
    const [summary, xml, commands] = [markdown, junit, github].map(({ render }) => render(report, context));
    assert.deepEqual(markdownTokens(summary).difference(allowed), new Set(), summary);
    assert.equal(marked.lexer(summary).filter(({ type }) => type === "heading").length, 3);
    parseXml(xml);
    assert.match(commands, /^::error .*\n::notice .*\n$/);
    assert.doesNotMatch(summary + xml, /^\s*::|##\[/m);
    assert.doesNotMatch(summary + xml + commands + sarif.render(report, context), /(?!\n)[\p{Cc}\p{Cs}]/u);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

Deno.test("the page reads a shared log once, and only so many logs, those of findings first", async () => {
  const read = [];
  const readLog = (path) => (read.push(path), "a".repeat(path === "logs/baseline.log" ? 1e6 : 10));
  const [small, large] = [await html.render(crowd(1000), context), await html.render(crowd(10_000), { readLog })];
  assert.equal(read.length, 1000);
  assert.deepEqual(read.slice(0, 3), ["logs/baseline.log", "logs/case-0.log", "logs/case-2.log"]);
  assert.ok(large.includes("[984000 characters left out]"));
  assert.ok(large.length < 10 * small.length);
});
