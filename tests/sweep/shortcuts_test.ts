// What a sweep does to save time must not change a verdict.
import assert from "node:assert/strict";
import { eventLog } from "../support/campaigns.ts";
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

const verdictsOn = ({ result }, wanted) =>
  result.results.filter(({ line }) => line === wanted).map(({ verdict }) => verdict);
const fillers = (count) => `for (let index = 0; index < ${count}; index++) test("other " + index, () => {});`;

const OPENINGS = {
  "mocha()": "const test = it;",
  "jest()": "",
  "vitest({ arguments: ['--globals'] })": "",
  "nodeTest()": 'const test = require("node:test");',
  "denoTest({ arguments: ['-A'] })": "const test = Deno.test;",
};

for (const [suite, opening] of Object.entries(OPENINGS)) {
  scenario(
    `${suite}: a fault that an earlier test hides survives, though a later test alone would fail`,
    async (project) => {
      project.frameworks().config(`{ test: h.${suite} }`).write({
        "package.json": '{ "type": "commonjs" }',
        "table.js": `let table;
        const load = exports.load = () => { table = table || { one: 1 }; };
        exports.get = (name) => {
          load();
          return table[name];
        };`,
        "test/table.test.js": `${opening} const { load, get } = require("../table.js");
        test("loads", () => void load());
        test("gets", () => require("node:assert").equal(get("one"), 1));
        ${fillers(4)}`,
      });
      const { report } = await project.campaign(["sweep", "table.js:3-6"]);
      assert.deepEqual([verdictsOn(report, 3), verdictsOn(report, 4)], [["caught"], ["survived"]]);
    },
    ["npm:current", "node>=22"],
  );
}

scenario("mocha: a try loads only its own test file, unless the others have a say", async (project) => {
  const loads = eventLog(project);
  const testFile = (body) => `const test = it, assert = require("node:assert"), code = require("../code.js"); ${body}`;
  project.frameworks().config("{ test: h.mocha(), writable: ['../outside'] }").write({
    "code.js": [
      "exports.sum = (a, b) => a + b;",
      "exports.half = (n) => n / 2;",
      "exports.size = (n) => n * 3;",
      "exports.state = {}; exports.level = () => exports.state.isSet || 2 - 1;",
      "exports.finish = () => { exports.isBusy = false; };",
    ].join("\n"),
    "test/a.js": testFile(`test("sums", () => assert.equal(code.sum(1, 2), 3));
      test("sizes", () => assert.equal(code.size(1), 3));
      test("levels", () => assert.equal(code.level(), 1));
      test("finishes", () => code.finish());`),
    "test/b.js": testFile('test("halves", () => isEqual(code.half(4), 2));'),
    "test/c.js": testFile(`globalThis.isEqual = assert.equal; new Array(code.size(1)); ${fillers(200)}
      test("is idle", () => assert.ok(!code.isBusy));
      require("node:fs").appendFileSync(${
      JSON.stringify(loads.path)
    }, process.env.HENI_CASE_ID + " " + process.env.HENI_ROLE + "\\n");`),
    "test/d.js": testFile('beforeEach(() => void (code.state.isSet = 1)); test("hooked", () => {});'),
  });
  const { report } = await project.campaign(["sweep", "code.js", "--jobs", "1"]);
  const [sum, half, size, level] = resultsOf(report, "ArithmeticOperator");
  assert.equal(sum.caughtBy.testId, "test/a.js/sums");
  assert.ok(!loads.lines().includes(`${sum.caseId} candidate`));
  assert.equal(half.caughtBy.testId, "test/b.js/halves");
  assert.ok(loads.lines().includes(`${half.caseId} candidate`));
  assert.deepEqual([size.verdict, level.verdict], ["unexpected-build-failure", "uncovered"]);
  assert.equal(resultsOf(report, "BooleanLiteral")[0].caughtBy.testId, "test/c.js/is idle");

  const fresh = await project.campaign(["sweep", "code.js", "--fresh"]);
  assert.deepEqual(
    Object.values(fresh.verdicts),
    report.result.results.map(({ verdict }) => verdict.replace("uncovered", "survived")),
  );
}, ["npm:current", "node>=22"]);

scenario("an endless loop that runs out of room is a hang, with --fresh too", async (project) => {
  project.config("{ test: h.nodeTest({ memoryLimitMb: 400, timeoutSeconds: 60 }) }").write({
    "code.js": [
      "exports.rows = (more = false) => { const all = []; while (more) all.push(new Array(1000).fill(0)); };",
      'exports.text = (more = false) => { let all = ""; while (more) all += globalThis.line; };',
      "exports.block = (large = false) => Buffer.alloc(large ? 6e8 : 1, 1);",
    ].join("\n"),
    "code.test.js": `const test = require("node:test"), code = require("./code.js");
      test("rows", () => code.rows());
      test("text", () => { globalThis.line = "-".repeat(100); code.text(); });
      test("block", async () => {
        if ((globalThis.kept = code.block())?.length > 1) await new Promise((wake) => setTimeout(wake, 5000));
      });`,
  });
  for (const flags of [[], ["--fresh"]]) {
    const { report } = await project.campaign(["sweep", "code.js", ...flags]);
    assert.deepEqual(
      resultsOf(report, "BooleanLiteral").map(({ verdict }) => verdict),
      ["timed-out", "timed-out", "wrong-failure"],
    );
  }
}, ["node"]);

for (const framework of ["jest", "mocha"]) {
  scenario(`${framework}: a test file that ends the process hides no later file's failure`, async (project) => {
    const opening = 'const test = it, code = require("../code.js");';
    project.frameworks().config(`{ test: h.${framework}() }`).write({
      "package.json": "{}",
      "code.js": "exports.isSeen = () => false;\nexports.isUnseen = () => false;",
      "test/a.test.js": `${opening} test("exits", () => { if (code.isSeen() || code.isUnseen()) process.exit(1); });`,
      "test/b.test.js":
        `${opening} test("passes", () => {}); test("exits", () => { if (code.isSeen()) process.exit(1); });`,
      "test/c.test.js": `${opening} test("sees", () => require("node:assert").ok(!code.isSeen()));`,
    });
    for (const flags of [[], ["--fresh"]]) {
      const { report } = await project.campaign(["sweep", "code.js", ...flags]);
      assert.deepEqual(
        resultsOf(report, "BooleanLiteral").map(({ verdict, caughtBy }) => [verdict, caughtBy?.testId]),
        [["caught", "test/c.test.js/sees"], ["wrong-failure", undefined]],
      );
    }
  }, ["npm:current", "node>=22"]);
}

scenario("jest: a promise that is rejected after its file has ended does not cost the host", async (project) => {
  const starts = eventLog(project);
  project.frameworks().config("{ test: h.jest(), writable: ['../outside'] }").write({
    "package.json": "{}",
    "jest.config.js": `require("node:fs").appendFileSync(${JSON.stringify(starts.path)}, "start\\n");`,
    "code.js": "exports.isBroken = () => false;",
    "code.test.js": `const { isBroken } = require("./code.js");
      test("forgets to wait", () => {
        if (isBroken() !== false) new Promise((wake) => setTimeout(wake, 12)).then(() => expect(1).toBe(2));
        expect(isBroken()).toBe(false);
      });`,
  });
  const { verdicts } = await project.campaign(["sweep", "code.js:1", "--jobs", "1"]);
  assert.deepEqual([Object.values(verdicts), starts.lines()], [["caught", "caught"], ["start"]]);
}, ["npm:current", "node>=22"]);
