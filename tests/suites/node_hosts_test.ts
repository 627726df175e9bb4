// The warm hosts of Mocha and node:test, which share `adapters/js/isolation/`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { type Project, scenario } from "../support/project.ts";
import { assertHazards, type Hazard } from "./hazards.ts";
import { NODES } from "./nodes.ts";

/** What a fault may leave behind, and a condition that holds only while it is not there. */
type Leaks = Record<string, [leak: string, isClean: string]>;

const LEAKS: Leaks = {
  "global": ["globalThis.leak = 1", "!globalThis.leak"],
  "prototype": ["Object.defineProperty(Object.prototype, 'leak', { value: 1, configurable: true })", "!({}).leak"],
  "method": ["String.prototype.bold = () => ''", "'a'.bold() !== ''"],
  "inherited-method": ["({}).toString.leak = 1", "!({}).toString.leak"],
  "lazy-global": ["Response.prototype.leak = 1", "!Response.prototype.leak"],
  "variable": ["process.env.LEAK = '1'", "!process.env.LEAK"],
  "directory": ["process.chdir('..')", "require('fs').existsSync('source.js')"],
  "listener": ["process.on('leak', () => {})", "process.listenerCount('leak') === 0"],
  "timer": ["setInterval(() => { globalThis.ticked = 1; }, 1).unref()", "!globalThis.ticked"],
  "core-module": ["require('os').hostname = () => 'leak'", "require('os').hostname() !== 'leak'"],
  "module-state": ["state.leak = 1", "!state.leak"],
  "dependency": [
    "require('fast-check').configureGlobal({ seed: 1 })",
    "!require('fast-check').readConfigureGlobal().seed",
  ],
};
const MOCHA_LEAKS: Leaks = {
  "chai-setting": ["require('chai').config.truncateThreshold = 1", "require('chai').config.truncateThreshold > 1"],
  "chai-plugin": ["require('chai').Assertion.addMethod('leak', () => {})", "!require('chai').Assertion.prototype.leak"],
  "framework": ["require('mocha').Context.prototype.leak = 1", "!require('mocha').Context.prototype.leak"],
};
const NODE_TEST_LEAKS: Leaks = {
  "mock": ["require('node:test').mock.method(Math, 'abs', () => 7)", "Math.abs(1) === 1"],
  "fake-timers": ["require('node:test').mock.timers.enable({ now: 0 })", "Date.now() > 1e6"],
  "root-hook": ["require('node:test').beforeEach(() => { globalThis.hooked = 1; })", "!globalThis.hooked"],
  "assertion": ["require('node:test').assert?.register('leak', () => {})", "!context.assert.leak"],
};

/** A project whose source runs whatever replaces its remark. It gives the count of processes that ran its tests. */
function writeProject(project: Project, type: string, header: string, leaks: Leaks): () => number {
  const processes = join(project.outside, "processes");
  const isEsm = type === "module";
  const prelude = isEsm
    ? `import { createRequire } from "node:module"; const require = createRequire(import.meta.url);`
    : "";
  project.write({
    "package.json": JSON.stringify({ type }),
    "source.js": `${prelude}\nconst state = {};\n// nothing\n${isEsm ? "export default" : "module.exports ="} state;\n`,
    "test/a.js": `${prelude}${header}
${isEsm ? `import state from "../source.js";` : `const state = require("../source.js");`}
require("fs").appendFileSync(${JSON.stringify(processes)}, process.pid + "\\n");
it("loads", () => {});
it("clean", async (${header ? "context" : ""}) => {
  await new Promise((wake) => setTimeout(wake, 5));
  ${Object.values(leaks).map(([, isClean]) => `require("assert").ok(${isClean});`).join("\n")}
});`,
  });
  return () => new Set(Deno.readTextFileSync(processes).trim().split("\n")).size;
}

function leaving(name: string, leak: string): [string, Hazard][] {
  return [
    [name, { edit: ["source.js", "// nothing", leak], fails: "test/a.js/loads", verdict: "survived" }],
    [`after-${name}`, { edit: ["source.js", "nothing", name], fails: "test/a.js/clean", verdict: "survived" }],
  ];
}

const NODE_TEST = `const { it } = require("node:test");`;
const HOSTS = [
  { suite: "h.mocha()", set: "current", node: "current", type: "module", header: "", own: MOCHA_LEAKS },
  { suite: "h.mocha()", set: "oldest", node: "system", type: "commonjs", header: "", own: MOCHA_LEAKS },
  { suite: "h.nodeTest()", set: "current", node: "current", type: "commonjs", header: NODE_TEST, own: NODE_TEST_LEAKS },
  { suite: "h.nodeTest()", set: "current", node: "system", type: "module", header: NODE_TEST, own: NODE_TEST_LEAKS },
] as const;

for (const { suite, set, node, type, header, own } of HOSTS) {
  scenario(`${suite}, ${type}, ${node} Node: what one fault leaves decides no other's verdict`, async (project) => {
    const leaks = { ...LEAKS, ...own };
    const processes = writeProject(project.frameworks(set), type, header, leaks);
    const table = Object.fromEntries(Object.entries(leaks).flatMap(([name, [leak]]) => leaving(name, leak)));
    await assertHazards(project, suite, table, ["--jobs", "1"], NODES[node]);
    // Had the host leaked, the unchanged source would have failed there too, and the cases would have run cold.
    assert.equal(processes(), 1);
  }, [`npm:${set}`]);
}

scenario("a host is replaced after what it cannot undo, and closes what a forced exit would", async (project) => {
  const frozen: Leaks[string] = ["Object.freeze(Math)", "Object.isExtensible(Math)"];
  const processes = writeProject(project.frameworks(), "commonjs", "", { frozen });
  const server = "require('net').createServer().listen(0, '127.0.0.1'); setInterval(() => {}, 1000)";
  const table = Object.fromEntries([...leaving("server", server), ...leaving("frozen", frozen[0])]);
  await assertHazards(project, `h.mocha({ arguments: ["--exit"] })`, table, ["--jobs", "1"]);
  assert.equal(processes(), 2);
}, ["npm:current"]);

scenario("a fault in what Mocha's configuration imports is not hidden by the host", async (project) => {
  project.write({
    "package.json": "{}",
    "limit.js": "module.exports = 5;\n",
    ".mocharc.cjs": `process.env.LIMIT = require("./limit.js"); module.exports = {};`,
    "test/a.js": `it("limit", () => require("assert").equal(process.env.LIMIT, "5"));`,
  }).frameworks();
  const row = (text: string, verdict: string): Hazard => (
    { edit: ["limit.js", "5", text], fails: "test/a.js/limit", verdict }
  );
  await assertHazards(project, "h.mocha()", { a: row("6", "caught"), b: row("+5", "survived") }, ["--jobs", "1"]);
}, ["npm:current"]);
