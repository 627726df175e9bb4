// Instrumented and guarded source, run for real.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "npm:fast-check@4.11.0";
import { analyse } from "../../src/sweep/generate/mod.ts";
import { finished, scenario } from "../support/project.ts";
import { nodeModules, PATH } from "../support/toolchains.ts";
import { edit, program } from "./programs.ts";

/** What a program shows to `see`, and how it ends. */
function observe(body, points = new Set()) {
  const seen = [];
  const see = (value) => {
    if (seen.push(String(value)) > 500) throw new RangeError();
    return value;
  };
  const run = new Function("see", "globalThis", body);
  try {
    run(see, { __heniReach: points, Deno, PerformanceMark, Error, process });
  } catch (error) {
    seen.push(error.message.startsWith("Heni stopped") ? "stopped" : error.name);
  }
  return seen;
}

const lineCount = (text) => text.replace(/\n;var __cov_heni.*\n$/, "").split("\n").length;

scenario("on random programs, edits parse and rewriting changes nothing", (project) => {
  const budget = { markerFile: project.path("marker"), iterations: 50, graceMs: 0 };
  const property = fc.property(program, (source) => {
    const file = analyse("a.js", source);
    const [expected, reached] = [observe(source), new Set()];
    const instrumented = file.instrument({ firstPoint: 7, traceFile: "" });
    assert.deepEqual(observe(instrumented, reached), expected);
    assert.equal(lineCount(instrumented), lineCount(source));
    for (const fault of file.faults) {
      const [plain, guarded] = [edit(source, fault), file.guarded(fault, budget)];
      assert.notEqual(plain, source);
      assert.ok(fault.point < file.pointCount);
      new Function(plain);
      if (guarded !== plain) assert.equal(lineCount(guarded), lineCount(source), guarded);
      fs.rmSync(budget.markerFile, { force: true });
      const actual = observe(guarded);
      if (!fs.existsSync(budget.markerFile)) assert.deepEqual(observe(plain), actual, guarded);
      if (!reached.has(7 + fault.point)) assert.deepEqual(actual, expected, `unreached, but it matters: ${plain}`);
    }
  });
  fc.assert(property, { seed: 5, numRuns: Number(Deno.env.get("HENI_PROPERTY_RUNS") ?? 100) });
});

Deno.test("only the code that ran is reached, and a hoisted name is reached with its function", () => {
  const source = `function used(n) {
      if (n) { return 1 + 1; }
      if (n) { var late; }
      return n && 2 + 2;
    }
    function unused() { return 3 + 3; }
    const arrow = () => 4 + 4;
    used(0);`;
  const file = analyse("a.js", source);
  const reached = new Set();
  observe(file.instrument({ firstPoint: 0, traceFile: "" }), reached);
  const unreached = file.faults.filter(({ point }) => !reached.has(point));
  assert.deepEqual(unreached.map(({ location, operator }) => `${location.start.line} ${operator}`), [
    "2 BlockStatement",
    "2 ArithmeticOperator",
    "4 ArithmeticOperator",
    "6 BlockStatement",
    "6 ArithmeticOperator",
    "7 ArithmeticOperator",
  ]);
});

Deno.test("instrumenting keeps directives, names, labels and a shadowed global", () => {
  const source = `function strict() { "use strict"\n return this === undefined }
    const { d = () => 1 } = {}; let e; e ??= () => 2;
    let n = 0; n = n ? 0 : n || n++
    (see);
    outer: for (const i of [1, 2]) for (;;) { see(i + 0); continue outer }
    see([strict(), d.name, e.name]);`;
  const file = analyse("a.js", source);
  assert.deepEqual(observe(file.instrument({ firstPoint: 0, traceFile: "" })), ["1", "2", "true,d,e"]);
  const idle = file.faults.find(({ replacement }) => replacement === "-");
  assert.deepEqual(observe(file.guarded(idle, { markerFile: "", iterations: 9, graceMs: 9 })), ["1", "2", "true,d,e"]);

  const points = Object.assign(globalThis, { __heniReach: new Set() }).__heniReach;
  new Function(analyse("a.js", "var globalThis = [1];").instrument({ firstPoint: 3, traceFile: "" }))();
  delete globalThis.__heniReach;
  assert.deepEqual([...points], [3]);
});

