import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { sweep } from "../../mod.ts";
import { permits } from "../../src/barrier/rules.ts";
import { seatbeltArguments } from "../../src/barrier/seatbelt.ts";
import { aCase, breakState, CHECK_STATE, sh, swap } from "../support/campaigns.ts";
import { assertRefused, assertVerdicts, digest, fingerprint, scenario } from "../support/project.ts";
import { LINUX, shellProject, standInHome, withBrokenCall } from "./support.ts";

const [LANDLOCK_CREATE, LANDLOCK_RESTRICT, ENOSYS, EBUSY] = [444, 446, 38, 16];
const SECCOMP = Deno.build.arch === "x86_64" ? 317 : 277;
const only = ({ results }) => results.map(({ verdict }) => verdict).join();

scenario("behind the barrier no kind of change reaches a file outside, and each works inside", async (project) => {
  const seed = "mkdir -p d/empty; for name in a b c e f g; do echo mine > $name; done";
  await new Deno.Command("sh", { args: ["-c", seed], cwd: project.outside }).output();
  const changes = [
    'echo x >> "$d/a"',
    'echo x > "$d/new"',
    'rm "$d/b"',
    'rmdir "$d/d/empty"',
    'mkdir "$d/made"',
    'mv "$d/c" "$TMPDIR/moved" && [ ! -e "$d/c" ]',
    'ln -s a "$d/link"',
    'mkfifo "$d/pipe"',
    'ln "$d/e" "$TMPDIR/hard" && echo x >> "$TMPDIR/hard"',
    'ln -sf "$d/f" "$TMPDIR/soft" && chmod 600 "$TMPDIR/soft"',
    '(cd "$d" && chmod 700 d)',
    'touch -t 200001010000 "$d/g"',
    `python3 -c 'import os, sys; os.truncate(sys.argv[1], 0)' "$d/g"`,
    `python3 -c 'import os, sys; os.fchmod(os.open(sys.argv[1], os.O_RDONLY), 0o600)' "$d/g"`,
  ];
  const script = `d='${project.outside}'\n${changes.map((each) => `{ ${each}; } 2>/dev/null && exit 7`).join("\n")}
    rm -f "$TMPDIR"/*; d=$PWD; ${seed}\n${changes.map((each) => `${each} || exit 8`).join("\n")}`;
  const before = fingerprint(project.outside);
  const run = await shellProject(project, script).campaign(["sweep", "--fresh"]);
  assert.deepEqual(fingerprint(project.outside), before);
  assert.equal(only(run), "survived", run.results[0].reason);
}, ["python3"]);

scenario(
  "where the barrier is missing or lets a write through, a sweep is refused and names its way out",
  async (project) => {
    const ran = join(project.outside, "ran");
    shellProject(project, `: > '${ran}'`);
    assertRefused(await withBrokenCall(project, LANDLOCK_CREATE, ENOSYS, ["sweep"]), "not available", "--unconfined");
    assertRefused(await withBrokenCall(project, LANDLOCK_RESTRICT, 0, ["sweep"]), "went through", "--unconfined");
    assert.ok(!fs.existsSync(ran) && !fs.existsSync(project.path("mutation-results")));
    const { stdout } = await withBrokenCall(project, LANDLOCK_CREATE, ENOSYS, ["sweep", "--unconfined", "--json"]);
    assert.deepEqual(digest(stdout).report.result.notices, ["Generated faults run with no write barrier."]);
    assert.ok(fs.existsSync(ran));
  },
  LINUX,
);

scenario("where modes cannot be guarded, contents still are, and a notice says so", async (project) => {
  shellProject(project, `chmod +x test.sh && ! (: > '${project.outside}/new')`);
  const run = digest((await withBrokenCall(project, SECCOMP, EBUSY, ["sweep", "--fresh", "--json"])).stdout);
  assert.equal(only(run), "survived");
  assert.match(run.report.result.notices.join(), /but not their modes/);
}, LINUX);

scenario("with no barrier, a run copies the packages that it would have linked to", async (project) => {
  project.write({ state: "sound", "node_modules/dep/log": "mine" })
    .manifest({ commands: { test: sh(`echo x > node_modules/dep/log; ${CHECK_STATE}`) }, cases: [breakState("a")] });
  assertVerdicts(digest((await withBrokenCall(project, LANDLOCK_CREATE, ENOSYS, ["run", "--json"])).stdout), {
    a: "caught",
  });
  assert.equal(Deno.readTextFileSync(project.path("node_modules/dep/log")), "mine");
}, LINUX);

