import assert from "node:assert/strict";
import { DESCRIBED_TESTS, javaScriptRow, testFaultTable } from "../support/fault_table.ts";
import { assertVerdicts, scenario } from "../support/project.ts";
import { configOf, type Fault, verdictsOf } from "./jest_faults.ts";

const row = javaScriptRow(DESCRIBED_TESTS);
const scripts = { test: "NODE_OPTIONS=--experimental-vm-modules jest" };
testFaultTable("jest, with native ES modules", {
  ...row,
  files: { ...row.files, "package.json": JSON.stringify({ type: "module", scripts, jest: { transform: {} } }) },
  suite: (options) => `h.jest(${options})`,
  needs: ["npm:current"],
  prepare: (project) => project.frameworks(),
});

const SOURCE = `let tries = 0;
module.exports = {
  upper: 1, lower: 1, each: 1, twin: 1, shot: 1, counted: 1, list: [1], broken: 1, together: 1, callback: 1, own: 1,
  before: 1, after: 1, focus: 1, custom: 1, prepared: 1,
  flaky: () => ++tries > 0,
  slow: () => Promise.resolve(),
  late: () => {},
  small: (n) => n < 1000,
};
`;
const TESTS = `const s = require("./source.js");
const fc = require("fast-check");
jest.retryTimes(2);
test("Case (a+b) é", () => expect(s.upper).toBe(1));
test("case (a+b) é", () => expect(s.lower).toBe(1));
test.each([1, 2])("each %i", (n) => expect(n === 2 ? s.each : 1).toBe(1));
test("twin", () => {});
test("twin", () => expect(s.twin).toBe(1));
test("snapshot", () => expect(s.shot).toMatchSnapshot());
test("counted", () => { expect.assertions(1); if (s.counted) expect(1).toBe(1); });
test("refused by a matcher", () => expect(s.list).toContain(1));
test.failing("failing", () => expect(s.broken).toBe(2));
test("flaky", () => expect(s.flaky()).toBe(true));
test("slow", () => s.slow(), 200);
test("callback", (done) => { setTimeout(() => { expect(s.callback).toBe(1); done(); }); }, 300);
test("late", async () => { s.late(); await new Promise((wake) => setTimeout(wake, 20)); });
test("own throw", () => {
  if (s.own !== 1) throw new Error("not one");
});
test("custom matcher", () => expect(s.custom).toBeOne());
test("property", () => {
  fc.configureGlobal({ numRuns: 50 });
  fc.assert(fc.property(fc.nat(), (n) => n >= 0));
  fc.assert(fc.property(fc.nat(999), (n) => { expect(s.small(n)).toBe(true); }));
});
describe("hooks", () => {
  beforeAll(() => expect(s.before).toBe(1));
  afterAll(() => expect(s.after).toBe(1));
  test("served", () => {});
});
describe("snapshot in a hook", () => {
  beforeEach(() => expect(s.prepared).toMatchInlineSnapshot("1"));
  test("served", () => {});
});
test.todo("todo");
`;
const HAZARDS = {
  "package.json": JSON.stringify({
    jest: {
      bail: 1,
      collectCoverage: true,
      coverageThreshold: { global: { functions: 100 } },
      setupFilesAfterEnv: ["<rootDir>/setup.js"],
      transformIgnorePatterns: ["<rootDir>/node_modules/", "/node_modules/", "source"],
    },
  }),
  "setup.js": "expect.extend({ toBeOne: (n) => ({ pass: n === 1, message: () => 'not one' }) });",
  "source.js": SOURCE,
  "a.test.js": TESTS,
  "b.test.js": `const s = require("./source.js");
test.concurrent("first", async () => { await new Promise((wake) => setTimeout(wake, 5)); });
test.concurrent("second", async () => expect(s.together).toBe(1));`,
  "c.test.js": `const s = require("./source.js");
test.only("focused", () => {});
test("left out", () => expect(s.focus).toBe(1));`,
};