Deno.test("a guarded edit keeps TypeScript's postfixes on their line, and a file with no loop gets the plain edit", () => {
  const source = "const a = [\n1] as B;\nwhile (a) b;";
  const budget = { markerFile: "", iterations: 1, graceMs: 1 };
  const file = analyse("a.ts", source);
  assert.match(file.guarded(file.faults[0], budget), /^const a = \[\] as\n B;\n/);
  const loopless = analyse("a.ts", "a = [\n1];");
  assert.equal(loopless.guarded(loopless.faults[0], budget), "a = [];");
});

scenario("a stalled loop is stopped by its rounds, and one that may still end is left to the clock", (project) => {
  // `N` is 1 on unchanged source, and 250,000 with the fault.
  const outcome = (loop) => {
    const source = `const N = 500 / 500; let i = 0, j = 0; const work = [0]; ${loop}; see("ended")`;
    const [file, reached] = [analyse("a.js", source), new Set()];
    assert.deepEqual(observe(file.instrument({ firstPoint: 0, traceFile: "" }), reached), ["ended"]);
    const budget = { markerFile: project.path("marker"), iterations: 1000, graceMs: 60_000 };
    return observe(file.guarded(file.faults[0], { ...budget, ranLong: (point) => reached.has(point) }))[0];
  };
  const expected = {
    "for (; i < 3; i += N > 1 ? -1 : 1) if (i === 9) break": "stopped",
    "while (i !== 3 && !j) i += N > 1 ? 7 : 1": "stopped",
    "while (i < 3) if (N === 1) i++": "stopped",
    "while (work.length) if (N === 1) work.pop()": "stopped",
    "while (i < N) i++": "ended",
    "while (i < 3) if (++j === N) break": "ended",
    "while (i < 3 && j < N) j++": "ended",
    "for (let on = true; on;) on = ++j < N": "ended",
    "while (work.length > 0) ++j < N ? work.push(0) : work.pop()": "ended",
    "for (; i < work.length; i++) if (i < N) work.push(0, 0)": "ended",
    "while (i < 1) if (++j === 2e5) i++": "ended",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((loop) => [loop, outcome(loop)])), expected);
});

const bin = (name) => join(nodeModules(), ".bin", name);
const RUNTIMES = { node: ["node"], deno: [Deno.execPath(), "run", "-A", "--no-config"], bun: [bin("bun")] };
const run = (project, [program, ...args]) =>
  finished(
    new Deno.Command(program, { args, cwd: project.root, env: { PATH }, stdout: "piped", stderr: "piped" }).spawn(),
  );

function traced(project, path, source) {
  const file = analyse(path, source);
  const traceFile = project.path('trace "$&\\');
  fs.rmSync(traceFile, { force: true });
  project.write({ [path]: file.instrument({ firstPoint: 10, traceFile }) });
  return () => {
    const points = fs.readFileSync(traceFile, "utf8").trimEnd().split("\n").map(Number);
    assert.equal(new Set(points).size, points.length, "each point is written once");
    return file.faults.filter((fault) => fault.operator === "ArithmeticOperator" && points.includes(10 + fault.point))
      .map(({ location }) => location.start.line);
  };
}

const LOOPS = `const [, , mode] = process.argv;
const unchanged = 1 + 1;
const spin = () => { for (;;); };
function* naturals() { for (let n = 0;;) yield n++; }
const sleep = () => new Promise((wake) => setTimeout(wake, 3));
async function main() {
  for (let outer = 0; outer < 9; outer++) for (let inner = 0; inner < 9; inner++) await sleep();
  for (let quick = 0; quick < 1e4; quick++);
  for (const n of naturals()) { if (n > 80) break; await sleep(); }
  console.log("patient");
  const started = Date.now(), now = Date.now;
  Date.now = performance.now = () => 0;
  process.hrtime = undefined;
  try { if (mode === "sync") spin(); else while (true) await null; } catch { console.log(now() - started >= 99); }
  try { for (const once of [1]) console.log("went on"); } catch { console.log("stopped"); }
}
main();`;

