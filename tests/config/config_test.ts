import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import * as heni from "../../mod.ts";
import { CHECK_STATE } from "../support/campaigns.ts";
import { assertRefused, assertVerdicts, scenario } from "../support/project.ts";

const TEST = `h.command("sh", ["-c", ${JSON.stringify(CHECK_STATE)}])`;
const fault = (id, edits = `[h.replace("state", "sound", "broken")]`) =>
  `h.fault("${id}", { description: "d", edits: ${edits}, expect: h.diagnostic({ exitCode: 1, outputContains: "STATE BROKEN" }) })`;
const seed = (project, cases = fault("a"), prelude = "0") =>
  project.write({ state: "sound\n" }).config(`(${prelude}, { test: ${TEST}, cases: [${cases}] })`);

scenario(
  "a config runs beside a package.json, through the project's import map, with its saved faults",
  async (project) => {
    project.write({
      state: "sound",
      "package.json": '{"type":"commonjs"}',
      "node_modules/word/package.json": '{"main":"index.js"}',
      "node_modules/word/index.js": "module.exports = 'sound';",
      "deno.jsonc": '// mine\n{"imports":{"@app/text":"./text.ts"},}',
      "text.ts": 'export const BROKEN: string = "broken";',
      "faults/saved.heni.ts": `import * as h from "@heni/cli/config";\nexport default ${fault("saved")};`,
      "heni.config.ts": `import * as h from "@heni/cli/config";
      import { BROKEN } from "@app/text";
      import sound from "word";
      console.log("loading");
      export default h.defineConfig({ test: ${TEST}, cases: [${fault("a", `[h.replace("state", sound, BROKEN)]`)}] });`,
    });
    const run = await project.run();
    assertVerdicts(run, { a: "caught", saved: "caught" });
    assert.match(run.stderr, /loading/);
  },
);

scenario(
  "a source root outside the config's directory, under a name with a comma, is read and run",
  async (project) => {
    project.write({ "a, b/app/state": "sound" }).write({
      "a, b/checks/heni.config.ts": `import * as h from "@heni/cli/config";
      export default h.defineConfig({ sourceRoot: "../app", test: ${TEST},
        cases: [${fault("a", `[h.transform("state", (text) => text.toUpperCase())]`)}] });`,
    });
    fs.renameSync(project.path("a, b"), join(project.scratch, "a, b"));
    assertVerdicts(await project.run(["../a, b/checks/heni.config.ts"]), { a: "caught" });
  },
);

scenario("compile gives the same portable bytes each time, and they run as a manifest", async (project) => {
  seed(
    project,
    `${fault("a", `[h.transform("state", (text) => text.toUpperCase())]`)}, ${fault("b", `[h.remove("state")]`)}`,
  );
  const [first, second] = await Promise.all([project.heni(["compile"]), project.heni(["compile"])]);
  assert.equal(first.stdout, second.stdout);
  assert.ok(!first.stdout.includes(project.scratch));
  assertVerdicts(await project.write({ "heni.json": first.stdout }).run(["heni.json"]), { a: "caught", b: "caught" });
});

scenario("a transform sees earlier edits, and becomes the smallest unique replacement", async (project) => {
  project.write({ list: "\uFEFFsame\r\none\r\nsame\r\ntwo\r\nthree\r\nfour\r\n" });
  const edits = [
    heni.replace("list", "two", "2"),
    heni.transform("list", (text) => text.replace("same\n2", "other\n2")),
  ];
  const expect = heni.diagnostic({ exitCode: 1, outputContains: "x" });
  const config = heni.defineConfig({
    test: heni.command("true"),
    cases: [heni.fault("a", { description: "", edits, expect })],
  });
  const { cases: [{ edits: [, plain] }] } = await heni.compile(config, { directory: project.root });
  assert.deepEqual([plain.old, plain.new], ["one\nsame\n2\n", "one\nother\n2\n"]);
});

scenario("check reports a type error at its line, and a stale anchor with the closest text", async (project) => {
  seed(
    project,
    `${
      fault("stale", `[h.replace("state", "suond", "x")]`)
    }, h.control("c", { description: 7 as 7 & string, tags: 1 })`,
  );
  assertRefused(await project.heni(["check"]), "heni.config.ts:2", 'case "c": tags');
  seed(project, fault("stale", `[h.replace("state", "suond", "x")]`), "void 0");
  assertRefused(await project.heni(["check"]), 'case "stale"', "state:1", "- suond\n+ sound");
});

