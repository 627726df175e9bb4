import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { aCase, breakState, CHECK_STATE, prints, sh, swap } from "../support/campaigns.ts";
import { assertVerdicts, scenario } from "../support/project.ts";
import { nodeModules, PATH } from "../support/toolchains.ts";

const exec = (cwd, program, args, env = {}) =>
  execFileSync(program, args, { cwd, env: { ...Deno.env.toObject(), PATH, ...env }, stdio: "pipe" });
const json = JSON.stringify;
const lowerLimit = (path) => aCase("a", [swap(path, "= 3", "= 2")], prints("WRONG LIMIT"));
const CHECK_LIMIT = (expression) => `if (${expression} !== 3) { console.log("WRONG LIMIT"); process.exit(1); }`;
const managed = (name) => join(nodeModules("managers"), ".bin", name);

/** An app that gets the limit of a workspace package only through an installed plug-in. */
function monorepo(project, range) {
  const plugin = join(project.scratch, "package");
  fs.mkdirSync(plugin);
  fs.writeFileSync(
    join(plugin, "package.json"),
    json({ name: "plugin", version: "1.0.0", peerDependencies: { core: "*" } }),
  );
  fs.writeFileSync(join(plugin, "index.js"), 'exports.limit = require("core").limit;');
  exec(project.scratch, "tar", ["czf", project.path("plugin.tgz"), "package"]);
  return project.write({
    "package.json": json({ name: "top", private: true, workspaces: ["packages/*"] }),
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    "packages/core/package.json": json({ name: "core", version: "1.0.0" }),
    "packages/core/index.js": "exports.limit = 3;",
    "packages/app/package.json": json({
      name: "app",
      version: "1.0.0",
      dependencies: { core: range, plugin: "file:../../plugin.tgz" },
    }),
    "packages/app/check.js": CHECK_LIMIT('require("plugin").limit'),
  });
}

const yarn = (linker) => (project) => {
  project.write({
    "yarn.lock": "",
    ".yarnrc.yml":
      `nodeLinker: ${linker}\nenableGlobalCache: false\nenableTelemetry: false\nenableImmutableInstalls: false\n`,
  });
  exec(project.root, managed("yarn"), ["install"], { YARN_GLOBAL_FOLDER: join(project.scratch, "yarn") });
};
const MANAGERS = {
  "npm": ["*", (project) => exec(project.root, "npm", ["install", "--offline", "--no-audit"])],
  "pnpm": [
    "workspace:*",
    (project) =>
      exec(project.root, managed("pnpm"), [
        "install",
        "--offline",
        "--no-frozen-lockfile",
        "--store-dir",
        join(project.scratch, "store"),
      ]),
  ],
  "Yarn": ["workspace:*", yarn("node-modules")],
  "Yarn Plug'n'Play": ["workspace:*", yarn("pnp"), ["-r", "./.pnp.cjs"]],
};

for (const [name, [range, install, flags = []]] of Object.entries(MANAGERS)) {
  scenario(`${name}: a workspace package is the edited copy, also when a dependency imports it`, async (project) => {
    install(monorepo(project, range));
    const test = { executable: "node", arguments: [...flags, "packages/app/check.js"] };
    assertVerdicts(
      await project.manifest({ commands: { test }, cases: [lowerLimit("packages/core/index.js")] }).run(),
      { a: "caught" },
    );
  }, ["npm", "npm:managers"]);
}

scenario(
  "a source root inside a monorepo has its hoisted dependencies and its siblings, which import the edit",
  async (project) => {
    MANAGERS.npm[1](monorepo(project, "*"));
    const test = { executable: "node", arguments: ["../app/check.js"] };
    project.write({
      "packages/core/heni.json": json({ schemaVersion: 1, commands: { test }, cases: [lowerLimit("index.js")] }),
    });
    assertVerdicts(await project.run(["packages/core/heni.json"]), { a: "caught" });
  },
  ["npm"],
);

