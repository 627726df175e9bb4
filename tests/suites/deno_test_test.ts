import assert from "node:assert/strict";
import { javaScriptRow, testFaultTable } from "../support/fault_table.ts";
import { scenario } from "../support/project.ts";
import { assertHazards, type Hazard, listedTests } from "./hazards.ts";

testFaultTable("deno test", {
  ...javaScriptRow(`Deno.test.beforeEach(() => assert.equal(READY, 1));
Deno.test("box", async (t) => {
  await t.step("rejects 5 (a/b)", () => assert.equal(fits(5), false));
  await t.step({ name: "put off", ignore: true, fn() {} });
});
Deno.test("box and 6", () => assert.equal(fits(6), false));
`),
  suite: (options) => `h.denoTest(${options})`,
  needs: ["deno"],
});

const SOURCE = "export const value = 1;\nexport async function work() { /* work */ }\n";
const IMPORTS =
  'import { value, work } from "./source.js";\nconst check = () => { if (value !== 1) throw new Error("no"); };\n';
const two = (fails: string, verdict = "caught", more = {}): Hazard => (
  { edit: ["source.js", "= 1", "= 2"], fails, verdict, ...more }
);
const work = (fails: string, text: string, verdict: string, more = {}) =>
  two(fails, verdict, { edit: ["source.js", "/* work */", text], ...more });

