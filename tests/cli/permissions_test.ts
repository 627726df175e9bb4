import assert from "node:assert/strict";
import { join } from "node:path";
import { load, permissionsFor } from "../../mod.ts";
import { pathFlag } from "../../src/launch/permission_flags.ts";
import { breakState, CHECK_STATE, sh } from "../support/campaigns.ts";
import { assertVerdicts, CLI, finished, REPOSITORY, scenario } from "../support/project.ts";

const deno = (args, cwd) =>
  finished(new Deno.Command(Deno.execPath(), { args, cwd, stdout: "piped", stderr: "piped" }).spawn());

scenario("the engine may write only its output and its temporary directory, and has no net or ffi", async (project) => {
  // The test command's parent is the engine: its flags are tried on a probe.
  const flags = join(project.scratch, "flags");
  const test = sh(`ps -ww -o args= -p $PPID > '${flags}'; ${CHECK_STATE}`);
  const run = await project.write({ state: "sound" }).manifest({ commands: { test }, cases: [breakState("a")] }).run(
    [],
    { LC_ALL: "C.UTF-8" },
  );
  assertVerdicts(run, { a: "caught" });
  const granted = Deno.readTextFileSync(flags).split(/ (?=--|file:)/).filter((flag) => /^(--allow|-A)/.test(flag));
  const questions = [
    [{ name: "write", path: run.output }, true],
    [{ name: "read", path: project.path("state") }, true],
    [{ name: "write", path: project.path("state") }, false],
    [{ name: "write", path: project.scratch }, false],
    [{ name: "read", path: flags }, false],
    [{ name: "net" }, false],
    [{ name: "ffi" }, false],
  ];
  const probe = join(project.scratch, "probe.js");
  const asked = JSON.stringify(questions.map(([question]) => question));
  Deno.writeTextFileSync(
    probe,
    `console.log(JSON.stringify(${asked}.map((q) => Deno.permissions.querySync(q).state === "granted")))`,
  );
  const { stdout } = await deno(["run", "--no-config", ...granted, probe], project.root);
  assert.deepEqual(JSON.parse(stdout), questions.map(([, answer]) => answer));
});

scenario("the library runs a campaign with just the permissions that it says it needs", async (project) => {
  project.write({ state: "sound", "code.js": "exports.on = true;", "node_modules/dep/file": "" })
    .manifest({ commands: { test: sh(CHECK_STATE) }, cases: [breakState("a")] });
  const { read, write } = permissionsFor(await load(project.root));
  const script = join(project.scratch, "script.ts");
  Deno.writeTextFileSync(
    script,
    `import { run, sweep } from ${
      JSON.stringify(join(REPOSITORY, "mod.ts"))
    };\nfor (const start of [run, sweep]) console.log((await start()).result.status);`,
  );
  const flags = [
    pathFlag("read", read, project.root),
    pathFlag("write", write, project.root),
    "--allow-run",
    "--allow-env",
    "--allow-sys",
  ];
  const { stdout, stderr } = await deno(["run", "--no-config", "--no-prompt", ...flags, script], project.root);
  assert.equal(stdout, "passed\npassed\n", stderr);
});

scenario("a preload in NODE_OPTIONS reaches the tests, and neither the config nor the engine", async (project) => {
  const preload = join(project.scratch, "preload.cjs");
  Deno.writeTextFileSync(preload, "");
  project.write({ state: "sound" }).config(
    `{ test: h.command("sh", ["-c", '[ -n "$NODE_OPTIONS" ]']), cases: [h.control("a", { description: "" })] }`,
  );
  assertVerdicts(await project.run([], { NODE_OPTIONS: `--require ${preload}` }), { a: "caught" });
});

Deno.test("the launcher imports no package", async () => {
  const { modules } = JSON.parse((await deno(["info", "--json", "--no-config", CLI])).stdout);
  const imports = new Map(
    modules.map((each) => [each.specifier, each.dependencies?.flatMap(({ code }) => code?.specifier ?? []) ?? []]),
  );
  const loaded = new Set([new URL("../../cli.ts", import.meta.url).href]);
  for (const specifier of loaded) imports.get(specifier)?.forEach((each) => loaded.add(each));
  assert.ok(loaded.size > 10);
  assert.deepEqual([...loaded].filter((specifier) => !/^(file|node):/.test(specifier)), []);
});
