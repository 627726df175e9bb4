import assert from "node:assert/strict";
import { affectedCases } from "../../src/affected/cases.ts";
import { scan } from "../../src/affected/scan.ts";
import { RunContext } from "../../src/campaign/context.ts";
import { type Campaign, load, nodeTest, sweep } from "../../mod.ts";
import { assertRefused, assertVerdicts, type Files, type Project, scenario } from "../support/project.ts";
import { commit, git, LIMIT, LIMIT_PROJECT, nodeTests } from "./support.ts";

/** A module, and a test that imports it and `head`. */
const unit = (name: string, head = "") => ({
  [`src/${name}.js`]: "export const value = 1;\n",
  [`test/${name}.test.js`]: nodeTests(`import { value } from "../src/${name}.js";\n${head}`, {
    one: "assert.equal(value, 1)",
  }),
});
const faultOf = (name: string, rest = "") =>
  `h.fault("${name}", { description: "", edits: [h.replace("src/${name}.js", "1", "2")],
    expect: h.failsTests("test/${name}.test.js/one"), ${rest} })`;

/** What is selected once these files are written, or deleted. The project is then put back. */
async function selection(project: Project, campaign: Campaign, files: Record<string, string | null>) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) Deno.removeSync(project.path(path));
    else Deno.writeTextFileSync(project.path(path), text, { append: true });
  }
  await using context = await RunContext.open(campaign, {});
  const { cases, notices } = await affectedCases(context, campaign.manifest.cases, "HEAD");
  git(project, "checkout", "--quiet", ".");
  git(project, "clean", "--quiet", "--force");
  return { ids: cases.map(({ id }) => id).join(" "), notices: notices.join("\n") };
}

scenario("--changed leaves a case out only where no change can reach it", async (project) => {
  project.write({
    "package.json": JSON.stringify({ type: "module", workspaces: ["pack"], imports: { "#lib/*": "./lib/*.js" } }),
    ".gitignore": "node_modules\n",
    ...unit("a", 'import "#lib/near";'),
    ...unit("b", 'import { readFileSync } from "node:fs"; readFileSync(new URL("data.txt", import.meta.url));'),
    ...unit("c", 'import "pack"; mock("../lib/mocked");'),
    ...unit("whole"),
    "lib/near.js": 'export * from "./far.js";',
    "lib/far.ts": "",
    "lib/mocked.js": "",
    "lib/setup.js": 'import "./early.js";',
    "lib/early.js": "",
    "lib/unused.js": "",
    "lib/setting.ts": "",
    "pack/package.json": '{ "name": "pack" }',
    "pack/index.js": "",
    "test/data.txt": "",
    "README.md": "",
    "faults/c.heni.ts": `import * as h from "@heni/cli/config";\nexport default ${faultOf("c")};`,
    "heni.config.ts": `import * as h from "@heni/cli/config";\nimport "./lib/setting.ts";
      export default h.defineConfig({ test: h.nodeTest({ arguments: ["--import=./lib/setup.js"] }), select: "expected",
        cases: [${faultOf("a")}, ${faultOf("b")}, ${faultOf("whole", 'select: "all"')}] });`,
  }).link("node_modules/pack", "../pack");
  commit(project, {});
  const campaign = await load(project.root);
  const all = "a b whole c";
  const rows: [Record<string, string | null>, string, RegExp?][] = [
    [{}, "", /No case is affected/],
    [{ "README.md": "More." }, ""],
    [{ "src/a.js": "//" }, "a whole", /can affect 2 of 4 cases/],
    [{ "test/b.test.js": "//" }, "b whole"],
    [{ "test/new.test.js": "//" }, "whole"],
    [{ "lib/far.ts": "//" }, "a whole"],
    [{ "lib/mocked.js": "//" }, "whole c"],
    [{ "pack/index.js": "//" }, "whole c"],
    [{ "faults/c.heni.ts": "//" }, "c"],
    [{ "heni.config.ts": "//" }, all],
    [{ "lib/setting.ts": "//" }, all],
    [{ "lib/early.js": "//" }, all],
    [{ "lib/unused.js": "//" }, all, /Every case is selected.*lib\/unused\.js/],
    [{ "test/data.txt": "x" }, all, /test\/data\.txt/],
    [{ "package-lock.json": "{}" }, all, /package-lock\.json/],
    [{ "lib/mocked.js": null }, all, /lib\/mocked\.js \(deleted\)/],
  ];
  for (const [files, ids, notice = /./] of rows) {
    const found = await selection(project, campaign, files);
    assert.equal(found.ids, ids, `${Object.keys(files)}: ${found.notices}`);
    assert.match(found.notices, notice);
  }
}, ["git", "node"]);

