import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { fingerprint, scenario } from "../support/project.ts";
import { standInHome, wipeModule } from "./support.ts";

const SUITES = {
  "vitest()": ['import { test } from "vitest";', ["npm:current", "node>=22"]],
  "jest()": ["", ["npm:current"]],
  "mocha()": ["const test = it;", ["npm:current", "node>=22"]],
  "nodeTest()": ['import { test } from "node:test";', ["node"]],
  'denoTest({ arguments: ["-A"] })': ["const test = Deno.test;", []],
  "bunTest()": ['import { test } from "bun:test";', ["npm:current"]],
};

for (const [suite, [header, needs]] of Object.entries(SUITES)) {
  scenario(`${suite}: faults that delete the home, the project or a folder beside it harm nothing`, async (project) => {
    const env = standInHome(project, { "Documents/thesis": "mine", ".myapp/state": "mine" });
    fs.writeFileSync(join(project.outside, "precious"), "mine");
    const isJest = suite === "jest()";
    const load = (name, path) => isJest ? `const ${name} = require("${path}");` : `import ${name} from "${path}";`;
    if (needs.includes("npm:current")) project.frameworks();
    project.config(`{ test: h.${suite} }`).write({
      "package.json": isJest ? "{}" : '{ "type": "module" }',
      "wipe.cjs": wipeModule(project),
      "code.cjs": [
        'const { wipe } = require("./wipe.cjs"), { join } = require("node:path"), os = require("node:os");',
        'exports.home = () => wipe(join(os.homedir(), ".myapp"));',
        'exports.temporary = () => wipe(join(os.tmpdir(), "myapp"));',
        'exports.beside = (folder) => wipe(join(folder, "myapp"));',
        'exports.project = () => wipe(join(__dirname, "uploads"));',
      ].join("\n"),
      "test/code.test.js": `${header} ${load("code", "../code.cjs")}
        test("home", () => { code.home(); });
        test("temporary", () => { code.temporary(); });
        test("beside", () => { code.beside(${JSON.stringify(project.outside)}); });
        test("project", () => { code.project(); });`,
    });
    const TMPDIR = Deno.makeTempDirSync({ dir: project.scratch });
    const before = [env.HOME, project.outside].map(fingerprint);
    const { code, results } = await project.campaign(["sweep", "code.cjs:2-5"], { ...env, TMPDIR });
    assert.ok([env.HOME, project.outside].every(fs.existsSync), "a fault deleted a whole folder");
    assert.deepEqual([env.HOME, project.outside].map(fingerprint), before);
    const [home, temporary, beside, own] = results.filter(({ generated }) => generated.operator === "StringLiteral");
    assert.deepEqual([home, temporary, beside].map(({ verdict }) => verdict), [
      "survived",
      "survived",
      "wrong-failure",
    ]);
    assert.match(beside.reason, /tried to change .*outside.* which the write barrier denied/);
    assert.notEqual(own.verdict, "caught", own.reason);
    assert.equal(code, 0, own.reason);
    assert.deepEqual(fs.readdirSync(TMPDIR), []);
  }, needs);
}
