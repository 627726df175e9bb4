import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { DESCRIBED_TESTS, javaScriptRow, testFaultTable } from "../support/fault_table.ts";
import { assertRefused, assertVerdicts, REPOSITORY, scenario } from "../support/project.ts";
import { listedTests } from "./hazards.ts";
import { assertWarm, CURRENT, declare, OLDEST, only, pick, type Row } from "./vitest_support.ts";

testFaultTable("vitest", {
  ...javaScriptRow(`import { beforeEach, describe, it } from "vitest";\n${DESCRIBED_TESTS}`),
  suite: (options) => `h.vitest(${options})`,
  needs: CURRENT,
  prepare: (project) => project.frameworks(),
});

/** Each test fails, in its own way, once its name is switched on in the source. */
const WAYS: [name: string, code: string, verdict: string][] = [
  ["snapshot", `test(NAME, () => expect(ON).toMatchSnapshot())`, "caught"],
  ["inline", 'test(NAME, () => expect(ON).toMatchInlineSnapshot("false"))', "caught"],
  ["extended", `test(NAME, () => expect(ON).toBeOff())`, "caught"],
  ["counted", `test(NAME, () => { expect.assertions(1); if (!ON) expect(1).toBe(1); })`, "caught"],
  ["soft", `test(NAME, () => { expect.soft(ON).toBe(false); })`, "caught"],
  ["refused-value", `test(NAME, () => expect(ON ? undefined : { a: 1 }).toHaveProperty("a"))`, "caught"],
  ["polled", `test(NAME, () => expect.poll(() => ON, { timeout: 200 }).toBe(false))`, "caught"],
  ["thrown", `test(NAME, () => {\nif (ON) throw new Error("no");\n})`, "caught"],
  ["fails", `test.fails(NAME, () => expect(ON).toBe(true))`, "caught"],
  ["retried", `let tries = 0; test(NAME, { retry: 3 }, () => expect(ON && tries++ === 0).toBe(false))`, "caught"],
  ["concurrent", `test.concurrent(NAME, async ({ expect }) => expect(await ON).toBe(false))`, "caught"],
  ["escaped", `test(NAME, () => CRASH)`, "wrong-failure"],
  ["getter", `test(NAME, () => expect({ get a() { return CRASH; } }).toEqual({ a: undefined }))`, "wrong-failure"],
  ["unhandled", `test(NAME, () => { Promise.resolve().then(() => CRASH); expect(ON).toBe(false); })`, "wrong-failure"],
  ["slow", `test(NAME, { timeout: 500 }, () => ON && new Promise(() => {}))`, "timed-out"],
  ["before-all", `describe("hooked", () => { beforeAll(() => CHECK); test(NAME, () => {}); })`, "infrastructure-error"],
  ["after-all", `describe("hooked", () => { afterAll(() => CHECK); test(NAME, () => {}); })`, "infrastructure-error"],
  ["after-each", `describe("hooked", () => { afterEach(() => CHECK); test(NAME, () => {}); })`, "infrastructure-error"],
  [
    "fixture",
    `test.extend({ a: async ({}, use) => { CHECK; await use(1); } })(NAME, ({ a }) => {})`,
    "infrastructure-error",
  ],
  [
    "late-fixture",
    `it.extend({ a: 1 }).extend({ b: [async ({ a }, use) => { await a; CHECK; await use(a); }, { auto: true }] })(NAME, () => {})`,
    "infrastructure-error",
  ],
  [
    "built-fixture",
    `test.extend("a", { scope: "file" }, async ({}) => { await 1; CHECK; })(NAME, ({ a }) => {})`,
    "infrastructure-error",
  ],
  [
    "after-fixture",
    `test.extend({ a: 1, b: async ({ a }, use) => use(await a) })(NAME, ({ b }) => expect([b, ON]).toEqual([1, false]))`,
    "caught",
  ],
  [
    "soft-hook",
    `describe("hooked", () => { beforeEach(() => { expect.soft(ON).toBe(false); }); test(NAME, () => {}); })`,
    "infrastructure-error",
  ],
];

for (const [set, needs] of [["current", CURRENT], ["oldest", OLDEST]] as const) {
  scenario(`vitest (${set}): assertions, errors and hooks, whatever the config says`, async (project) => {
    const tests = WAYS.map(([name, code]) =>
      code.replace("CHECK", "void expect(ON).toBe(false)").replace("CRASH", "crash(ON)")
        .replaceAll("ON", "isOn(NAME)").replaceAll("NAME", `"${name}"`)
    );
    project.frameworks(set).write({
      "vitest.config.ts": `export default { test: {
        globals: true, setupFiles: ["./setup.ts"], retry: 2, bail: 1, update: true, watch: true, allowOnly: false,
        coverage: { enabled: true, thresholds: { lines: 100 } }, typecheck: { enabled: true },
      } };`,
      "setup.ts": `expect.extend({ toBeOff: (value: boolean) => ({ pass: !value, message: () => "it is on" }) });`,
      "src/switch.ts": `export const isOn = (name: string): boolean => name === "nothing";
export const crash = (on: boolean) => on ? (null as never)["boom"] : undefined;\n`,
      "test/ways.test.ts": `import { crash, isOn } from "../src/switch.ts";\n${tests.join(";\n")};\n`,
      "test/__snapshots__/ways.test.ts.snap":
        "// Vitest Snapshot v1\n\nexports[`snapshot 1`] = `false`;\nexports[`gone 1`] = `1`;\n",
      "test/mock.test.ts": `import { crash, isOn } from "../src/switch.ts";
vi.mock("../src/switch.ts", async (original) => ({ ...await original(), crash: () => "mocked" }));
test.only("a (b) > c/é $", () => expect([crash(true), isOn("odd")]).toEqual(["mocked", false]));
test("forgotten", () => expect(isOn("odd")).toBe(false));\n`,
    });
    const row = (id: string, fails: string, verdict: string, name = id): Row => (
      { id, edit: ["src/switch.ts", "nothing", name], fails, verdict }
    );
    const expected = declare(project, [
      ...WAYS.map(([name, code, verdict]) =>
        row(name, `test/ways.test.ts/${code.includes("hooked") ? "hooked/" : ""}${name}`, verdict)
      ),
      { ...row("mocked", "test/mock.test.ts/a (b) > c~1é $", "caught", "odd"), select: "all" },
      row("only", "test/mock.test.ts/forgotten", "uncovered", "odd"),
    ]);
    assertWarm(await project.run(["--jobs", "1"]), expected, ["unhandled", "slow", "only"]);
    const sample = ["snapshot", "retried", "after-each"];
    assertVerdicts(await project.run(["--fresh", ...only(...sample)]), pick(expected, ...sample));
  }, [...needs]);
}