const flip = (name: string, test: string, verdict: string, more = {}): Fault => (
  { id: name, old: `${name}: 1`, text: `${name}: 0`, test, verdict, ...more }
);
const FAULTS: Fault[] = [
  flip("upper", "a.test.js/Case (a+b) é", "caught"),
  flip("lower", "a.test.js/Case (a+b) é", "survived"),
  flip("each", "a.test.js/each 2", "caught"),
  flip("twin", "a.test.js/twin~2", "caught"),
  flip("shot", "a.test.js/snapshot", "caught"),
  flip("counted", "a.test.js/counted", "caught"),
  flip("own", "a.test.js/own throw", "caught"),
  flip("custom", "a.test.js/custom matcher", "caught", { all: true }),
  flip("callback", "a.test.js/callback", "caught"),
  flip("together", "b.test.js/second", "caught"),
  flip("focus", "c.test.js/left out", "uncovered"),
  flip("before", "a.test.js/hooks/served", "infrastructure-error"),
  flip("after", "a.test.js/hooks/served", "infrastructure-error"),
  flip("prepared", "a.test.js/snapshot in a hook/served", "infrastructure-error"),
  { id: "refused", old: "[1]", text: "null", test: "a.test.js/refused by a matcher", verdict: "caught" },
  { id: "failing", old: "broken: 1", text: "broken: 2", test: "a.test.js/failing", verdict: "caught" },
  { id: "retried", old: "tries > 0", text: "tries > 1", test: "a.test.js/flaky", verdict: "caught" },
  { id: "slow", old: "Promise.resolve()", text: "new Promise(() => {})", test: "a.test.js/slow", verdict: "timed-out" },
  {
    id: "stray",
    old: "late: () => {}",
    text: "late: () => setTimeout(() => require('node:assert').fail())",
    test: "a.test.js/late",
    verdict: "wrong-failure",
  },
  {
    id: "replayed",
    old: "n < 1000",
    text: "n < 321",
    test: "a.test.js/property",
    options: { replay: true },
    verdict: "caught",
  },
  flip("each", "a.test.js/each 2", "wrong-failure", { id: "no-property", options: { replay: true } }),
];

for (const [set, guide] of [["current", "jestjs.io/docs/snapshot-testing"], ["oldest", "goo.gl/fbAQLP"]] as const) {
  scenario(`jest (${set}): selection, snapshots, retries, hooks, stray errors and replay`, async (project) => {
    const snapshots =
      `// Jest Snapshot v1, https://${guide}\nexports["snapshot 1"] = "1";\nexports["obsolete 1"] = "1";\n`;
    const suite = 'h.jest({ arguments: ["-u", "--watchAll", "--maxWorkers", "2", "--bail", "1"] })';
    project.write({ ...HAZARDS, "__snapshots__/a.test.js.snap": snapshots }).frameworks(set)
      .config(configOf(suite, "source.js", FAULTS));

    const run = await project.run();
    assertVerdicts(run, verdictsOf(FAULTS));
    assert.match(JSON.stringify(run.results.find(({ caseId }) => caseId === "replayed")), /"\[321\]"/);
    const cold = FAULTS.filter(({ id }) => ["shot", "retried"].includes(id));
    assertVerdicts(await project.run(["--fresh", ...cold.flatMap(({ id }) => ["--case", id])]), verdictsOf(cold));
  }, [`npm:${set}`]);
}

scenario("jest: projects, jsdom, docblocks, global setup and a transformer of the project's own", async (project) => {
  const shared = { transform: { "\\.txt$": "<rootDir>/transformer.js" }, testMatch: ["**/*.test.js"] };
  const projects = [{ ...shared, displayName: "node" }, { ...shared, displayName: "dom", testEnvironment: "jsdom" }];
  const faults: Fault[] = [
    { id: "second-project", old: '"dom"', text: '"other"', test: "a.test.js/place~2", verdict: "caught" },
    { id: "docblock", old: '"dom"', text: '"other"', test: "b.test.js/docblock", verdict: "caught" },
    { id: "first-project", old: '"node"', text: '"other"', test: "a.test.js/place", all: true, verdict: "caught" },
    { id: "set-up", old: "port: 1", text: "port: 2", test: "a.test.js/port", verdict: "caught" },
    { id: "setup-fails", old: "port: 1", text: "port: 0", test: "a.test.js/port", verdict: "infrastructure-error" },
    {
      id: "transformer",
      path: "transformer.js",
      old: "text.trim()",
      text: "text",
      test: "a.test.js/text",
      verdict: "caught",
    },
    { id: "after-transformer", old: "unused: 1", text: "unused: 2", test: "a.test.js/text", verdict: "survived" },
  ];
  project.write({
    "package.json": JSON.stringify({ jest: { projects, globalSetup: "<rootDir>/setup.js" } }),
    "transformer.js": "exports.process = (text) => ({ code: `module.exports = ${JSON.stringify(text.trim())}` });",
    "setup.js": `const { port } = require("./source.js");
module.exports = () => { if (!port) throw new Error("no port"); process.env.PORTS = (process.env.PORTS ?? "") + port; };`,
    "source.js": 'module.exports = { place: typeof document === "object" ? "dom" : "node", port: 1, unused: 1 };',
    "word.txt": "word\n",
    "a.test.js": `const { place } = require("./source.js");
test("place", () => expect(place).toBe(globalThis.document ? "dom" : "node"));
test("port", () => expect(process.env.PORTS).toBe("1"));
test("text", () => expect(require("./word.txt")).toBe("word"));`,
    "b.test.js":
      `/** @jest-environment jsdom */\ntest("docblock", () => expect(require("./source.js").place).toBe("dom"));`,
    "left out/c.test.js": 'test("fails", () => expect(1).toBe(2));',
  }).frameworks().config(configOf('h.jest({ files: ["*.test.js"] })', "source.js", faults));
  assertVerdicts(await project.run(["--jobs", "1"]), verdictsOf(faults));
}, ["npm:current"]);

