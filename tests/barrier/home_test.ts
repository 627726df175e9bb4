import assert from "node:assert/strict";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fingerprint, scenario } from "../support/project.ts";
import { shellProject, standInHome } from "./support.ts";

async function assertPasses(project, env) {
  const { results: [{ verdict, reason }] } = await project.campaign(["sweep", "code.js", "--fresh"], env);
  assert.equal(verdict, "survived", reason);
}

scenario("tests read the user's home, write their own, and find it as it was each time", async (project) => {
  const env = standInHome(project, {
    ".gitconfig": "[user]\nname = Someone",
    ".npmrc": "init-license=0BSD",
    ".config/myapp/settings": "mine",
    ".local/share/big/index": "mine",
    ...Object.fromEntries(Array.from({ length: 2100 }, (_, index) => [`.local/share/big/items/${index}`, ""])),
  });
  const XDG_STATE_HOME = join(project.outside, "state");
  fs.mkdirSync(XDG_STATE_HOME);
  fs.writeFileSync(join(XDG_STATE_HOME, "history"), "mine");
  const written = '~/.config/myapp/settings ~/.local/share/big/index "$XDG_STATE_HOME/history"';
  project.write({ "code.js": "exports.on = [true, true, true];" }).config(
    '{ test: h.command("sh", ["-e", "test.sh"]) }',
  ).write({
    "test.sh": `node code.js
      [ "$(git config user.name) $(npm config get init-license) $(cat ${written})" = "Someone 0BSD mineminemine" ]
      [ -e ~/.local/share/big/items/7 ]
      mkdir ~/.fresh ~/.config/fresh "$XDG_CONFIG_HOME/other"
      for file in ${written}; do echo theirs > "$file"; done
      rm ~/.gitconfig`,
  });
  const before = [env.HOME, project.outside].map(fingerprint);
  const variables = { ...env, XDG_STATE_HOME, XDG_CONFIG_HOME: join(env.HOME, ".config") };
  const { results } = await project.campaign(["sweep", "code.js", "--jobs", "1"], variables);
  assert.deepEqual([env.HOME, project.outside].map(fingerprint), before);
  assert.deepEqual(new Set(results.map(({ verdict }) => verdict)), new Set(["survived"]), results[0].reason);
}, ["git", "npm"]);

scenario("each toolchain's cache stays warm, and what stands beside it cannot be changed", async (project) => {
  const caches = [
    ".cache/go-build",
    "go/pkg",
    ".cargo/registry",
    ".npm",
    ".cabal/store",
    ".m2/repository",
    ".gradle/caches",
  ];
  const beside = [".cache/other", "go/src", ".cargo/bin", ".cabal/bin", ".m2/settings", ".gradle/init.d", "Documents"];
  const env = standInHome(project, Object.fromEntries([...caches, ...beside].map((path) => [`${path}/old`, ""])));
  const script = `for path in ${caches.join(" ")}; do [ -e ~/$path/old ] && : > ~/$path/new || exit 7; done
    for path in ${beside.join(" ")}; do rm -rf '${env.HOME}'/$path 2>/dev/null; done
    : > "$GOMODCACHE/new"`;
  const moved = {
    GOMODCACHE: join(project.outside, "modules"),
    CARGO_HOME: "",
    GOPATH: "",
    GOCACHE: "",
    npm_config_cache: "",
  };
  await assertPasses(shellProject(project, script), { ...env, ...moved });
  for (const path of caches) assert.deepEqual(fs.readdirSync(join(env.HOME, path)).sort(), ["new", "old"], path);
  for (const path of beside) assert.deepEqual(fs.readdirSync(join(env.HOME, path)), ["old"], path);
  assert.deepEqual(fs.readdirSync(moved.GOMODCACHE), ["new"]);
});

scenario("a variable that calls the home or the project a cache does not open it", async (project) => {
  const env = standInHome(project);
  shellProject(project, `! (: > '${env.HOME}/new') && ! (: > '${project.path("new")}')`);
  await assertPasses(project, {
    ...env,
    GOCACHE: env.HOME,
    npm_config_cache: project.scratch,
    CCACHE_DIR: project.root,
  });
});

const TOOLCHAINS = {
  go: ["go test ./...", {
    "go.mod": "module m\n",
    "m_test.go": 'package m\nimport "testing"\nfunc TestA(t *testing.T) { t.TempDir() }',
  }],
  cargo: ["cargo test --offline", {
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"',
    "src/lib.rs": "#[test] fn a() {}",
  }],
  npm: ["npm install --offline --no-audit && npm test", { "package.json": '{ "scripts": { "test": "node -e 0" } }' }],
  python3: ["python3 -c 'import multiprocessing, pty; multiprocessing.Lock(); pty.openpty()'", {}],
  java: ["java Main.java", {
    "Main.java": `class Main { public static void main(String[] words) throws Exception {
      java.io.File.createTempFile("app", null);
      if (!new java.io.File(System.getProperty("user.home"), ".myapp").createNewFile()) System.exit(1);
    } }`,
  }],
};

for (const [program, [script, files]] of Object.entries(TOOLCHAINS)) {
  scenario(`${program} works behind the barrier with nothing configured`, async (project) => {
    const env = standInHome(project);
    // These are found through the home, as the user has them.
    for (const name of [".rustup", ".pyenv"].filter((name) => fs.existsSync(join(homedir(), name)))) {
      fs.symlinkSync(join(homedir(), name), join(env.HOME, name));
    }
    const before = fingerprint(env.HOME);
    await assertPasses(shellProject(project.write(files), script), env);
    assert.deepEqual(fingerprint(env.HOME), before);
  }, [program]);
}
