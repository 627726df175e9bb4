import assert from "node:assert/strict";
import { DESCRIBED_TESTS, javaScriptRow, testFaultTable } from "../support/fault_table.ts";
import { scenario } from "../support/project.ts";
import { assertHazards, type Hazard, listedTests } from "./hazards.ts";

testFaultTable("mocha", {
  ...javaScriptRow(DESCRIBED_TESTS),
  suite: (options) => `h.mocha(${options})`,
  needs: ["npm:current"],
  prepare: (project) => project.frameworks(),
});

const SWITCHES = "body retry own callback late slow before after root setup teardown load exit generated sum";
const PROJECT = {
  "package.json": "{}",
  ".mocharc.json": JSON.stringify({ require: ["./hooks.js"], bail: true, retries: 2, parallel: true, watch: true }),
  "source.js": `module.exports = {\n${SWITCHES.split(" ").map((name) => `  ${name}: 1,\n`).join("")}};\n`,
  "hooks.js": `const assert = require("assert"), is = require("./source.js");
assert.ok(is.load);
exports.mochaHooks = { beforeEach() { assert.ok(is.root); this.prepared = true; } };
exports.mochaGlobalSetup = () => assert.ok(is.setup);
exports.mochaGlobalTeardown = () => assert.ok(is.teardown);`,
  "test/a.js": `const { expect } = require("chai"), fc = require("fast-check"), is = require("../source.js");
describe("a (1)", function () {
  this.bail(true);
  it("first", function () { expect(this.prepared && is.body).to.equal(1); });
  it("second", () => { expect(is.body).to.equal(1); });
  let tries = 0;
  it("retried", function () { this.retries(2); expect(is.retry + tries++).to.be.above(0); });
  it("own", () => { if (!is.own) throw new Error("no"); });
  it("callback", (done) => { setTimeout(() => { expect(is.callback).to.equal(1); done(); }); });
  it("starts work", () => { setTimeout(() => expect(is.late).to.equal(1), 20); });
  it("bystander", (done) => { setTimeout(done, 60); });
  it("slow", (done) => { if (is.slow) done(); }).timeout(500);
  it("exits", () => { if (!is.exit) process.exit(0); });
  it("property", () => fc.assert(fc.property(fc.nat(), (n) => { expect(n * is.sum).to.equal(n); })));
  it("twin", () => {});
  it("twin", () => { expect(is.twin).to.equal(undefined); });
});
describe("hooked", () => {
  before(() => expect(is.before).to.equal(1));
  after(() => expect(is.after).to.equal(1));
  it("test", () => { expect(is.after).to.equal(1); });
});
describe("generated", function () {
  before(() => { this.addTest(new (require("mocha").Test)("late", () => { expect(is.generated).to.equal(1); })); });
  it("placeholder", () => {});
});`,
  "test/b.mjs": `it("^a|b$ [é]\\n", () => {});`,
  "focused.js": `it("forgotten", () => require("assert").ok(require("./source.js").body)); it.only("only", () => {});`,
};

const off = (name: string): Hazard["edit"] => ["source.js", ` ${name}: 1`, ` ${name}: 0`];
const a = (name: string) => `test/a.js/a (1)/${name}`;
const HAZARDS: Record<string, Hazard> = {
  "no-bail": { edit: off("body"), fails: [a("first"), a("second")], all: true, verdict: "caught" },
  "first-try": { edit: off("retry"), fails: a("retried"), verdict: "caught" },
  "own-throw": { edit: off("own"), fails: a("own"), verdict: "caught" },
  "in-callback": { edit: off("callback"), fails: a("callback"), verdict: "caught" },
  "twin": { edit: ["source.js", "sum: 1", "sum: 1, twin: 1"], fails: a("twin~2"), verdict: "caught" },
  "generated": { edit: off("generated"), fails: "test/a.js/generated/late", verdict: "caught" },
  "replayed": { edit: off("sum"), fails: a("property"), options: { replay: true }, verdict: "caught" },
  "blamed-bystander": { edit: off("late"), fails: a("bystander"), all: true, verdict: "wrong-failure" },
  "own-timeout": { edit: off("slow"), fails: a("slow"), verdict: "timed-out" },
  "exit": { edit: off("exit"), fails: a("first"), all: true, verdict: "wrong-failure" },
  "before": { edit: off("before"), fails: "test/a.js/hooked/test", verdict: "infrastructure-error" },
  "after": { edit: off("after"), fails: "test/a.js/hooked/test", verdict: "infrastructure-error" },
  "root-hook": { edit: off("root"), fails: a("first"), verdict: "infrastructure-error" },
  "global-setup": { edit: off("setup"), fails: a("first"), verdict: "infrastructure-error" },
  "global-teardown": { edit: off("teardown"), fails: a("first"), verdict: "infrastructure-error" },
  "required": { edit: off("load"), fails: a("first"), verdict: "unexpected-build-failure" },
  "only": {
    edit: off("body"),
    fails: "focused.js/forgotten",
    suite: `h.mocha({ files: ["focused.js"] })`,
    verdict: "uncovered",
  },
  "no-files": { edit: off("body"), fails: a("first"), suite: `h.mocha({ files: ["none/*"] })`, verdict: "uncovered" },
};

/** The rest either run cold anyway, or end as these do. */
const OTHERWISE_WARM = Object.fromEntries(["no-bail", "global-setup", "required"].map((id) => [id, HAZARDS[id]]));

for (const set of ["current", "oldest"] as const) {
  scenario(`mocha (${set}): what real suites have, warm and cold`, async (project) => {
    project.write(PROJECT).frameworks(set);
    await assertHazards(project, "h.mocha()", HAZARDS, [], { CI: "true" });
    if (set === "oldest") await assertHazards(project, "h.mocha()", OTHERWISE_WARM, ["--fresh"], { CI: "true" });
    assert.ok((await listedTests(project)).includes("test/b.mjs/^a|b$ [é]\n"));
  }, [`npm:${set}`]);
}

const TYPED = {
  "src/fits.ts": "export const fits = (size: number): boolean => size < 5;\n",
  "test/fits.ts": `import { fits } from "../src/fits";
declare const it: (name: string, body: () => void) => void;
it("rejects 5", () => {
  if (fits(5)) throw new Error("5 fits");
});`,
};
const typed = (text: string, verdict: string): Hazard => (
  { edit: ["src/fits.ts", "size < 5", text], fails: "test/fits.ts/rejects 5", verdict }
);

scenario("mocha: TypeScript through a flag of Node's in .mocharc", async (project) => {
  project.write({
    ...TYPED,
    "package.json": '{"type":"module"}',
    ".mocharc.yml": "extension: [ts]\nnode-option: [import=tsx]\n",
  }).frameworks();
  await assertHazards(project, "h.mocha()", { a: typed("size <= 5", "caught"), b: typed("size < 4", "survived") });
}, ["npm:current"]);

scenario("mocha: ts-node's type errors count in declared faults", async (project) => {
  project.write({
    ...TYPED,
    "tsconfig.json": JSON.stringify({ compilerOptions: { types: [], lib: ["es5"], skipLibCheck: true } }),
    "package.json": JSON.stringify({ mocha: { extension: ["ts"], require: "ts-node/register" } }),
  }).frameworks("oldest");
  await assertHazards(project, "h.mocha()", {
    a: typed("size <= 5", "caught"),
    b: typed("size", "unexpected-build-failure"),
  });
}, ["npm:oldest"]);
