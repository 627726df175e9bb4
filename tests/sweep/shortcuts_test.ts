// What a sweep does to save time must not change a verdict.
import assert from "node:assert/strict";
import { scenario } from "../support/project.ts";

const resultsOf = ({ result }, operator) => result.results.filter(({ generated }) => generated.operator === operator);

// With its fault, each line waits for something that is easy to overlook, but for the first, which waits for nothing.
const WAITS = [
  "() => {}",
  "(done) => setTimeout(done, 200).unref()",
  // This is past the budget of a host that is busy.
  "(done) => setTimeout(done, 2500)",
  '(done) => AbortSignal.timeout(200).addEventListener("abort", () => done())',
  '(done) => require("node:crypto").pbkdf2("", "", 2e5, 8, "sha1", () => done())',
  '(done) => require("node:child_process").spawn("sleep", ["0.2"], { stdio: "ignore" }).on("exit", done).unref()',
];

const HEADERS = {
  mocha: "const test = (name, body) => it(name, body).timeout(60_000);",
  jest: "jest.setTimeout(60_000);",
  vitest: 'import { test, vi } from "vitest"; vi.setConfig({ testTimeout: 60_000 });',
};

for (const [framework, header] of Object.entries(HEADERS)) {
  scenario(`${framework}: only a test that waits for nothing has its time limit fired early`, async (project) => {
    const load = framework === "vitest"
      ? 'import waits from "../waits.cjs";'
      : 'const waits = require("../waits.cjs");';
    project.frameworks().config(`{ test: h.${framework}() }`).write({
      "package.json": "{}",
      "waits.cjs": WAITS.map((wait, index) =>
        `exports.w${index} = () => new Promise(false ? ${wait} : (done) => done());`
      ).join("\n"),
      "test/waits.test.js": `${header} ${load}
        for (let index = 0; index < ${WAITS.length}; index++) test("w" + index, () => waits["w" + index]());`,
    });
    const { report } = await project.campaign(["sweep", "waits.cjs"]);
    const [stalled, ...others] = resultsOf(report, "BooleanLiteral");
    assert.match(stalled.reason, /^The framework's own timeout fired in test\/waits.test.js\/w0/);
    assert.deepEqual(others.map(({ verdict }) => verdict), WAITS.slice(1).map(() => "survived"));
  }, ["npm:current", "node>=22"]);
}

scenario(
  "a loop in another file is stopped from the faulty function, but not a long sum that ends",
  async (project) => {
    project.config("{ test: h.nodeTest() }").write({
      "code.js": `exports.advance = (cursor) => { cursor.at++; };
      const known = [0, 1];
      exports.fibonacci = function f(n) { return n < 2 ? n : false ? f(n - 1) + f(n - 2) : known[n] ??= f(n - 1) + f(n - 2); };`,
      "code.test.js": `const { advance, fibonacci } = require("./code.js"), test = require("node:test");
      test("ends", () => { for (const cursor = { at: 0 }; cursor.at < 3;) advance(cursor); });
      test("sums", () => require("node:assert").equal(fibonacci(30), 832040));`,
    });
    const { report } = await project.campaign(["sweep", "code.js"]);
    const hangs = report.result.results.filter(({ line }) => line === 1);
    assert.deepEqual(hangs.map(({ reason }) => reason), ["A loop did not end.", "A loop did not end."]);
    assert.equal(resultsOf(report, "BooleanLiteral")[0].verdict, "survived");
  },
  ["node"],
);

scenario("a file that one fault leaves in the workspace decides no other's verdict", async (project) => {
  const harmless = Array.from({ length: 4 }, (_, index) => `exports.a${index} = ${index} + 1;\n`).join("");
  project.config("{ test: h.nodeTest() }").write({
    "code.js": `${harmless}exports.litters = 1 - 1;\nexports.skips = 2 - 2;\n${harmless}`,
    "code.test.js": `const fs = require("node:fs"), code = require("./code.js");
      require("node:test")("runs", () => {
        if (code.litters) fs.writeFileSync("litter", "");
        if (code.skips && !fs.existsSync("litter")) throw new Error("skipped");
      });`,
  });
  const { report } = await project.campaign(["sweep", "code.js", "--jobs", "1"]);
  const caught = resultsOf(report, "ArithmeticOperator").filter(({ verdict }) => verdict !== "survived");
  assert.deepEqual(caught.map(({ line, verdict }) => [line, verdict]), [[6, "caught"]]);
}, ["node"]);
