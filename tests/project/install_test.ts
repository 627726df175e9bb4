// Heni, away from its checkout, runs a campaign through a built-in adapter and a sweep with its report.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { assertVerdicts, digest, finished, REPOSITORY, scenario } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

const PUBLISHED = ["deno.json", "README.md", "cli.ts", "mod.ts", "src", "adapters"];

const exec = (program, args, cwd) =>
  execFileSync(program, args, { cwd, env: { ...Deno.env.toObject(), PATH }, stdio: "pipe" });

function copyOfHeni(project) {
  const copy = join(project.scratch, "heni");
  for (const path of PUBLISHED) fs.cpSync(join(REPOSITORY, path), join(copy, path), { recursive: true });
  return copy;
}

async function assertWorks(project, [program, ...prefix], env = {}) {
  project.write({
    "limit.cjs": "exports.fits = (n) => n < 3;\n",
    "limit.test.cjs": 'require("node:test")("full", () => require("node:assert").ok(!require("./limit.cjs").fits(3)));',
  }).config(`{ test: h.nodeTest(), cases: [h.fault("a", {
    description: "", edits: [h.replace("limit.cjs", "<", "<=")], expect: h.failsTests("limit.test.cjs/full") })] }`);
  const heni = async (...args) => {
    const options = {
      args: [...prefix, ...args, "--json"],
      cwd: project.root,
      env: { PATH, GITHUB_ACTIONS: "", ...env },
      stdout: "piped",
      stderr: "piped",
    };
    const { code, stdout, stderr } = await finished(new Deno.Command(program, options).spawn());
    assert.equal(code, 0, stderr + stdout);
    return stdout;
  };
  const before = fs.readdirSync(project.root);
  assertVerdicts(digest(await heni("run")), { a: "caught" });
  const { report } = digest(await heni("sweep", "limit.cjs"));
  assert.ok(report.result.score.caught > 0);
  assert.match(fs.readFileSync(join(report.reportPath, "../report.html"), "utf8"), /mutation-test-report-app/);
  assert.equal(JSON.parse(await heni("check")).ok, true);
  assert.deepEqual(fs.readdirSync(project.root).sort(), [...before, "mutation-results"].sort());
}

scenario("installed from a package that deno pack built", async (project) => {
  const tarball = join(project.scratch, "heni.tgz");
  exec(Deno.execPath(), ["pack", "--allow-dirty", "--output", tarball], copyOfHeni(project));
  fs.rmSync(join(project.scratch, "heni"), { recursive: true });
  exec("npm", ["install", "--no-audit", "--prefer-offline", tarball], project.write({ "package.json": "{}" }).root);
  await assertWorks(project, [Deno.execPath(), "run", "-A", "--no-lock", "node_modules/@heni/cli/cli.js"]);
}, ["npm"]);

scenario("installed from a git URL", async (project) => {
  const origin = copyOfHeni(project);
  exec(
    "sh",
    ["-ec", "git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm all"],
    origin,
  );
  exec("git", ["clone", "-q", `file://${origin}`, "clone"], project.scratch);
  exec(
    Deno.execPath(),
    ["install", "-g", "-A", "--no-config", "--root", "tools", "--name", "heni", "clone/cli.ts"],
    project.scratch,
  );
  await assertWorks(project.write({ "package.json": "{}" }), [join(project.scratch, "tools/bin/heni")]);
}, ["git", "node"]);

scenario("served over HTTP, as JSR delivers it", async (project) => {
  // A path of its own, so that Deno's cache holds no earlier version.
  const prefix = `/${crypto.randomUUID()}`;
  const types = { ts: "application/typescript", cts: "application/typescript", js: "text/javascript" };
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = join(REPOSITORY, new URL(url).pathname.slice(prefix.length));
    if (!fs.existsSync(path)) return new Response(null, { status: 404 });
    return new Response(fs.readFileSync(path), {
      headers: { "content-type": types[path.split(".").at(-1)] ?? "text/plain" },
    });
  });
  const url = `http://127.0.0.1:${server.addr.port}${prefix}/cli.ts`;
  await assertWorks(project.write({ "package.json": "{}" }), [Deno.execPath(), "run", "-A", "--no-config", url]);
}, ["node"]);