for (const [name, command] of Object.entries(RUNTIMES)) {
  scenario(`${name}: reach is traced to a file, in CommonJS and in an import cycle`, async (project) => {
    const body = "function f(n) {\n return n + 1 }\nfunction g() { return 2 + 2 }\n";
    let reached = traced(project, "a.cjs", `#!/usr/bin/env node\nconst process = 1;${body}console.log(f(f(1)))`);
    assert.equal((await run(project, [...command, "a.cjs"])).stdout.replace(/\D\[\d+m/g, ""), "3\n");
    assert.deepEqual(reached(), [3]);

    project.write({ "b.mjs": 'import { f } from "./a.mts"; console.log(`${f(1)}`);' });
    reached = traced(project, "a.mts", `import "./b.mjs";\nexport ${body.replace("(n)", "(n: number)")}`);
    assert.equal((await run(project, [...command, "a.mts"])).stdout, "2\n");
    assert.deepEqual(reached(), [3]);

    project.write({ "c.mjs": analyse("c.mjs", "[1];").instrument({ firstPoint: 0, traceFile: project.path("no/t") }) });
    assert.match((await run(project, [...command, "c.mjs"])).stderr, /ENOENT|No such file/);
  }, ["node>=22", "npm:current"]);

  scenario(`${name}: a guard stops a hang, under fake timers too, and lets a loop wait`, async (project) => {
    const file = analyse("a.mjs", LOOPS);
    const fault = file.faults.find(({ location }) => location.start.line === 2);
    await Promise.all(["sync", "async"].map(async (mode) => {
      const markerFile = project.path(`marker ${mode}`);
      project.write({ [`${mode}.mjs`]: file.guarded(fault, { markerFile, iterations: 10, graceMs: 100 }) });
      const { stdout, stderr } = await run(project, [...command, `${mode}.mjs`, mode]);
      assert.match(stdout, /^patient\n.*true.*\nstopped\n$/, stderr);
      assert.ok(fs.existsSync(markerFile));
    }));
  }, ["npm:current"]);
}

const FRAMEWORKS = {
  jest: [
    "jest",
    "const { spin, value } = require('./a.js');",
    "module.exports = { spin, value: require('./b.js').b };",
  ],
  vitest: ["vi", "import { spin, value } from './a.js';", "import { b } from './b.js'; export { spin, b as value };"],
};
for (const [name, [api, load, share]] of Object.entries(FRAMEWORKS)) {
  scenario(`${name}: reach and guards work in hoisted mocks and under fake timers`, async (project) => {
    const source = `${share}\n${api}.mock("./b.js", () => { for (const _ of [1]) return { b: 1 + 1 }; });
      function spin() { while (2 * 2); }`;
    const file = analyse("a.js", source);
    const guarded = file.guarded(file.faults.find(({ replacement }) => replacement === "/"), {
      markerFile: project.path("marker"),
      iterations: 9,
      graceMs: 9,
    });
    project.frameworks().write({
      "package.json": "{}",
      "b.js": "throw new Error('not mocked');",
      "guarded.js": guarded,
      "a.test.js": `${load} test("a", () => { expect(value).toBe(2); });`,
      "guarded.test.js": `${load.replace("a.js", "guarded.js")}
        test("b", () => { ${api}.useFakeTimers(); expect(spin).toThrow("Heni stopped"); });`,
    });
    const reached = traced(project, "a.js", source);
    const flags = name === "jest" ? ["--runInBand", "--no-cache"] : ["run", "--globals", "--no-cache"];
    const { code, stdout, stderr } = await run(project, [bin(name), ...flags]);
    assert.equal(code, 0, stdout + stderr);
    assert.deepEqual(reached(), [2]);
    assert.ok(fs.existsSync(project.path("marker")));
  }, ["node>=22", "npm:current"]);
}