scenario("a baseline that the barrier fails names the path, and the line that it gives mends it", async (project) => {
  const folder = join(project.outside, "my data");
  fs.mkdirSync(folder);
  const script = `echo x > '${folder}/app.log'`;
  const denied = await shellProject(project, script).campaign(["sweep"]);
  assert.deepEqual([denied.code, only(denied), fs.readdirSync(folder)], [1, "not-run", []]);
  const [line] = /writable: \[.*\]/.exec(denied.report.result.failures[0].message);
  assert.equal(line, `writable: [${JSON.stringify(folder)}]`);
  const mended = await shellProject(project, script, line).campaign(["sweep", "--fresh"]);
  assert.deepEqual([only(mended), fs.readdirSync(folder)], ["survived", ["app.log"]]);

  if (LINUX.length > 0) return;
  const silent = await shellProject(project, `(${script}) 2>/dev/null`).campaign(["sweep"]);
  assert.ok(silent.results[0].reason.includes(line), silent.results[0].reason);
  const red = await shellProject(project, "exit 1").campaign(["sweep"]);
  assert.doesNotMatch(JSON.stringify(red.results[0]), /writable/);
});

scenario(
  "writable takes ~, paths from the source root and new folders, but nothing that opens the project",
  async (project) => {
    const env = standInHome(project);
    const script = `: > ~/.myapp/a && : > '${project.outside}/new/b'`;
    const run = await shellProject(project, script, 'writable: ["~/.myapp/", "../outside/new"]').campaign(
      ["sweep"],
      env,
    );
    assert.ok(fs.existsSync(join(env.HOME, ".myapp/a")) && fs.existsSync(join(project.outside, "new/b")), run.stderr);
    fs.symlinkSync(project.scratch, join(project.outside, "up"));
    const causes = {
      "..": "could delete",
      "../outside/up": "could delete",
      "data": "part of the project",
      "$HOME": "no variable",
    };
    for (const [path, cause] of Object.entries(causes)) {
      assertRefused(await shellProject(project, "", `writable: ["${path}"]`).heni(["sweep"], env), "writable", cause);
    }
  },
);

scenario("a test that only the barrier fails catches no fault, and hides no test that does", async (project) => {
  project.config("{ test: h.nodeTest() }").write({
    "code.js": "exports.logs = false;\nexports.saves = false;",
    "code.test.js": `const { test } = require("node:test"), code = require("./code.js");
      const write = () => require("node:fs").writeFileSync(${JSON.stringify(join(project.outside, "file"))}, "");
      test("runs", () => { if (code.logs || code.saves) write(); });
      test("saves nothing", () => require("node:assert").equal(code.saves, false));`,
  });
  for (const flags of [[], ["--fresh"]]) {
    const { results } = await project.campaign(["sweep", ...flags]);
    assert.deepEqual(results.map(({ verdict, caughtBy }) => [verdict, caughtBy?.testId]), [
      ["wrong-failure", undefined],
      ["caught", "code.test.js/saves nothing"],
    ]);
  }
}, ["node"]);

scenario(
  "try --fault and the case that it saves are confined, and a fault that the user wrote is not",
  async (project) => {
    const mark = join(project.outside, "mark");
    shellProject(project, `(: > '${mark}') 2>/dev/null; grep -q "= true" code.js || { echo switched off; exit 1; }`);
    const { results: [{ caseId }] } = digest((await project.heni(["sweep", "--fresh", "--json"])).stdout);
    assert.equal((await project.heni(["try", "--fault", caseId, "--save", "off"])).code, 0);
    assertVerdicts(await project.run(), { off: "caught" });
    assert.ok(!fs.existsSync(mark));
    assert.equal((await project.heni(["try", "code.js", "--old", "true", "--new", "false"])).code, 0);
    assert.ok(fs.existsSync(mark));
  },
);

scenario("the library confines the tests, and not its caller", async (project) => {
  shellProject(project, `! (: > '${project.outside}/by-test')`);
  const { result } = await sweep(project.root, { fresh: true, output: join(project.scratch, "output") });
  assert.equal(only(result), "survived");
  fs.writeFileSync(join(project.outside, "by-caller"), "");
  await new Deno.Command("sh", { args: ["-c", ": > by-child"], cwd: project.outside }).output();
  assert.deepEqual(fs.readdirSync(project.outside).sort(), ["by-caller", "by-child"]);
});

scenario(
  "behind the barrier a command has its own variables, signals and exit, and a failed start is none",
  async (project) => {
    const confined = (test) => ({ test, confined: true });
    const probe =
      `printf '{"protocolVersion":1,"runId":"%s","caseId":"%s","stage":"test","role":"%s","attempt":"%s","probe":"p"}' \
    $HENI_RUN_ID $HENI_CASE_ID $HENI_ROLE $HENI_ATTEMPT > "$(dirname "$HENI_EVIDENCE_FILE")/probe.json"`;
    const environment = { NODE_OPTIONS: "--require ./missing", "odd.name": "a=b\nc", DENO_V8_FLAGS: "--help" };
    const edits = [swap("state", "sound", "broken")];
    project.write({ state: "sound", "bare": CHECK_STATE, "text": "" });
    fs.chmodSync(project.path("bare"), 0o755);
    const run = await project.manifest({
      commands: {
        variables: { executable: "env", arguments: ["sh", "-c", `[ "$NODE_OPTIONS" ] && ${CHECK_STATE}`], environment },
        crash: sh(`grep -q sound state && exit; ${probe}; kill -s SEGV $$`),
        pipe: sh(
          `trap '' USR2; kill -s USR2 0; [ "$({ { yes; echo $? >&3; } | :; } 3>&1)" = 141 ] || exit 7; ${CHECK_STATE}`,
        ),
        bare: { executable: "./bare" },
        text: { executable: "./text" },
      },
      cases: [
        ...["variables", "pipe", "bare", "text"].map((name) => breakState(name, confined(name))),
        aCase("crash", edits, { kind: "crash", signal: "SIGSEGV", probe: "p" }, confined("crash")),
      ],
    }).run();
    assertVerdicts(run, {
      variables: "caught",
      pipe: "caught",
      bare: "caught",
      text: "infrastructure-error",
      crash: "caught",
    });
  },
);

