// What a workspace only links to is never written, and is copied once the tests need that. `campaign` checks each time
// that the checkout is as it was, with its modes and dates.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { standInHome, wipeModule } from "../barrier/support.ts";
import { aCase, breakState, CHECK_STATE, eventLog, prints, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, fingerprint, scenario } from "../support/project.ts";

const shell = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd, stdio: "pipe" });
const noticesOf = ({ report }) => report.result.notices.join("\n");
const APP_ROOT = { "node_modules/app-root/index.js": 'exports.path = __dirname.split("/node_modules/")[0];' };

const WRITES = {
  "writes in a package": "echo x > node_modules/dep/file",
  "changes a package's mode": "chmod 600 node_modules/dep/file",
  "dates a package's file": "touch node_modules/dep/file",
  "says nothing of its write": "(echo x > node_modules/dep/file) 2>/dev/null || exit 9",
  "writes only under the fault": "grep -q sound state || echo x > node_modules/dep/file || exit 9",
  "writes in a virtual environment": "echo x >> .venv/lib/python3/site-packages/dep/__init__.py",
  "writes in a package from the rest of the repository": "echo x > node_modules/sibling/file",
};

for (const [what, script] of Object.entries(WRITES)) {
  scenario(`a test that ${what} gets a copy, in a run too`, async (project) => {
    const test = sh(`${script} || exit 9; ${CHECK_STATE}`);
    const manifest = { schemaVersion: 1, commands: { test }, cases: [breakState("a"), breakState("b")] };
    project.write({
      "app/heni.json": JSON.stringify(manifest),
      "app/state": "sound",
      "app/node_modules/dep/file": "mine",
      "app/.venv/pyvenv.cfg": "",
      "app/.venv/bin/activate": "",
      "app/.venv/lib/python3/site-packages/dep/__init__.py": "",
      "libs/sibling/file": "mine",
    }).link("app/node_modules/sibling", "../../libs/sibling");
    shell(project.root, "git init -q");
    const run = await project.run(["app"]);
    assertVerdicts(run, { a: "caught", b: "caught" });
    assert.match(noticesOf(run), /installed packages/);
  }, ["git"]);
}

scenario(
  "a fault that the user wrote may write outside the checkout, even in the folder that holds it",
  async (project) => {
    const env = standInHome(project);
    const places = [join(env.HOME, "new"), join(project.outside, "new"), join(project.scratch, "new")];
    for (const [index, path] of places.entries()) {
      project.write({ state: "sound", "node_modules/dep/file": "" })
        .manifest({
          commands: { test: sh(`(echo > '${path}') 2>/dev/null; ${CHECK_STATE}`) },
          cases: [breakState("a")],
        });
      const run = await project.run([], env);
      assertVerdicts(run, { a: "caught" });
      assert.deepEqual([fs.existsSync(path), noticesOf(run) !== ""], [true, index === 2]);
    }
  },
);

scenario(
  "a package that finds the project from its own place finds the copy, also from a child process",
  async (project) => {
    project.write({
      ...APP_ROOT,
      "limit.js": "exports.limit = 1 + 2;",
      "child.js": 'console.log(String(require(require("app-root").path + "/limit.js").limit));',
      "limit.test.js": `require("node:test")("limit", () => require("node:assert").equal(
      require("node:child_process").execFileSync(process.execPath, ["child.js"], { stdio: ["ignore", "pipe", "ignore"] }), "3\\n"));`,
    }).config(`{ test: h.nodeTest(), cases: [h.fault("a", { description: "", edits: [h.replace("limit.js", "2", "3")],
    expect: h.failsTests("limit.test.js/limit") })] }`);
    assertVerdicts(await project.run(), { a: "caught" });
    assert.deepEqual(Object.values((await project.campaign(["sweep", "limit.js"])).verdicts), ["caught"]);
  },
  ["node"],
);

scenario("a fault that deletes what a package takes for the project deletes the copy", async (project) => {
  project.config("{ test: h.nodeTest() }").write({
    ...APP_ROOT,
    "wipe.cjs": wipeModule(project),
    "code.js": 'exports.clear = (wipe, root) => wipe(root + "/uploads");',
    "code.test.js":
      `require("node:test")("clears", () => require("./code.js").clear(require("./wipe.cjs").wipe, require("app-root").path));`,
  });
  const env = { ...standInHome(project), TMPDIR: Deno.makeTempDirSync({ dir: project.scratch }) };
  const { results } = await project.campaign(["sweep", "code.js"], env);
  assert.equal(results.find(({ generated }) => generated.operator === "StringLiteral").verdict, "survived");
}, ["node"]);