for (const [path, suite] of [["cold", "h.denoTest()"], ["warm", 'h.denoTest({ arguments: ["--no-check"] })']]) {
  scenario(`deno test (${path}): signatures, steps, hooks and errors outside tests`, async (project) => {
    project.write({
      "source.js": SOURCE,
      "a_test.js": `${IMPORTS}
Deno.test("a > b", () => {});
Deno.test("a", async (t) => { await t.step("b", check); await t.step(function twin() {}); await t.step("twin", check); });
Deno.test({ name: "line\\nend" }, check);
Deno.test(function named() { check(); });
Deno.test.each([[1, { k: "x" }]])("row %i %j %# %%", (_, __, t) => { if (t.name === 'row 1 {"k":"x"} 0 %') check(); });
let tries = 0;
Deno.test("retried", { retry: 2 }, () => { if (tries++ === 0) check(); });
Deno.test("works", async () => { await work(); await new Promise((wake) => setTimeout(wake, 10)); });
Deno.test("sanitized", { sanitizeOps: true }, work);
Deno.test("limited", { timeout: 300 }, (t) => t.step("slow", work));
Deno.test("overlapping", (t) => value === 1 ? t.step("one", work) : Promise.all([t.step("one", work), t.step("two", check)]));
`,
      "node_test.js": `${IMPORTS}import { describe, it } from "node:test";
describe("group", () => { it("checks", check); it("works", async () => { await work(); await new Promise((wake) => setTimeout(wake, 10)); }); });`,
      "node_hooks_test.js": `${IMPORTS}import { after, before, beforeEach, describe, it } from "node:test";
const late = async () => { await work(); check(); };
describe("each", () => { beforeEach(late); it("t", () => {}); });
describe("outer", () => { describe("before", () => { before(late); it("t", () => {}); }); });
describe("after", () => { after(late); it("t", check); it("last", () => {}); });
it("own after", (t) => t.after(late));
it("skips", (t) => t.skip());
it("limited", { timeout: 300 }, work);`,
      "node_before_test.js": `${IMPORTS}import { before, it } from "node:test";\nbefore(check);\nit("t", () => {});`,
      // The shape of `@std/testing/bdd`, which is not on npm.
      "std/_test_suite.js": `export const TestSuiteInternal = { suites: new Map() };
export function group(name, describe, body) {
  TestSuiteInternal.suites.set(Symbol(), { describe });
  const step = async () => { for (const hook of [describe.beforeEach].flat()) await hook(); await body(); };
  Deno.test(name, (t) => t.step("t", step));
}`,
      "std_test.js": `${IMPORTS}import { group } from "./std/_test_suite.js";
group("hook", { beforeEach: [work, check] }, work);
group("own", { beforeEach: work }, check);`,
      "only_test.js": `${IMPORTS}Deno.test.only("kept", check);\nDeno.test("left out", check);`,
      "before_test.js": `${IMPORTS}Deno.test.beforeAll(check);\nDeno.test("t", (t) => t.step("s", () => {}));`,
      "after_test.js": `${IMPORTS}Deno.test.afterEach(check);\nDeno.test("t", (t) => t.step("s", check));`,
      "helper.js": `${IMPORTS}Deno.test("not in the suite", check);`,
    });
    await assertHazards(project, suite, {
      step: two("a_test.js/a/b"),
      "same-when-joined": two("a_test.js/a > b", "survived"),
      twin: two("a_test.js/a/twin~2"),
      control: two("a_test.js/line\nend"),
      named: two("a_test.js/named"),
      row: two('a_test.js/row 1 {"k":"x"} 0 %'),
      retried: two("a_test.js/retried"),
      overlap: two("a_test.js/overlapping", "wrong-failure"),
      "node-test": two("node_test.js/group/checks"),
      "node-each": two("node_hooks_test.js/each/t", "infrastructure-error"),
      "node-before": two("node_hooks_test.js/outer/before/t", "infrastructure-error"),
      "node-after": two("node_hooks_test.js/after/t", "infrastructure-error"),
      "node-own-after": two("node_hooks_test.js/own after", "infrastructure-error"),
      "node-file-before": two("node_before_test.js/t", "infrastructure-error"),
      "node-skips": two("node_hooks_test.js/skips", "uncovered"),
      "node-timeout": work(
        "node_hooks_test.js/limited",
        "await new Promise((wake) => setTimeout(wake, 900))",
        "timed-out",
      ),
      "std-hook": two("std_test.js/hook/t", "infrastructure-error"),
      "std-own": two("std_test.js/own/t"),
      only: two("only_test.js/kept"),
      "left-out": two("only_test.js/left out", "uncovered"),
      "before-all": two("before_test.js/t/s", "infrastructure-error"),
      "after-each": two("after_test.js/t/s", "infrastructure-error"),
      helper: two("helper.js/not in the suite", "uncovered"),
      leak: work("a_test.js/sanitized", "setTimeout(() => {}, 500)", "wrong-failure", { reason: /Leaks detected/ }),
      "leak-declared": work("a_test.js/sanitized", "setTimeout(() => {}, 500)", "caught", {
        options: { throws: "Leaks" },
      }),
      timeout: work("a_test.js/limited/slow", "await new Promise((wake) => setTimeout(wake, 2000))", "timed-out"),
      pending: work("a_test.js/works", "await new Promise(() => {})", "wrong-failure", { reason: /still pending/ }),
      stray: work("a_test.js/works", 'Promise.reject(new Error("late"))', "wrong-failure", { reason: /late/ }),
      "stray-in-node-test": work("node_test.js/group/works", 'Promise.reject(new Error("late"))', "wrong-failure"),
      exit: work("a_test.js/works", "Deno.exit(0)", "wrong-failure"),
      "throws-on-load": two("a_test.js/named", "unexpected-build-failure", { edit: ["source.js", "= 1", "= missing"] }),
    });
  }, ["deno"]);
}