scenario("dependencies above a source root that is no workspace member are found", async (project) => {
  const manifest = {
    schemaVersion: 1,
    commands: { test: { executable: "node", arguments: ["check.js"] } },
    cases: [lowerLimit("limit.js")],
  };
  project.write({
    "node_modules/zero/index.js": "module.exports = 0;",
    "app/limit.js": "exports.limit = 3 + require('zero');",
    "app/check.js": CHECK_LIMIT('require("./limit.js").limit'),
    "app/heni.json": json(manifest),
  });
  assertVerdicts(await project.run(["app"]), { a: "caught" });
}, ["node"]);

scenario("Deno: a workspace member is the edited copy", async (project) => {
  project.write({
    "deno.json": json({ workspace: ["core", "app"] }),
    "core/deno.json": json({ name: "@x/core", exports: "./mod.js" }),
    "core/mod.js": "export const limit = 3;",
    "app/deno.json": "{}",
    "app/check.js": `import { limit } from "@x/core";\n${CHECK_LIMIT("limit")}`,
  }).manifest({
    commands: { test: { executable: "deno", arguments: ["run", "app/check.js"] } },
    cases: [lowerLimit("core/mod.js")],
  });
  assertVerdicts(await project.run(), { a: "caught" });
});

scenario(
  "a build that writes into node_modules changes neither the checkout's nor the next case's",
  async (project) => {
    const build = sh(
      `[ "$(cat node_modules/dep/lib/client.js)" = installed ] && [ ! -e node_modules/.generated ] && [ -e node_modules/@s/p/f ] || exit 9
    cat state > node_modules/dep/lib/client.js; mkdir node_modules/.generated; rm -r node_modules/@s`,
    );
    const cases = ["a", "b", "c", "d"].map((id) => breakState(id, { build: "build" }));
    project.write({ state: "sound", "node_modules/dep/lib/client.js": "installed", "node_modules/@s/p/f": "" })
      .manifest({
        commands: { build, test: sh(CHECK_STATE.replace("state", "node_modules/dep/lib/client.js")) },
        cases,
      });
    assertVerdicts(await project.run(["--jobs", "2"]), { a: "caught", b: "caught", c: "caught", d: "caught" });
  },
);

scenario("a build that removes a Python package leaves the checkout's environment alone", async (project) => {
  const module = ".venv/lib/python3/site-packages/dep/__init__.py";
  project.write({ state: "sound", [module]: "", ".venv/pyvenv.cfg": "", ".venv/bin/activate": "" })
    .manifest({
      commands: { build: sh(`rm ${module}`), test: sh(CHECK_STATE) },
      cases: [breakState("a", { build: "build" })],
    });
  assertVerdicts(await project.run(), { a: "caught" });
});

scenario("with no build, packages are shared and caches beside them are private", async (project) => {
  const test = sh(`[ node_modules/dep/index.js -ef '${project.path("node_modules/dep/index.js")}' ] || exit 8
    mkdir node_modules/.cache || exit 9; ${CHECK_STATE}`);
  project.write({ state: "sound", "node_modules/dep/index.js": "", "node_modules/.cache/old": "" }).manifest({
    commands: { test },
    cases: [breakState("a")],
  });
  assertVerdicts(await project.run(), { a: "caught" });
});

scenario("a survivor's reason says when the tests import a stale dist", async (project) => {
  project.write({
    "src/limit.js": "exports.limit = 3;",
    "dist/limit.js": "exports.limit = 3;",
    "check.js": CHECK_LIMIT('require("./dist/limit.js").limit'),
  })
    .manifest({
      commands: { test: { executable: "node", arguments: ["check.js"] } },
      cases: [lowerLimit("src/limit.js")],
    });
  const run = await project.run();
  assertVerdicts(run, { a: "survived" });
  assert.match(run.reasons.a, /never load the edited file/);
}, ["node"]);