scenario("jest: ts-jest checks types across files, but not in a sweep", async (project) => {
  const test = "limit.test.ts/refuses";
  const faults: Fault[] = [
    { id: "value", old: "size < Limit.Most", text: "size <= Limit.Most", test, verdict: "caught" },
    { id: "importer-type", old: "size: number", text: "size: any, _: 1", test, verdict: "unexpected-build-failure" },
    { id: "inlined", path: "most.ts", old: "5", text: "6", test, verdict: "caught" },
    { id: "after-inlined", old: "size < Limit.Most", text: "Limit.Most > size", test, verdict: "survived" },
  ];
  project.write({
    "package.json": '{"jest":{"preset":"ts-jest"}}',
    "tsconfig.json":
      '{"compilerOptions":{"strict":true,"esModuleInterop":true,"types":[],"lib":["es5"],"skipLibCheck":true}}',
    "most.ts": "export const enum Limit { Most = 5 }\n",
    "limit.ts": `import { Limit } from "./most";
export function fits(size: number): boolean {
  return size < Limit.Most;
}
export function twice(n: number): number {
  return n * 2;
}
`,
    "limit.test.ts": `import { fits, twice } from "./limit";
declare const test: any, expect: any;
test("refuses", () => { expect(fits(5)).toBe(false); });
test("doubles", () => { expect(twice(3)).toBe(6); });`,
  }).frameworks().config(configOf("h.jest()", "limit.ts", faults));
  assertVerdicts(await project.run(["--jobs", "1"]), verdictsOf(faults));
  // Emptying the body is a type error.
  const { verdicts } = await project.campaign(["sweep", "limit.ts:5-7", "--jobs", "1"]);
  assert.deepEqual(Object.values(verdicts), ["caught", "caught"]);
}, ["npm:current"]);

for (const environment of ["node", "jsdom"]) {
  scenario(`jest (${environment}): ts-jest sees a changed file whose importer changed too`, async (project) => {
    project.write({
      "package.json": JSON.stringify({ jest: { preset: "ts-jest", testEnvironment: environment } }),
      "tsconfig.json": '{"compilerOptions":{"esModuleInterop":true,"types":[],"lib":["es5"],"skipLibCheck":true}}',
      "base.ts": "export function base() { return 2 + 3; }",
      "area.ts": 'import { base } from "./base";\nexport function area() { return base() * 4; }',
      "area.test.ts": `import { area } from "./area";
        declare const test: any, expect: any;
        test("measures", () => { expect(area()).toBe(20); });`,
    }).frameworks().config(`{ test: h.jest(), cases: [h.fault("balanced", {
      description: "The two edits cancel out",
      edits: [h.replace("base.ts", "2 + 3", "2"), h.replace("area.ts", "4", "10")],
      expect: h.failsTests("area.test.ts/measures"),
    })] }`);
    assert.deepEqual((await project.run(["--jobs", "1"])).verdicts, { balanced: "survived" });
    const { verdicts } = await project.campaign(["sweep", "base.ts", "area.ts", "--jobs", "1"]);
    assert.deepEqual(Object.values(verdicts), ["caught", "caught", "caught", "caught"]);
  }, ["npm:current"]);
}
