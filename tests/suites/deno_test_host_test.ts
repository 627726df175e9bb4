import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scenario } from "../support/project.ts";
import { assertHazards, type Hazard } from "./hazards.ts";

/** What a fault may leave behind, and a condition that holds only while it is not there. */
const LEAKS = {
  global: ["globalThis.leak = 1", "!globalThis.leak"],
  prototype: ["Object.prototype.leak = 1", "!({}).leak"],
  variable: ['Deno.env.set("LEAK", "1")', '!Deno.env.has("LEAK")'],
  directory: ['Deno.chdir("..")', "Deno.cwd() === import.meta.dirname"],
  dependency: ["cache.push(1)", "cache.length === 0"],
  timer: ["setInterval(() => { globalThis.ticked = 1; }, 1)", "!globalThis.ticked"],
};

scenario("deno test: state that one fault leaves in a warm host decides no other's verdict", async (project) => {
  const processes = join(project.outside, "processes");
  project.write({
    "cache.js": "export const cache = [];",
    "source.js": 'import { cache } from "./cache.js";\n// nothing\n',
    "a_test.js": `import "./source.js";
import { cache } from "./cache.js";
Deno.writeTextFileSync(${JSON.stringify(processes)}, Deno.pid + "\\n", { append: true });
Deno.test("loads", () => {});
Deno.test("clean", async () => {
  await new Promise((wake) => setTimeout(wake, 5));
  if (!(${Object.values(LEAKS).map(([, isClean]) => isClean).join(" && ")})) throw new Error("leaked");
  if (typeof WorkerGlobalScope !== "undefined" || Deno.mainModule !== import.meta.url) throw new Error("a worker");
});`,
  });
  const table = Object.entries(LEAKS).flatMap(([name, [leak]]): [string, Hazard][] => [
    [name, { edit: ["source.js", "// nothing", leak], fails: "a_test.js/loads", verdict: "survived" }],
    [`after-${name}`, { edit: ["source.js", "nothing", name], fails: "a_test.js/clean", verdict: "survived" }],
  ]);
  await assertHazards(project, 'h.denoTest({ arguments: ["-A", "--no-check"] })', Object.fromEntries(table), [
    "--jobs",
    "1",
  ]);
  assert.equal(new Set(readFileSync(processes, "utf8").trim().split("\n")).size, 1);
}, ["deno"]);

type Mutant = { location: { start: { line: number } }; replacement: string; status: string };

for (const [path, options] of [["warm", "{}"], ["cold", '{ permissions: "none" }']]) {
  scenario(`deno test (${path}): a sweep needs no permission, and checks no types`, async (project) => {
    project.write({
      "rules.ts": `const LIMIT: string = 1 + 2;
export const allowed = (n: number) => n < LIMIT;
export const prepared = (n: number) => n * 2;
export const unused = (n: number) => n + 7;
export function count(n: number) { let i = 0; while (i < n) i++; return i; }
`,
      "rules_test.ts": `import { allowed, count, prepared } from "./rules.ts";
const check = (holds: boolean) => { if (!holds) throw new Error("no"); };
let four = 0;
Deno.test.beforeEach(() => { four = prepared(2); });
Deno.test("rules", ${options}, async (t) => {
  await t.step("allowed", () => check(allowed(2) && !allowed(3)));
  await t.step("count", () => check(count(3) === 3));
});
Deno.test("prepared", () => check(four === 4));
`,
    }).config("{ test: h.denoTest() }");
    const { output, code, stderr } = await project.campaign(["sweep", "rules.ts"]);
    assert.equal(code, 0, stderr);
    const mutants: Mutant[] = JSON.parse(readFileSync(join(output, "mutation.json"), "utf8")).files["rules.ts"].mutants;
    const statuses = ["-", "<=", "/", "-", "--"].map((text, index) =>
      mutants.find(({ location, replacement }) => location.start.line === index + 1 && replacement === text)?.status
    );
    assert.deepEqual(statuses, ["Killed", "Killed", "Killed", "NoCoverage", "Timeout"]);
  }, ["deno"]);
}