scenario("deno test: tests get the project's permissions and no others", async (project) => {
  const expecting = (states: string) =>
    `${IMPORTS.replace("./", "../")}
Deno.test("t", () => {
  const state = (name, path) => Deno.permissions.querySync({ name, path }).state;
  const found = [state("read", "."), state("write", "."), state("write", "out"), state("env"), state("run")];
  if (found.map((each) => each === "granted" ? "y" : "n").join("") !== "${states}") throw new TypeError(found.join());
  check();
});`;
  const setups: Record<string, [config: object, states: string, flags?: string[]]> = {
    none: [{}, "nnnnn"],
    task: [
      { tasks: { test: "deno lint && deno task unit -E", unit: "X=1 deno test -R --allow-write=out --watch" } },
      "ynyyn",
    ],
    unscoped: [{ tasks: { test: { command: "deno test -RW" } } }, "yyynn"],
    config: [{ test: { permissions: { env: true, write: ["out"] } } }, "nnyyn"],
    set: [{ permissions: { wide: { all: true, write: { deny: ["out"] } } }, test: { permissions: "wide" } }, "yynyy"],
    arguments: [{ tasks: { test: "deno test -A" } }, "nnnyn", ["--allow-env"]],
  };
  const table: Record<string, Hazard> = {};
  for (const [name, [config, states, flags = []]] of Object.entries(setups)) {
    project.write({
      [`${name}/deno.jsonc`]: `// ${name}\n${JSON.stringify(config)}`,
      [`${name}/test.js`]: expecting(states),
    });
    for (const more of [[], ["--no-check"]]) {
      const suite = `h.denoTest(${JSON.stringify({ workingDirectory: name, arguments: [...flags, ...more] })})`;
      table[name + more.join()] = two(`${name}/test.js/t`, "caught", { suite });
    }
  }
  await assertHazards(project.write({ "source.js": SOURCE }), "h.denoTest()", table);
}, ["deno"]);

scenario("deno test: workspaces, types, files and the checkout's own modules", async (project) => {
  const test = (from: string) =>
    `import { value } from "${from}";\nDeno.test("t", () => { if (value !== 1) throw new Error("no"); });`;
  project.write({
    "deno.json": JSON.stringify({ workspace: ["lib", "app"], imports: { "@direct": project.path("lib/mod.ts") } }),
    "lib/deno.json": '{ "name": "@shop/lib", "exports": "./mod.ts" }',
    "lib/mod.ts": "export const value: number = 1;\n",
    "app/deno.json": '{ "test": { "include": ["checks/*.ts"], "exclude": ["checks/off.ts"] } }',
    "app/checks/on.ts": test("@shop/lib"),
    "app/checks/off.ts": test("@shop/lib"),
    "lib/direct_test.js": test("@direct"),
  });
  const edit = ["lib/mod.ts", "= 1", "= 2"];
  const unchecked = (options: string) => ({ edit, suite: `h.denoTest({ arguments: ["--no-check"], ${options} })` });
  await assertHazards(project, "h.denoTest()", {
    "type-error": two("app/checks/on.ts/t", "unexpected-build-failure", {
      edit: ["lib/mod.ts", "= 1", '= "1"'],
      reason: /TS2322/,
    }),
    member: two("app/checks/on.ts/t", "caught", unchecked("")),
    excluded: two("app/checks/off.ts/t", "uncovered", unchecked("")),
    glob: two("app/checks/on.ts/t", "caught", unchecked('files: ["app/**/o*.ts"]')),
    "outside-files": two("app/checks/on.ts/t", "uncovered", unchecked('files: ["lib"]')),
    checkout: two("lib/direct_test.js/t", "infrastructure-error", unchecked("")),
  });
  project.config('{ test: h.denoTest({ arguments: ["--no-check"] }) }');
  assert.deepEqual(await listedTests(project), ["app/checks/on.ts/t", "lib/direct_test.js/t"]);
}, ["deno"]);

scenario("deno test: a fast-check failure is replayed", async (project) => {
  project.write({
    "source.js": SOURCE,
    "a_test.js": `${IMPORTS}import fc from "npm:fast-check@4.11.0";
Deno.test("property", () => fc.assert(fc.property(fc.nat(), (n) => n * value === n)));`,
  });
  const run = await assertHazards(project, "h.denoTest()", {
    replay: two("a_test.js/property", "caught", { options: { replay: true } }),
  });
  assert.match(JSON.stringify(run.results), /fast-check\/4\.11\.0/);
}, ["deno"]);
