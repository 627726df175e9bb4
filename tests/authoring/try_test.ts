import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { command, type Config, type FaultSource, nodeTest, tryFault } from "../../mod.ts";
import { assertRefused, assertVerdicts, fingerprint, finished, type Project, scenario } from "../support/project.ts";
import { commit, git, LIMIT, LIMIT_PROJECT, nodeTests } from "./support.ts";

const OFF_BY_ONE = { path: "src/limit.js", old: "<", new: "<=" };
const changedLines = (diff: string) => diff.split("\n").filter((line) => /^[+-]/.test(line));

function attempt(project: Project, fault: FaultSource, config: Config = { test: nodeTest() }) {
  return tryFault(config, fault, { directory: project.root });
}

function save(project: Project, fault: FaultSource, id: string) {
  return tryFault(project.root, fault, { save: id, directory: project.root });
}

scenario("try tells each ending plainly, with its exit code", async (project) => {
  project.write(LIMIT_PROJECT).config("{ test: h.nodeTest() }");
  const before = fingerprint(project.root);
  const replacing = (text: string, ...more: string[]) =>
    project.heni(["try", "src/limit.js", "--old", "size < limit", "--new", text, ...more]);

  const missed = await replacing("size !== limit", "--save", "missed");
  assert.equal(missed.code, 1, missed.stderr);
  assert.match(missed.stdout, /No test noticed the fault\.[^]*Nothing was saved/);
  const broken = await replacing("size <", "--save", "broken");
  assert.equal(broken.code, 1);
  assert.match(broken.stdout, /does not build or load[^]*SyntaxError/);
  assertRefused(await project.heni(["try", "src/limit.js", "--revert", "HEAD"]), "takes one fault");
  await assert.rejects(attempt(project, { ...OFF_BY_ONE, old: "size" }), /occurs 2 times/);
  await assert.rejects(attempt(project, { revert: "HEAD" }), /needs a git repository/);
  assert.deepEqual(fingerprint(project.root), before);

  const loop = { test: command("sh", ["-c", "grep -q '<=' src/limit.js && sleep 60; true"], { timeoutSeconds: 2 }) };
  const hung = await attempt(project, OFF_BY_ONE, loop);
  assert.equal(hung.description, "In src/limit.js, size < limit becomes size <= limit");
  assert.deepEqual([hung.outcome, hung.verdict], ["unnoticed", "timed-out"]);

  project.write({ "src/limit.js": LIMIT.replace("return", "return true ||") });
  const red = await replacing("false");
  assert.equal(red.code, 2);
  assert.match(red.stdout, /The baseline failed[^]*refuses when full failed on unchanged source/);
}, ["node"]);