scenario("large git-ignored data is linked to, until a test writes it or a fault edits it", async (project) => {
  const large = new Uint8Array(33 * 2 ** 20);
  project.write({
    state: "sound",
    ".gitignore": "data\n*.bin",
    "data/dump": large,
    "data/state": "sound",
    "lone.bin": large,
  });
  shell(project.root, "git init -q");
  const linked = eventLog(project);
  const run = async (script, edits = [swap("state", "sound", "broken")]) => {
    const test = sh(`${script} || exit 9; ${linked.note("$(find . -type l | sort | xargs)")}
      grep -q sound data/state && ${CHECK_STATE}`);
    project.manifest({ commands: { test }, cases: [aCase("a", edits, prints("STATE BROKEN"))] });
    assertVerdicts(await project.run(), { a: "caught" });
    return linked.lines().at(-1);
  };
  assert.equal(await run("cmp data/dump lone.bin"), "./data ./lone.bin");
  assert.equal(await run("mkdir data/new"), "./lone.bin");
  assert.equal(await run("(: > lone.bin) 2>/dev/null"), "./data");
  assert.equal(await run(":", [swap("data/state", "sound", "broken")]), "./data/dump ./lone.bin");
}, ["git"]);

scenario("a resource's steps cannot write the checkout's packages, and each instance starts clean", async (project) => {
  const setup = sh("[ $(cat node_modules/dep/file) = mine ] && echo x > node_modules/dep/file");
  project.write({ state: "sound", "node_modules/dep/file": "mine" }).manifest({
    commands: { test: sh(CHECK_STATE), setup },
    resources: [{ name: "DB", setup: "setup" }],
    cases: ["a", "b"].map((id) => breakState(id, { resources: ["DB"] })),
  });
  assertVerdicts(await project.run(), { a: "caught", b: "caught" });
});

scenario("git does not date the objects of a store that is too large to copy", async (project) => {
  const git = "git -c user.name=test -c user.email=test@example.com";
  const test = sh(
    `git cat-file -e HEAD:large && git hash-object -w packed loose && git gc -q || exit 9; ${CHECK_STATE}`,
  );
  project.write({ state: "sound", packed: "1", loose: "2" })
    .manifest({ commands: { test }, cases: [breakState("a")], sourcePolicy: { excludes: ["large"] } });
  shell(
    project.root,
    `git init -q; git config core.compression 0; head -c 35000000 /dev/zero > large; git add packed large
    ${git} commit -qm first; git gc -q; git add loose; find .git/objects -type f -exec touch -t 200001010000 {} +`,
  );
  const before = fingerprint(project.path(".git"));
  assertVerdicts(await project.run(), { a: "caught" });
  assert.deepEqual(fingerprint(project.path(".git")), before);
}, ["git"]);

scenario(
  "a baseline that fails by a link gets a copy, and one that fails anyway leaves the others their links",
  async (project) => {
    const isLinked = "[ -L node_modules/dep ]";
    project.write({ state: "sound", "node_modules/dep/file": "" });
    const run = (commands, cases) => project.manifest({ commands, cases }).run(["--jobs", "1"]);
    assertVerdicts(await run({ test: sh(`! ${isLinked} && ${CHECK_STATE}`) }, [breakState("a")]), { a: "caught" });
    const commands = { red: sh("exit 3"), test: sh(`${isLinked} && ${CHECK_STATE}`) };
    assertVerdicts(await run(commands, [breakState("a", { test: "red" }), breakState("b")]), {
      a: "not-run",
      b: "caught",
    });
  },
);

scenario("a project in an ignored folder of a monorepo is source, however large", async (project) => {
  project.write({
    "package.json": '{ "workspaces": ["packages/*"] }',
    ".gitignore": "scratch",
    "scratch/app/heni.json": JSON.stringify({
      schemaVersion: 1,
      commands: { test: sh("[ ! -L src ]") },
      defaults: { test: "test" },
    }),
    "scratch/app/src/code.js": "exports.on = true;",
    "scratch/app/src/large": new Uint8Array(33 * 2 ** 20),
  });
  shell(project.root, "git init -q");
  const { verdicts } = await project.campaign(["sweep", "--config", "scratch/app/heni.json", "--fresh"]);
  assert.deepEqual(Object.values(verdicts), ["survived"]);
}, ["git"]);