Deno.test("the nearest rule decides, and macOS gets them outermost first, with paths as parameters", () => {
  const write = { '/a/"b"/c': true, "/": true, '/a/"b"': false };
  assert.deepEqual(["/a", '/a/"b"', '/a/"b"/x', '/a/"b"/c/d', '/a/"b"x'].map((path) => permits(write, path)), [
    true,
    false,
    false,
    true,
    true,
  ]);
  const words = seatbeltArguments({ write, read: { "/": true }, watchesCalls: true });
  assert.deepEqual(words.slice(0, 6), ["-D", "P0=/", "-D", 'P1=/a/"b"', "-D", 'P2=/a/"b"/c']);
  assert.match(
    words.at(-1),
    /allow file-write\* \(subpath \(param "P0"\)\)\)\n\(deny file-write\* .*"P1".*\n\(allow .*"P2"/,
  );
});

scenario(
  "a denial that the code swallows catches no fault, and one that it makes up or always meets hides none",
  async (project) => {
    const [logs, data] = ["logs", "data"].map((name) => join(project.outside, name));
    for (const folder of [logs, data]) fs.mkdirSync(folder);
    project.config("{ test: h.nodeTest() }").write({
      "code.js": "exports.saves = false;\nexports.refuses = false;\nexports.isWrong = false;",
      "code.test.js":
        `const { test } = require("node:test"), assert = require("node:assert"), code = require("./code.js");
      const writes = (path) => { try { return require("node:fs").writeFileSync(path, "") ?? true; } catch { return false; } };
      test("runs", () => {
        writes(${JSON.stringify(logs)} + "/" + Math.random());
        assert.ok(!code.saves || writes(${JSON.stringify(data)} + "/file"));
        if (code.refuses) throw new Error("EACCES: permission denied, open '" + ${JSON.stringify(data)} + "/made-up'");
        assert.ok(!code.isWrong);
      });`,
    });
    for (const flags of [[], ["--fresh"]]) {
      assert.equal(only(await project.campaign(["sweep", ...flags])), "wrong-failure,caught,caught");
    }
  },
  [...LINUX, "node"],
);

scenario("where calls cannot be watched, what a command says of a denial is enough", async (project) => {
  const write = `: > '${project.outside}/file'`;
  const sweep = async (script) => {
    shellProject(project, script);
    return digest((await withBrokenCall(project, SECCOMP, EBUSY, ["sweep", "--fresh", "--json"])).stdout).results[0];
  };
  assert.match((await sweep(write)).reason, /writable: \[".*outside"\]/);
  assert.match((await sweep(`(${write}) 2>/dev/null`)).advice, /may need to write outside the project.*writable/);
  assert.equal((await sweep(`grep -q true code.js || ${write}`)).verdict, "wrong-failure");
  const nameless = `grep -q true code.js || { echo 'EACCES: permission denied, rm'; exit 1; }`;
  assert.equal((await sweep(nameless)).verdict, "wrong-failure");
}, LINUX);

scenario("in a sweep the tests may write the folder that a resource makes for them", async (project) => {
  const setup = `h.command("sh", ["-c", 'echo PATH=$(mktemp -d) > "$HENI_RESOURCE_OUTPUT"'])`;
  shellProject(project, ': > "$HENI_RESOURCE_BOX_PATH/mail"', `resources: [h.resource("BOX", { setup: ${setup} })]`);
  assert.equal(only(await project.campaign(["sweep", "--fresh"])), "survived");
});

scenario(
  "bytecode that Python cannot store for a module that only a failure loads hides no detection",
  async (project) => {
    fs.writeFileSync(join(project.outside, "explain.py"), "");
    shellProject(project, "grep -q true code.js || { python3 -c 'import explain'; exit 1; }");
    const env = { PYTHONPATH: project.outside, PYTHONDONTWRITEBYTECODE: "" };
    assert.equal(only(await project.campaign(["sweep", "--fresh"], env)), "caught");
    assert.deepEqual(fs.readdirSync(project.outside), ["explain.py"]);
  },
  ["python3"],
);