scenario("a missing, broken or empty config is explained, and nothing is written", async (project) => {
  assertRefused(await project.heni(["run"]), "heni.config.ts", "heni init");
  for (
    const [text, cause] of [
      ["export const x = 1;", "default export"],
      ["export default {{", "heni.config.ts:1"],
      ['\nthrow new Error("no luck");', "heni.config.ts:2"],
      ['import "./gone.ts";', "gone.ts"],
      ["export default { tests: 1 };", 'Did you mean "test"'],
      ["export default [];", "default export"],
      ['import "@heni/cli/mod";', 'Import the builders from "@heni/cli/config"'],
    ]
  ) assertRefused(await project.write({ "heni.config.ts": text }).heni(["run"]), cause);
  assert.deepEqual(fs.readdirSync(project.root), ["heni.config.ts"]);
});

scenario("a mistake that only a type check would see is refused in the config's own words", async (project) => {
  const test = heni.command("true");
  const rows = [
    [{ test: heni.vitest }, /test must be the result of a call/],
    [{ test: null }, /test must be the result of a call/],
    [{ test: heni.command("npm", "test") }, /test\.arguments: expected array, received string/],
    [{ test: heni.vitest({ files: "a" }) }, /test\.files: expected array/],
    [{ test: heni.vitest({ timeout: 3 }) }, /test\.timeout: unknown key\. Did you mean "timeoutSeconds"/],
    [{ test, build: heni.vitest() }, /build must be a command/],
    [{ test, excludes: ["a"] }, /Did you mean "exclude"/],
    [{ test, exclude: "a", workers: 0 }, / exclude: expected array.*\n +workers: /],
    [{ test, sourcePolicy: { excludes: ["a"] } }, /sourcePolicy belongs in a JSON manifest/],
    [{ test, sourceRoot: 3 }, /sourceRoot must be a path/],
    [{ test, resources: [null] }, /resources must be a list/],
    [{ test, cases: [heni.control("a", { description: "", adapter: "heni-v1" })] }, /case "a": adapter belongs/],
  ];
  for (const [config, message] of rows) {
    await assert.rejects(heni.compile(config, { directory: project.root }), { name: "Refusal", message });
  }
});

scenario("saved faults count in folders too, and one whose file has gone spoils only itself", async (project) => {
  const saved = (text) => `import * as h from "@heni/cli/config";\nexport default ${text};`;
  seed(project).write({
    "faults/queue/deep.heni.ts": saved(fault("deep")),
    "faults/stale.heni.ts": saved(fault("stale", '[h.remove("gone")]')),
    "faults/._stale.heni.ts": new Uint8Array([0, 5, 22, 7]),
  });
  assertVerdicts(await project.run(), { a: "caught", deep: "caught", stale: "invalid-mutation" });
  assert.equal((await heni.load("heni.config.ts", { directory: project.root })).directory, project.root);
  await assert.rejects(heni.load(project.path("faults/stale.heni.ts")), /is a saved fault.*--case stale/);
  await assert.rejects(heni.load(project.path("faults")), /Run Heni beside .*heni\.config\.ts/);
});

scenario("a config cannot write, run, connect, load a library or read outside the project", async (project) => {
  const outside = join(project.outside, "file");
  fs.writeFileSync(outside, "private");
  const path = JSON.stringify(outside);
  const attempts = {
    write: `Deno.writeTextFileSync(${path}, "")`,
    run: `new Deno.Command("rm", { args: [${path}] }).outputSync()`,
    net: `Deno.listen({ hostname: "127.0.0.1", port: 0 })`,
    ffi: `Deno.dlopen(${path}, {})`,
    read: `Deno.readTextFileSync(${path})`,
  };
  for (const [permission, attempt] of Object.entries(attempts)) {
    await assert.rejects(
      heni.load(seed(project, fault("a"), attempt).root),
      new RegExp(`heni.config.ts was denied: Requires ${permission}`),
    );
  }
  assert.equal(fs.readFileSync(outside, "utf8"), "private");
});
