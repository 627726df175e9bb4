import assert from "node:assert/strict";
import { join } from "node:path";
import { assertVerdicts, scenario } from "../support/project.ts";
import { configOf, type Fault, verdictsOf } from "./jest_faults.ts";

/** What a fault may leave behind, and a condition that holds only while it is not there. */
const LEAKS = {
  global: ["globalThis.leak = 1", "!globalThis.leak"],
  prototype: ["Object.prototype.leak = 1", "!({}).leak"],
  method: ["String.prototype.bold = () => ''", "'a'.bold() !== ''"],
  variable: ["process.env.LEAK = '1'", "!process.env.LEAK"],
  argument: ["process.argv.push('leak')", "!process.argv.includes('leak')"],
  configured: ["settings.deep.leak = 1", "!settings.deep.leak"],
  "core-module": ["require('os').hostname = () => 'leak'", "require('os').hostname() !== 'leak'"],
  "shared-class": ["Buffer.prototype.leak = 1", "!Buffer.alloc(0).leak"],
  dependency: [
    "require('fast-check').configureGlobal({ seed: 1 })",
    "!require('fast-check').readConfigureGlobal().seed",
  ],
  timer: ["setInterval(() => { globalThis.ticked = 1; }, 1).unref()", "!globalThis.ticked"],
  "fake-timers": ["jest.useFakeTimers({ now: 0 })", "Date.now() > 0"],
  spy: ["jest.spyOn(Math, 'abs').mockReturnValue(7)", "Math.abs(1) === 1"],
  matcher: ["expect.extend({ toLeak() {} })", "!expect.toLeak && !expect(1).toLeak"],
  equality: ["expect.addEqualityTesters([() => true])", "passes(() => expect(1).not.toEqual(2))"],
  serializer: ["expect.addSnapshotSerializer({ test: () => true, print: () => 'leak' })", "true"],
  "assertion-count": ["afterAll(() => expect.assertions(99))", "true"],
  directory: ["process.chdir('..')", "process.cwd() === __dirname"],
  permanent: ["Object.defineProperty(Array.prototype, 'fixed', { value: 1 })", "![].fixed"],
};

for (const set of ["current", "oldest"] as const) {
  scenario(`jest (${set}): state that one fault leaves in a warm host decides no other's verdict`, async (project) => {
    const processes = join(project.outside, "processes");
    const faults = Object.entries(LEAKS).flatMap(([name, [leak]]): Fault[] => [
      { id: name, old: "// nothing", text: leak, test: "a.test.js/loads", verdict: "survived" },
      { id: `after-${name}`, old: "nothing", text: name, test: "a.test.js/clean", verdict: "survived" },
    ]);
    project.write({
      "package.json": JSON.stringify({ jest: { transform: {}, globals: { settings: { deep: {} } } } }),
      "source.js": "// nothing\n",
      "a.test.js": `require("./source.js");
require("fs").appendFileSync(${JSON.stringify(processes)}, process.pid + "\\n");
const passes = (check) => { try { check(); return true; } catch { return false; } };
test("loads", () => {});
test("clean", async () => {
  await new Promise((wake) => setTimeout(wake, 5));
  ${Object.values(LEAKS).map(([, isClean]) => `expect(${isClean}).toBe(true);`).join("\n")}
  expect(1).toMatchInlineSnapshot("1");
});`,
    }).frameworks(set).config(configOf("h.jest()", "source.js", faults));

    assertVerdicts(await project.run(["--jobs", "1"]), verdictsOf(faults));
    // Had the host leaked, the unchanged source would have failed there too, and the cases would have run cold.
    assert.equal(new Set(Deno.readTextFileSync(processes).trim().split("\n")).size, 1);
  }, [`npm:${set}`]);
}
