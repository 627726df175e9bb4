import assert from "node:assert/strict";
import { DESCRIBED_TESTS, javaScriptRow, testFaultTable } from "../support/fault_table.ts";
import { scenario } from "../support/project.ts";
import { assertHazards, type Hazard, listedTests } from "./hazards.ts";

testFaultTable("bun test", {
  ...javaScriptRow(`import { beforeEach, describe, it } from "bun:test";\n${DESCRIBED_TESTS}`),
  suite: (options) => `h.bunTest(${options})`,
  needs: ["npm:current"],
  prepare: (project) => project.frameworks(),
});

const ODD = "a > b \x1b[1m\n(é*) $~";

scenario("bun test: what real suites do", async (project) => {
  project.frameworks().write({
    "bunfig.toml": '[test]\npreload = ["./setup.ts"]\nretry = 3\ncoverage = true\ncoverageThreshold = 1.0\n',
    "setup.ts": "Object.assign(globalThis, { prepared: true });",
    "source.ts": `export const value: number = 1;
export const work = async () => { /* work */ };
export function wrap(check: () => void) { try { check(); } catch (cause) { throw new Error("wrapped", { cause }); } }
export function unused() {}`,
    "a.test.ts":
      `import { afterAll, afterEach, aroundAll, aroundEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "bun:test";
import fc from "fast-check";
import { value, work, wrap } from "./source.ts";
expect.extend({ toBeOne: (actual) => ({ pass: actual === 1, message: () => "not one" }) });
test("setup", () => { expect([prepared, process.env.CI]).toEqual([true, "yes"]); });
describe("", () => describe(${JSON.stringify(ODD)}, () => test(${
        JSON.stringify(ODD)
      }, () => { expect(value, "own words").toBe(1); })));
test.each([1, 2])("row %i", (row) => { expect(row * value).not.toBe(4); });
test.concurrent("twin", () => Bun.sleep(20));
test.concurrent("twin", () => { expect(value).toBeOne(); });
test("cause", () => wrap(() => { expect(value).toBe(1); }));
let tries = 0;
test("retried", () => { expect(tries++ > 0 || value === 1).toBe(true); }, { retry: 2 });
test.failing("known to fail", () => { expect(value).toBe(2); });
test("works", async () => { await work(); await Bun.sleep(10); }, 500);
test("property", () => { fc.assert(fc.property(fc.nat(), (n) => { expect(n * value).toBe(n); })); });
describe("before", () => { beforeAll(() => { expect(value).not.toBe(3); }); test("t", () => {}); });
describe("after", () => { afterAll(() => { expect(value).not.toBe(3); }); test("t", () => {}); });
describe("after each", () => { afterEach(() => { expect(value).not.toBe(3); }); test("t", () => { expect(value).toBe(1); }); });
describe("callback", () => {
  beforeEach((done) => { expect(value).not.toBe(3); setTimeout(done); });
  test("t", () => { expect(value).toBe(1); });
});
describe("around", () => {
  aroundEach(async (run) => { await run(); expect(value).not.toBe(3); });
  test("t", () => { expect(value).toBe(1); });
});
describe("around all", () => { aroundAll(async (run) => { await run(); expect(value).not.toBe(3); }); test("t", () => { expect(value).toBe(1); }); });
test("finished", () => { onTestFinished(async () => { await work(); expect(value).not.toBe(3); }); });
`,
    "node.test.ts": `import assert from "node:assert";
import { beforeEach, describe, test } from "node:test";
import { value } from "./source.ts";
const check = async () => { await Bun.sleep(1); assert.notEqual(value, 3); };
describe("each", () => { beforeEach(check); test("t", () => assert.equal(value, 1)); });
describe("callback", () => { beforeEach((t, done) => void check().then(done, done)); test("t", () => {}); });
test("after", (t) => { t.after(check); });`,
    "vitest.test.ts": `import { beforeEach, describe, expect, test } from "vitest";
import { value } from "./source.ts";
describe("cleanup", () => { beforeEach(async () => () => { expect(value).not.toBe(3); }); test("t", () => {}); });
describe("fixture", () => {
  beforeEach(({ a }) => { expect(a).toBe(1); });
  test.extend({ a: ({}, use) => use(1) })("t", () => { expect(value).toBe(1); });
});`,
    "only.test.ts": 'test.only("kept", () => {});\ntest("left out", () => {});',
    "extra/original.js": `import ${JSON.stringify(project.path("source.ts"))};\ntest("t", () => {});`,
    "extra/snapshot.ts": 'test("missing", () => { expect(1).toMatchSnapshot(); });',
  });
  const two = (name: string, verdict = "caught", more = {}): Hazard => (
    { edit: ["source.ts", "= 1", "= 2"], fails: `a.test.ts/${name}`, verdict, ...more }
  );
  const work = (text: string, verdict: string) => two("works", verdict, { edit: ["source.ts", "/* work */", text] });
  const hook = (name: string, file = "a") =>
    two("", "infrastructure-error", { fails: `${file}.test.ts/${name}`, edit: ["source.ts", "= 1", "= 3"] });
  const odd = ODD.replace("~", "~0");
  const environment = { CI: "yes" };
  await assertHazards(
    project,
    'h.bunTest({ arguments: ["--bail", "1", "-u"] })',
    {
      names: two(`${odd}/${odd}`, "caught", { options: { message: "own words" } }),
      row: two("row 2"),
      "first-twin": two("twin", "survived"),
      "second-twin": two("twin~2"),
      cause: two("cause"),
      retried: two("retried"),
      failing: two("known to fail"),
      replay: two("property", "caught", { options: { replay: true } }),
      "whole-suite": { ...work("void 0", "survived"), all: true },
      stray: work('setTimeout(() => require("node:assert").fail())', "wrong-failure"),
      exit: work("process.exit(1)", "wrong-failure"),
      timeout: work("await Bun.sleep(5000)", "timed-out"),
      "before-all": hook("before/t"),
      "after-all": hook("after/t"),
      "after-each": hook("after each/t"),
      "hook-with-callback": hook("callback/t"),
      "after-that-hook": two("callback/t"),
      around: hook("around/t"),
      "within-around": two("around/t"),
      "around-all": hook("around all/t"),
      checkout: two("", "infrastructure-error", {
        fails: "extra/original.js/t",
        suite: 'h.bunTest({ files: ["extra/*.js"] })',
      }),
      finished: hook("finished"),
      "node-each": hook("each/t", "node"),
      "node-callback": hook("callback/t", "node"),
      "node-after": hook("after", "node"),
      "node-own": two("", "caught", { fails: "node.test.ts/each/t" }),
      "vitest-cleanup": hook("cleanup/t", "vitest"),
      "vitest-own": two("", "caught", { fails: "vitest.test.ts/fixture/t" }),
      only: two("", "uncovered", { fails: "only.test.ts/left out" }),
      "outside-files": two("cause", "uncovered", { suite: 'h.bunTest({ files: ["only.*.ts"] })' }),
      snapshot: two("", "not-run", {
        fails: "extra/snapshot.ts/missing",
        suite: 'h.bunTest({ files: ["extra/*.ts"] })',
      }),
    },
    [],
    environment,
  );
  assert.ok((await listedTests(project, environment)).includes("a.test.ts/row 1"));
}, ["npm:current"]);
