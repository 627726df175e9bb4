import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertVerdicts, isRunning, scenario } from "../support/project.ts";
import { CURRENT, declare, OLDEST, type Row } from "./vitest_support.ts";

/** What a fault leaves behind, and how a later test would see it. */
const LEFTOVERS: [name: string, leave: string, seen: string][] = [
  ["global", "globalThis.left = 1", "globalThis.left"],
  ["fixed-global", 'Object.defineProperty(globalThis, "fixed", { value: 1 })', "globalThis.fixed"],
  ["prototype", "Array.prototype.left = 1", "[].left"],
  ["variable", 'process.env.LEFT = "1"', "process.env.LEFT"],
  ["timer", "setInterval(() => globalThis.ticked = 1, 1)", "globalThis.ticked"],
  ["spy", 'vi.spyOn(Math, "cbrt").mockReturnValue(1)', "Math.cbrt(0)"],
  ["fake-timers", "vi.useFakeTimers()", "vi.isFakeTimers()"],
  ["module-mock", 'vi.doMock("./other.js", () => ({ other: 1 }))', '(await import("../src/other.js")).other'],
  ["matcher", "expect.extend({ toBeLeft: () => ({ pass: true }) })", "expect.toBeLeft"],
  ["equality", "expect.addEqualityTesters([(a) => a === 7 || undefined])", "passes(() => expect(7).toEqual(8))"],
  [
    "serializer",
    'expect.addSnapshotSerializer({ test: (a) => a === 7, serialize: () => "8" })',
    '!passes(() => expect(7).toMatchInlineSnapshot("7"))',
  ],
  [
    "server",
    'return import("node:net").then((net) => new Promise((ready) => net.createServer().listen(0, "127.0.0.1", ready)))',
    'process.getActiveResourcesInfo().includes("TCPServerWrap")',
  ],
  ["esm-dependency", "esm.add(1)", "esm.size"],
  ["cjs-dependency", "cjs.add(1)", "cjs.size"],
];

for (const [set, needs] of [["current", CURRENT], ["oldest", OLDEST]] as const) {
  scenario(`vitest (${set}): what one fault leaves in a live worker never decides another`, async (project) => {
    const log = join(project.outside, "processes");
    const imports =
      'import { expect, test, vi } from "vitest";\nimport { esm } from "esm";\nimport { cjs } from "cjs";';
    project.frameworks(set).write({
      "src/node_modules/esm/package.json": '{"type":"module","main":"index.js"}',
      "src/node_modules/esm/index.js": "export const esm = new Set();\n",
      "src/node_modules/cjs/index.js": 'module.exports = require("./cache.js");\n',
      "src/node_modules/cjs/cache.js": "exports.cjs = new Set();\n",
      "src/other.js": "export const other = 0;\n",
      "src/act.js": `${imports}\nexport function act() { /* nothing */ }\n`,
      "src/state.test.js": `${imports}
import { appendFileSync } from "node:fs";
import { act } from "../src/act.js";
const passes = (check) => { try { check(); return true; } catch { return false; } };
test("starts clean", async () => {
  appendFileSync(${JSON.stringify(log)}, process.pid + "\\n");
  await new Promise((wake) => setTimeout(wake, 5));
  ${LEFTOVERS.map(([name, , seen]) => `expect(Boolean(${seen}), "${name}").toBe(false);`).join("\n  ")}
  await act();
});\n`,
    });
    const row = (id: string, code: string, verdict = "survived"): Row => (
      { id, edit: ["src/act.js", "/* nothing */", code], fails: "src/state.test.js/starts clean", verdict }
    );
    const processes = () => new Set(readFileSync(log, "utf8").trim().split("\n")).size;

    const rows = [...LEFTOVERS.map(([name, leave]) => row(name, leave)), row("last", "expect(1).toBe(2)", "caught")];
    const expected = declare(project, rows);
    assertVerdicts(await project.run(["--jobs", "1"]), expected);
    assert.equal(processes(), 1, "one live worker serves every run");

    // What cannot be undone costs the worker, or the host, and still decides nothing.
    const child = join(project.scratch, "child");
    const start = `import("node:child_process").then(({ spawn }) => spawn("sleep", ["60"], { stdio: "ignore" }))`;
    const note = `async (child) => (await import("node:fs")).writeFileSync(${JSON.stringify(child)}, "" + child.pid)`;
    const lasting = declare(project, [
      row("frozen", "Array.prototype.left = 1; Object.freeze(Array.prototype)"),
      row("child", `return ${start}.then(${note})`),
      row("late", 'setTimeout(() => { throw new Error("late"); }, 0); expect(1).toBe(2)', "wrong-failure"),
      row("after", "/* still nothing */"),
    ]);
    assertVerdicts(await project.run(["--jobs", "1"]), lasting);
    assert.ok(!isRunning(Number(readFileSync(child, "utf8"))));
  }, [...needs]);
}

scenario(
  "vitest: a warm host sees an edit to whatever the config, a plug-in or the global setup uses",
  async (project) => {
    const names = ["config", "plugin", "global", "generated", "required", "setup"];
    project.frameworks().write({
      ...Object.fromEntries(names.map((name) => [`src/${name}.js`, 'export default "good";\n'])),
      "src/required.cjs": 'module.exports = "good";\n',
      "vitest.config.js": `import { readFileSync } from "node:fs";
import config from "./src/config.js";
const plugin = {
  name: "virtual",
  resolveId: (id) => id === "virtual:plugin" ? "\\0plugin" : null,
  load: (id) => id === "\\0plugin" ? readFileSync("src/plugin.js", "utf8") : null,
};
export default { plugins: [plugin], test: { env: { CONFIG: config }, globalSetup: "./global.js", setupFiles: "./setup.js" } };`,
      "global.js": `import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import value from "./src/global.js";
export default (project) => {
  if (value === "throw") throw new Error("no database");
  project.provide("global", value);
  execFileSync("cp", ["src/generated.js", "built.js"]);
  return () => rmSync("built.js");
};`,
      "setup.js": 'import value from "./src/setup.js";\nglobalThis.fromSetup ??= value;\n',
      "test/uses.test.js": `import { expect, inject, test } from "vitest";
import plugin from "virtual:plugin";
import generated from "../built.js";
const required = require("../src/required.cjs");
const values = { config: process.env.CONFIG, plugin, global: inject("global"), generated, required, setup: fromSetup };
test.each(Object.keys(values))("%s", (name) => expect(values[name]).toBe("good"));\n`,
    });
    const row = (name: string, text = "bad", verdict = "caught"): Row => ({
      id: `${name}-${text}`,
      edit: [`src/${name}.${name === "required" ? "cjs" : "js"}`, "good", text],
      fails: `test/uses.test.js/${name}`,
      select: "all",
      verdict,
    });
    const rows = ["generated", "required", "setup", "plugin", "config", "global"].map((name) => row(name));
    const expected = declare(project, [...rows, row("global", "throw", "infrastructure-error"), row("setup", "worse")]);
    assertVerdicts(await project.run(["--jobs", "1"]), expected);
  },
  CURRENT,
);
