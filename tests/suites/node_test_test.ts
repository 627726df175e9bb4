import assert from "node:assert/strict";
import { keptFlags } from "../../src/suites/node_test/flags.ts";
import { DESCRIBED_TESTS, javaScriptRow, testFaultTable } from "../support/fault_table.ts";
import { scenario } from "../support/project.ts";
import { assertHazards, type Hazard, listedTests } from "./hazards.ts";
import { NODES } from "./nodes.ts";

testFaultTable("node:test", {
  ...javaScriptRow(`import { beforeEach, describe, it } from "node:test";\n${DESCRIBED_TESTS}`),
  suite: (options) => `h.nodeTest(${options})`,
  needs: ["node"],
});

Deno.test("node:test: flags that would falsify evidence are dropped with their values", () => {
  const given = "--test --watch --test-reporter dot --import tsx --test-coverage-lines=90 --test-update-snapshots -C a";
  assert.deepEqual(keptFlags(given.split(" ")), ["--import", "tsx", "-C", "a"]);
});

const SWITCHES = "sub plan callback late slow before after each group exit sum helper script mocked preloaded";
const HEADER = `import assert from "node:assert/strict";
import { after, afterEach, before, describe, it, mock, test } from "node:test";
import is from "../source.js";\n`;
const PROJECT = {
  "package.json": '{"type":"module"}',
  "source.js": `export default {\n${SWITCHES.split(" ").map((name) => `  ${name}: 1,\n`).join("")}};\n`,
  "setup.js": `import is from "./source.js"; globalThis.preloaded = is.preloaded;`,
  "shared.js": `import { test } from "node:test"; export const declare = (body) => test("shared", body);`,
  "test/[a].js": `${HEADER}import fc from "fast-check";
import fs from "node:fs";
import { declare } from "../shared.js";
test("parent", async (t) => {
  await t.test("child", () => assert.ok(is.sub));
  await t.test("sibling", () => {});
});
test("plan", (t) => { t.plan(1); if (is.plan) t.assert.ok(true); });
test("callback", (t, done) => { setTimeout(() => { assert.ok(is.callback); done(); }); });
test("slow", { timeout: 500 }, (t) => is.slow || new Promise((wake) => setTimeout(wake, 600)));
test("starts work", () => { setTimeout(() => assert.ok(is.late), 20); });
test("property", () => fc.assert(fc.property(fc.nat(), (n) => assert.equal(n * is.sum, n))));
test("to do", { todo: true }, () => assert.ok(is.sub));
test("preloaded", () => assert.notEqual(globalThis.preloaded, 0));
declare(() => assert.ok(is.helper));
test("mocks fs", () => { mock.method(fs, "writeFileSync", () => {}); assert.ok(is.mocked); });
test("exits", () => { if (!is.exit) process.exit(0); });`,
  "test/hooks.js": `${HEADER}describe("hooked", () => {
  assert.ok(is.group);
  before(() => assert.ok(is.before));
  afterEach(() => assert.ok(is.each));
  after(() => assert.ok(is.after));
  describe("inner", () => { it("test", () => assert.ok(is.each)); });
});`,
  "lib/script.test.js": `import assert from "node:assert"; import is from "../source.js"; assert.ok(is.script);`,
  "focused.js": `import { test } from "node:test"; test("forgotten", () => {}); test.only("only", () => {});`,
};