scenario("a saved case is caught as it stands, whatever its text holds", async (project) => {
  const name = 'a/b ~ "q" `${x}` \\ */ \u202E\n</script>';
  project.config('{ test: h.nodeTest(), select: "expected" }').write({
    "package.json": '{ "type": "module" }',
    "src/é b.js": 'export const quote = (text) => `"${text}"\\n`;\r\nexport const size = (list) => list?.length;\r\n' +
      "export const next = (n) => n + 1;\r\n",
    "test/a.test.js": nodeTests('import { next, quote, size } from "../src/é b.js"; let n;', {
      [name]: "assert.equal(quote('a'), '\"a\"\\n')",
      "has no size": "size(undefined)",
      "starts": "n = 1",
      "goes on": "assert.equal(next(n), 2)",
    }),
  });
  const path = "src/é b.js";
  const texts = await save(project, { path, old: '"${text}"\\n', new: "'${text}'\\\\" }, "texts");
  assert.equal(texts.saved?.select, "expected");
  assert.doesNotMatch(Deno.readTextFileSync(texts.saved.path), /\u202E/);
  const error = await save(project, { path, old: "?.", new: "." }, "error");
  assert.deepEqual([error.failures[0].kind, Object(error.saved?.expect).throws], ["error", "TypeError"]);
  assert.equal((await save(project, { path, old: "+ 1", new: "+ 2" }, "dependent")).saved?.select, "all");
  assertVerdicts(await project.run(), { dependent: "caught", error: "caught", texts: "caught" });
  assert.ok(
    (await new Deno.Command(Deno.execPath(), { args: ["fmt", "--check", "faults"], cwd: project.root }).output())
      .success,
  );

  await assert.rejects(save(project, OFF_BY_ONE, "texts"), /"texts" is in use/);
  await assert.rejects(save(project, OFF_BY_ONE, "../up"), /cannot be a case's ID/);
  project.manifest({ commands: {}, cases: [] });
  await assert.rejects(tryFault(project.path("heni.json"), OFF_BY_ONE, { save: "a" }), /a JSON manifest cannot/);
}, ["node"]);

scenario("a plain command is saved with a witness, and a build with its rejection", async (project) => {
  project.config('{ build: h.command("sh", ["-n", "limit.sh"]), test: h.command("sh", ["test.sh"]) }').write({
    "limit.sh": "most=3\nleast=1\n",
    "test.sh": `. ./limit.sh; echo "checking limits"; [ $least = 1 ] || exit 1
      [ $most = 3 ] || { echo "FAIL run $(echo $$ | tr 0-9 g-p)"; echo "error: limit ignored in $PWD"; exit 3; }`,
  });
  const patch = "--- a/limit.sh\r\n+++ b/limit.sh\r\n@@ -1,2 +1,2 @@\r\n-most=3\r\n+most=4\r\n least=1\r\n";
  const child = project.spawn(["try", "--patch", "-", "--save", "most", "--json"], {}, "piped");
  await new Blob([patch]).stream().pipeTo(child.stdin);
  const { code, stdout, stderr } = await finished(child);
  assert.equal(code, 0, stderr);
  const expect = { kind: "diagnostic", stage: "test", exitCode: 3, outputContains: "error: limit ignored in" };
  assert.deepEqual(JSON.parse(stdout).saved.expect, expect);

  const syntax = await save(project, { path: "limit.sh", old: "least=1", new: "if" }, "syntax");
  assert.equal(syntax.saved?.expect.kind, "build-rejection");
  const silent = await save(project, { path: "limit.sh", old: "least=1", new: "least=0" }, "silent");
  assert.match(silent.saveError!, /printed nothing/);
  assert.ok(!existsSync(project.path("faults/silent.heni.ts")));
  assertVerdicts(await project.run(), { most: "caught", syntax: "caught" });
});

scenario("--revert undoes a commit but for its tests, below the repository's top", async (project) => {
  const config = { sourceRoot: "app", test: command("sh", ["tests/run.sh"]) };
  const revert = (revision: string) => attempt(project, { revert: revision }, config);
  const source = (first: string, last: string) => `most=${first}\n#\n#\nleast=${last}\n`;
  const rust = (value: number, tests: string) => `const A: u8 = ${value};\n\n#[cfg(test)]\nmod tests {\n${tests}}\n`;
  commit(project, {
    "app/limit.sh": source("4", "0"),
    "app/lib.rs": rust(4, ""),
    "app/tests/run.sh": ". ./limit.sh\n",
  });
  commit(project, {
    "app/limit.sh": source("3", "0"),
    "app/lib.rs": rust(3, "    #[test]\n    fn a() {}\n"),
    "app/tests/run.sh": ". ./limit.sh; [ $most = 3 ]\n",
    "app/CHANGELOG.md": "Fixed.\n",
    "other.txt": "outside\n",
  }, "Fix the limit");
  git(project, "tag", "fix");
  git(project, "switch", "--quiet", "--create", "side");
  commit(project, { "app/limit.sh": source("3", "1") });
  git(project, "switch", "--quiet", "main");
  commit(project, { "app/tests/more.sh": "" });
  git(project, "merge", "--quiet", "--no-edit", "side");

  const fix = await revert("fix");
  assert.equal(fix.outcome, "noticed");
  assert.deepEqual(changedLines(fix.diff).filter((line) => !/^(---|\+\+\+)/.test(line)), [
    "-const A: u8 = 3;",
    "+const A: u8 = 4;",
    "-most=3",
    "+most=4",
  ]);
  assert.match(fix.notices.join(), /tests\/run\.sh/);
  const merge = await revert("HEAD");
  assert.deepEqual([merge.outcome, changedLines(merge.diff).slice(2)], ["unnoticed", ["-least=1", "+least=0"]]);
  assert.match((await revert("fix~1")).diff, /a\/limit\.sh\n\+\+\+ \/dev\/null/);
  assert.equal(
    (await attempt(project, { patch: git(project, "diff", "fix", "fix~1", "app/lib.rs") }, config)).verdict,
    "survived",
  );

  await assert.rejects(revert("HEAD~1"), /nothing to undo/);
  await assert.rejects(revert("--all"), /knows no commit "--all"/);
  git(project, "clone", "--quiet", "--depth=1", `file://${project.root}`, "../shallow");
  await assert.rejects(tryFault(config, { revert: "HEAD" }, { directory: project.path("../shallow") }), /--unshallow/);
  project.write({ "app/limit.sh": source("2 + 1", "1") });
  await assert.rejects(revert("fix"), /limit\.sh: the same lines have changed since/);
}, ["git"]);