scenario("--changed selects a case whose imports it cannot follow, and says why", async (project) => {
  const units: Record<string, [string, RegExp]> = {
    child: ['import "node:child_process";', /child\.test\.js starts a child process/],
    computed: ["await import(name);", /computed\.test\.js has a computed import/],
    lost: ['import "@/alias";', /imports "@\/alias", which Heni cannot resolve/],
    built: ['import "../dist/a.js";', /git does not track dist\/a\.js/],
    view: ['import "../a.vue";', /a\.vue is in a language/],
    prose: ['render("README.md");', /prose\.test\.js may read documentation/],
  };
  const files: Files = Object.assign({}, ...Object.entries(units).map(([name, [head]]) => unit(name, head)));
  const cases = [
    ...["a", ...Object.keys(units)].map((name) => faultOf(name)),
    'h.control("plain", { description: "", test: h.command("true") })',
  ];
  project.config(`{ test: h.nodeTest(), select: "expected", cases: [${cases}] }`);
  commit(project, { ...files, ...unit("a"), ".gitignore": "dist", "dist/a.js": "", "a.vue": "", "README.md": "" });
  const { ids, notices } = await selection(project, await load(project.root), { "README.md": "More." });
  assert.equal(ids, [...Object.keys(units), "plain"].join(" "));
  for (const [, why] of Object.values(units)) assert.match(notices, why);
  assert.match(notices, /Selected plain: .* a plain command/);
}, ["git", "node"]);

Deno.test("a scan finds imports of every form, and doubts what it cannot follow", () => {
  const { imports, doubt } = scan(
    "a.ts",
    `import type { A } from "a"; export * from "b"; import c = require("c"); type D = import("d").D;
     const load = createRequire(import.meta.url); load("e"); await import(\`f\`); jest.requireActual("g");
     const data = join(__dirname, "data.json"); readFileSync(data);`,
  );
  assert.deepEqual([imports.sort().join(""), doubt], ["abcdefg", undefined]);
  const doubtful = [
    "require('./' + name)",
    "fs.readFileSync('src/a.js')",
    "import { readFile as read } from 'fs'; read(path)",
    "const path = 'a.txt'; (path) => readFileSync(path)",
    "load(path.join(__dirname, 'plugins'))",
    "new Deno.Command('a')",
    "new Worker(url)",
    "import.meta.glob('./*.js')",
    "import {",
  ];
  assert.deepEqual(doubtful.filter((text) => !scan("a.js", text).doubt), []);
});

scenario("run --changed filters before it shards, and passes when nothing is affected", async (project) => {
  project.config(
    `{ test: h.nodeTest(), select: "expected", cases: [${["a", "b", "c"].map((name) => faultOf(name))}] }`,
  );
  project.write({ "package.json": '{ "type": "module" }', ...unit("a"), ...unit("b"), ...unit("c") });
  assertRefused(await project.heni(["run", "--changed", "HEAD"]), "needs a git repository");
  commit(project, {});
  const idle = await project.run(["--changed", "HEAD"]);
  assert.deepEqual([idle.code, idle.results], [0, []]);
  assert.match(idle.stderr, /No case is affected/);

  commit(project, { "src/b.js": "export const value = 1; //\n" });
  project.write({ "src/c.js": "export const value = 1; //\n" });
  git(project, "add", "src/c.js");
  assertVerdicts(await project.run(["--changed", "HEAD~1", "--shard", "2/2"]), { c: "caught" });
  assertRefused(await project.heni(["run", "--changed", "nowhere"]), 'knows no commit "nowhere"');
  git(project, "clone", "--quiet", "--depth=1", `file://${project.root}`, "../shallow");
  assertRefused(await project.heni(["run", "../shallow", "--changed", "HEAD~1"]), "shallow", "--unshallow");
}, ["git", "node"]);

scenario("sweep --changed takes the faults on the lines that this branch changed", async (project) => {
  const line = (name: string, body = "a + 1") => `export const ${name} = (a) => ${body};\n`;
  const odd = 'app/src/é "b".js';
  const app = Object.fromEntries(Object.entries(LIMIT_PROJECT).map(([path, text]) => [`app/${path}`, text]));
  const moved = ["a", "b", "c", "d"].map((name) => line(name)).join("");
  commit(project, { ...app, [odd]: line("one") + line("two"), "app/src/old.js": moved });
  git(project, "switch", "--quiet", "--create", "ahead");
  commit(project, { [odd]: line("one", "a - 1") + line("two") });
  git(project, "switch", "--quiet", "main");
  const swept = async (patterns?: string[]) => {
    const { result } = await sweep({ test: nodeTest() }, {
      directory: project.path("app"),
      changed: "ahead",
      patterns,
      minScore: 1,
    });
    return { ...result, places: [...new Set(result.results.map(({ path, line }) => `${path}:${line}`))] };
  };
  project.write({ "app/src/limit.js": LIMIT.replaceAll("\n", "\r\n") });
  const idle = await swept();
  assert.deepEqual([idle.status, idle.places], ["passed", []]);
  assert.match(idle.notices.join(), /No fault is on a line that changed/);

  git(project, "mv", "app/src/old.js", "app/src/moved file.js");
  project.write({
    [odd]: line("one") + line("two", "a * 2"),
    "app/src/new.js": line("three"),
    "app/src/moved file.js": moved + line("e"),
  });
  assert.deepEqual((await swept()).places, ["src/moved file.js:5", "src/new.js:1", 'src/é "b".js:2']);
  assert.deepEqual((await swept(["src/moved file.js:1-4"])).places, []);
}, ["git", "node"]);