const off = (name: string): Hazard["edit"] => ["source.js", ` ${name}: 1`, ` ${name}: 0`];
const a = (name: string) => `test/[a].js/${name}`;
const HOOKED = "test/hooks.js/hooked/inner/test";
const HAZARDS: Record<string, Hazard> = {
  "subtest": { edit: off("sub"), fails: a("parent/child"), all: true, verdict: "caught" },
  "subtest-alone": { edit: off("sub"), fails: a("parent/child"), verdict: "caught" },
  "plan": { edit: off("plan"), fails: a("plan"), verdict: "caught" },
  "in-callback": { edit: off("callback"), fails: a("callback"), verdict: "caught" },
  "from-helper": { edit: off("helper"), fails: a("shared"), verdict: "caught" },
  "past-mock": { edit: off("mocked"), fails: a("mocks fs"), verdict: "caught" },
  "script": { edit: off("script"), fails: "lib/script.test.js", verdict: "caught" },
  "replayed": { edit: off("sum"), fails: a("property"), options: { replay: true }, verdict: "caught" },
  "to-do": { edit: off("sub"), fails: a("to do"), verdict: "uncovered" },
  "late": { edit: off("late"), fails: a("starts work"), verdict: "wrong-failure", reason: /asynchronous activity/ },
  "own-timeout": { edit: off("slow"), fails: a("slow"), verdict: "timed-out" },
  "exit": { edit: off("exit"), fails: a("plan"), all: true, verdict: "wrong-failure" },
  "before": { edit: off("before"), fails: HOOKED, verdict: "infrastructure-error" },
  "after": { edit: off("after"), fails: HOOKED, verdict: "infrastructure-error" },
  "after-each": { edit: off("each"), fails: HOOKED, verdict: "infrastructure-error" },
  "group": { edit: off("group"), fails: HOOKED, verdict: "unexpected-build-failure" },
  "no-test-file": { edit: off("sub"), fails: "focused.js/forgotten", verdict: "uncovered" },
  "preloaded": {
    edit: off("preloaded"),
    fails: a("preloaded"),
    suite: `h.nodeTest({ files: ["test"], arguments: ["--import", "./setup.js", "--test-force-exit", "--watch"] })`,
    verdict: "caught",
  },
  "only": {
    edit: off("sub"),
    fails: "focused.js/forgotten",
    suite: `h.nodeTest({ files: ["foc*.js"], arguments: ["--test-only"] })`,
    verdict: "uncovered",
  },
};

/** The rest either run cold anyway, or end as these do. */
const OTHERWISE_WARM = Object.fromEntries(["script", "past-mock", "group", "preloaded"].map((id) => [id, HAZARDS[id]]));

for (const [name, environment] of Object.entries(NODES)) {
  scenario(`node:test (${name}): what real suites have, warm and cold`, async (project) => {
    project.write(PROJECT).frameworks();
    await assertHazards(project, "h.nodeTest()", HAZARDS, [], environment);
    if (name === "system") await assertHazards(project, "h.nodeTest()", OTHERWISE_WARM, ["--fresh"], environment);
    const files = new Set((await listedTests(project, environment)).map((id) => id.replace(/(?<=\.js)\/.*/, "")));
    assert.deepEqual([...files], ["lib/script.test.js", "test/[a].js", "test/hooks.js"]);
  }, ["npm:current"]);
}

scenario("node:test: TypeScript, snapshots, global setup and shared processes", async (project) => {
  project.write({
    "package.json": '{"type":"module"}',
    "fits.ts": "export const fits = (size: number): boolean => size < 5;\n",
    "fits.test.ts": `import { test } from "node:test"; import { fits } from "./fits.ts";
test("rejects 5", (t) => t.assert.snapshot(fits(5)));`,
    "fits.test.ts.snapshot": "exports[`rejects 5 1`] = `\nfalse\n`;\n",
    "setup.js": "export function globalSetup() {}",
  }).frameworks();
  const row = (text: string, verdict: string, ...flags: string[]): Hazard => ({
    edit: ["fits.ts", "size < 5", text],
    fails: "fits.test.ts/rejects 5",
    suite: `h.nodeTest({ arguments: ${JSON.stringify(flags)} })`,
    verdict,
  });
  await assertHazards(project, "h.nodeTest()", {
    "stripped": row("size <= 5", "caught"),
    "stripped-again": row("size < 4", "survived"),
    "no-update": row("size <= 5", "caught", "--test-update-snapshots"),
    "tsx": row("size <= 5", "caught", "--import", "tsx"),
    "tsx-again": row("size < 4", "survived", "--import", "tsx"),
    "global-setup": row("size <= 5", "caught", "--test-global-setup=./setup.js"),
    "shared": row("size <= 5", "caught", "--test-isolation=none"),
    "shared-syntax": row("size < <", "unexpected-build-failure", "--test-isolation=none"),
  }, ["--jobs", "1"]);
}, ["npm:current", "node>=24"]);