scenario("vitest: projects, environments and pools in one config", async (project) => {
  const inProject = (name: string, more: string) => `{ test: { name: "${name}", env: { PLACE: "${name}" }, ${more} } }`;
  project.frameworks().write({
    "vitest.config.js": `export default { test: { projects: [
      ${inProject("z", 'environment: "jsdom"')}, ${inProject("a", 'environment: "happy-dom"')},
      ${inProject("vm", 'pool: "vmThreads", include: ["test/plain.js"]')},
    ] } };`,
    "src/label.js": 'export const label = (place) => place === "nowhere" ? "Stop" : "Go";\n',
    "test/dom.test.js": `import { screen } from "@testing-library/dom";
import { expect, test } from "vitest";
import { label } from "../src/label.js";
Object.defineProperty(window, "ownSetting", { value: {} });
test("shows", () => {
  expect([document.body.innerHTML, HTMLElement.prototype.patched]).toEqual(["", undefined]);
  expect(new Request("http://example.test/")).toBeInstanceOf(Request);
  HTMLElement.prototype.patched = true;
  document.body.innerHTML = "<p>" + label(process.env.PLACE) + "</p>";
  screen.getByText("Go");
});\n`,
    "test/plain.js": `import { expect, test } from "vitest";
import { label } from "../src/label.js";
test("plain", () => expect(label("vm")).toBe("Go"));\n`,
    "test/left out.test.js": "throw new Error('not among the files');\n",
  });
  const row = (id: string, fails: string): Row => ({
    id,
    edit: ["src/label.js", "nowhere", id],
    fails,
    verdict: "caught",
  });
  const expected = declare(project, [
    row("z", "test/dom.test.js/shows"),
    row("a", "test/dom.test.js/shows~2"),
    row("vm", "test/plain.js/plain"),
  ], 'h.vitest({ files: ["test/d*.test.js", "./test/plain.js"] })');
  assertWarm(await project.run(["--jobs", "1"]), expected);
  assertVerdicts(await project.run(["--fresh", ...only("a")]), pick(expected, "a"));
}, CURRENT);

scenario("vitest: a fast-check failure is replayed", async (project) => {
  project.frameworks().write({
    "src/clamp.js": "export const clamp = (n) => Math.min(n, 100);\n",
    "test/clamp.test.js": `import fc from "fast-check";
import { expect, test } from "vitest";
import { clamp } from "../src/clamp.js";
test("property", () => fc.assert(fc.property(fc.nat(), (n) => { expect(clamp(n)).toBeLessThan(101); })));
test("example", () => expect(clamp(500)).toBe(100));\n`,
  });
  const row = (id: string, verdict: string): Row => (
    { id, edit: ["src/clamp.js", "100", "200"], fails: `test/clamp.test.js/${id}`, options: { replay: true }, verdict }
  );
  const expected = declare(project, [row("property", "caught"), row("example", "wrong-failure")]);
  const run = await project.run();
  assertVerdicts(run, expected);
  assert.match(JSON.stringify(run.results[0]), /"counterexample":\["\[?101\]?"\]/);
}, CURRENT);

scenario("vitest: a project with no tests lists none, and an old Vitest is refused", async (project) => {
  declare(project, [{ id: "a", edit: ["a.js", "1", "2"], fails: "a.test.js/a", verdict: "uncovered" }]);
  project.frameworks().write({ "a.js": "1" });
  assertVerdicts(await project.run(), { a: "uncovered" });
  Deno.removeSync(project.path("node_modules"));
  project.write({
    "node_modules/vitest/package.json": '{"version":"3.2.4"}',
    "node_modules/.bin/vitest": "#!/bin/sh\n",
  });
  assertRefused(await project.heni(["run"]), "3.2.4", "npm install");
}, CURRENT);

scenario("vitest: the example passes", async (project) => {
  cpSync(join(REPOSITORY, "examples", "vitest"), project.root, {
    recursive: true,
    filter: (path) => !/\/(node_modules|mutation-results)$/.test(path),
  });
  const run = await project.frameworks().run();
  assert.equal(run.status, "passed", run.stderr);
  assert.equal(run.results.length, 4);
  assert.ok((await listedTests(project)).includes("test/queue.test.ts/queue/rejects a limit of -1"));
}, CURRENT);
