// The formats, from a real run through the command line.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse as readJunit } from "npm:junit2json@4.0.0";
import { scenario } from "../support/project.ts";
import { inBrowser } from "./browser.ts";

const NAME = "</script><b>\n::error::";

scenario("a real run is shown in every format, and annotates its job", async (project) => {
  project.write({
    "limit.mjs": "// The limit.\nexport const allowed = (n) => n < 3;\n",
    "limit.test.mjs": `import assert from "node:assert/strict";
      import { test } from "node:test";
      import { allowed } from "./limit.mjs";
      test(${JSON.stringify(NAME)}, () => { console.error("\\x1b[31mred\\x1b[0m"); assert.ok(!allowed(3)); });
      test("other", () => {});`,
  }).config(`{ test: h.nodeTest(), cases: [h.fault("edge", {
    description: "The edge", edits: [h.replace("limit.mjs", "<", "<=")], expect: h.failsTests("limit.test.mjs/other"),
  })] }`);
  const summary = join(project.scratch, "summary.md");
  const run = await project.run([], { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary });
  assert.deepEqual(run.stderr.match(/^\s*::[^:]*/gm), [
    "::error file=limit.mjs,line=2,title=Heni%3A edge%3A wrong-failure",
    "::notice title=Heni%3A failed",
  ]);

  const shown = async (format) => (await project.heni(["report", run.output, "--format", format])).stdout;
  assert.equal(await shown("markdown"), readFileSync(summary, "utf8"));
  assert.match((await readJunit(await shown("junit"))).testsuite[0].testcase[0].failure[0].inner, /script><b>\n/);
  assert.equal(JSON.parse(await shown("sarif")).runs[0].results[0].ruleId, "wrong-failure");
  assert.equal(await shown("html"), readFileSync(join(run.output, "report.html"), "utf8"));
  await inBrowser(async (open) => {
    const page = await open(join(run.output, "report.html"));
    assert.equal(await page.textContent(".removed mark"), "<");
    assert.match(await page.textContent("dl"), /script><b>\n::error:: failed by an assertion/);
  });
}, ["node", "chromium"]);
