import assert from "node:assert/strict";
import { join } from "node:path";
import * as heni from "../../mod.ts";
import { assertRefused, scenario } from "../support/project.ts";

const SOURCE = `const SIZE = 2 * 3;
export const fits = (n) => n < SIZE;
export const orphan = (n) => n - 9;
export function climb(top) { let at = 0; while (at < top) at++; return at; }
let cached;
export const once = () => cached ??= 10 + 1;
export const peek = () => cached;
export const afterOthers = (n) => n > 100;
export const inChild = (n) => n % 4;
`;
const TESTS = (header) =>
  `import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as m from "../src/maths.js";
${header}
let ready = false;
test("fits", () => assert.deepEqual([m.fits(5), m.fits(6)], [true, false]));
test("climbs", () => assert.equal(m.climb(2), 2));
test("fills the cache", () => void m.once());
test("reads the cache", () => assert.equal(m.peek(), 11));
test("gets ready, slowly", () => new Promise((wake) => setTimeout(wake, 70)).then(() => void (ready = true)));
test("needs to be ready", () => assert.ok(ready && m.afterOthers(500)));
test("child", () => assert.equal(execFileSync("node", ["print.js"], { encoding: "utf8" }), "3"));
`;
const EXPECTED = {
  "2 / 3": "caught",
  "n <= SIZE": "caught",
  "n + 9": "uncovered",
  "at--": "timed-out",
  "10 - 1": "caught",
  "n >= 100": "survived",
  "n * 4": "caught",
};

function seed(project, header) {
  return project.write({
    "package.json": '{"type":"module"}',
    "src/maths.js": SOURCE,
    "print.js": 'import { inChild } from "./src/maths.js";\nprocess.stdout.write(String(inChild(7)));',
    "test/maths.test.js": TESTS(header),
  });
}

/** The results of the faults that `EXPECTED` names by the text that they produce. */
function pick({ result }) {
  const lines = SOURCE.split("\n");
  const edited = ({ location: { start, end }, replacement }) =>
    lines[start.line - 1].slice(0, start.column - 1) + replacement + lines[end.line - 1].slice(end.column - 1);
  return Object.fromEntries(
    Object.keys(EXPECTED).map((
      text,
    ) => [text, result.results.find(({ generated }) => edited(generated).includes(text))]),
  );
}
const verdictsOf = (report) =>
  Object.fromEntries(Object.entries(pick(report)).map(([text, { verdict }]) => [text, verdict]));

const SUITES = {
  "vitest()": ['import { test } from "vitest";', ["npm:current", "node>=22"]],
  "mocha()": ["const test = it;", ["npm:current", "node>=22"]],
  "nodeTest()": ['import { test } from "node:test";', ["node"]],
  'denoTest({ arguments: ["-A"] })': ["const test = Deno.test;", ["node"]],
};

for (const [suite, [header, needs]] of Object.entries(SUITES)) {
  scenario(
    `${suite}: a sweep is right about load time, caches, test order, child processes and hangs`,
    async (project) => {
      seed(project, header).config(`{ test: h.${suite} }`);
      if (needs.includes("npm:current")) project.frameworks();
      const { code, report } = await project.campaign(["sweep", "src"]);
      assert.deepEqual([code, verdictsOf(report)], [0, EXPECTED]);
      assert.equal(pick(report)["10 - 1"].caughtBy.testId, "test/maths.test.js/reads the cache");
    },
    needs,
  );
}

scenario("a fresh sweep and a plain command agree with the fast path", async (project) => {
  seed(project, 'import { test } from "node:test";');
  const sweep = async (test, more) => {
    const options = {
      directory: project.root,
      output: join(project.scratch, crypto.randomUUID()),
      patterns: ["src/maths.js:1-3", "src/maths.js:6"],
    };
    return (await heni.sweep({ test }, { ...options, ...more })).result.results.map(({ verdict }) => verdict);
  };
  const fast = await sweep(heni.nodeTest());
  assert.deepEqual(new Set(fast), new Set(["caught", "survived", "uncovered"]));
  assert.deepEqual(
    await sweep(heni.nodeTest(), { fresh: true }),
    fast.map((verdict) => verdict.replace("uncovered", "survived")),
  );
  assert.deepEqual(await sweep(heni.command("node", ["test/maths.test.js"])), fast);
}, ["node"]);

scenario("a test that reads the source as text still catches what it would", async (project) => {
  project.write({
    "limit.js": "export const fits = (n) => n < 3;\n",
    "limit_test.js": `import assert from "node:assert/strict";\nimport { fits } from "./limit.js";
      Deno.test("text", () => assert.equal(String(fits).replaceAll(" ", ""), "(n)=>n<3"));`,
  });
  const { result } = await heni.sweep({ test: heni.denoTest() }, { directory: project.root });
  assert.deepEqual(new Set(result.results.map(({ verdict }) => verdict)), new Set(["caught"]));
});

scenario(
  "with no pattern a sweep takes the source that is no test, shows what is missing, and can gate",
  async (project) => {
    const code = "export const fits = (n) => n < 3;\n";
    project.write({
      ...Object.fromEntries(
        ["src/a.ts", "src/b.ts", "src/a.d.ts", "dist/a.js", "vite.config.js", "test/help.js"].map((
          path,
        ) => [path, code]),
      ),
      "src/a.test.ts":
        'import assert from "node:assert/strict";\nimport { fits } from "./a.ts";\nDeno.test("fits", () => assert.ok(fits(1)));',
    }).config("{ test: h.denoTest() }");
    const { code: exit, stdout } = await project.heni(["sweep", "--min-score", "50"]);
    assert.equal(exit, 1);
    assert.match(
      stdout,
      /survived {2}src\/a\.ts:1:\d+[^]*\+export const fits = \(n\) => n <= 3;\n +Tests run src\/a\.test\.ts\/fits/,
    );
    assert.deepEqual(stdout.match(/(?<=%( +\d+){3} {2})\S+/g), ["src/a.ts", "src/b.ts"]);

    const named = await project.write({ "src/test_id.ts": code }).campaign([
      "sweep",
      "src/a.test.ts",
      "src/test_id.ts",
    ]);
    assert.deepEqual(Object.keys(named.report.result.fileScores), ["src/test_id.ts"]);
    assert.match(named.report.result.notices[0], /^Left out as tests: src\/a.test.ts\./);

    assertRefused(await project.heni(["sweep", "src/c.ts"]), "src/c.ts matches no");
    assertRefused(await project.write({ "src/b.ts": "\nlet = = 1" }).heni(["sweep", "src/*.ts"]), "src/b.ts:2");
    const red = await project.write({ "src/a.ts": "export const fits = () => false;" }).campaign(["sweep", "src/a.ts"]);
    assert.deepEqual([red.code, new Set(Object.values(red.verdicts))], [1, new Set(["not-run"])]);
  },
);

scenario("an error that stops every fault is told once", async (project) => {
  project.config("{ test: h.nodeTest() }").write({
    "limit.js": "exports.fits = (n) => n < 3;",
    "limit.test.js": `const test = require("node:test");
      test.beforeEach(() => { throw new Error("no database"); });
      test("fits", () => require("./limit.js").fits(1));`,
  });
  const { code, stdout } = await project.heni(["sweep", "limit.js"]);
  assert.equal(code, 2);
  assert.equal(stdout.match(/no database/g).length, 1, stdout);
  assert.match(stdout, /Affects +limit-\w+, limit-\w+/);
}, ["node"]);
