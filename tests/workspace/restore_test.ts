import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "npm:fast-check@4.11.0";
import { resolveEdits } from "../../src/workspace/edits.ts";
import { linkAll } from "../../src/workspace/files.ts";
import { Pack } from "../../src/workspace/pack.ts";
import { takeSnapshot } from "../../src/workspace/take_snapshot.ts";
import { RETAIN_NOTHING, Workspace } from "../../src/workspace/workspace.ts";
import { breakState, CHECK_STATE, sh, swap } from "../support/campaigns.ts";
import { scenario } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

const snapshotOf = (project, policy = {}, more = {}) =>
  takeSnapshot({
    root: project.root,
    policy: { includes: [], excludes: [], follow: [], ...policy },
    scratch: Deno.makeTempDirSync({ dir: project.scratch }),
    link: linkAll,
    ...more,
  });

async function workspaceOf(project, snapshot) {
  const workspace = new Workspace(snapshot, Deno.makeTempDirSync({ dir: project.scratch }), {
    copies: false,
    link: linkAll,
  });
  await workspace.restore(RETAIN_NOTHING);
  return workspace;
}

const contents = (directory) =>
  fs.readdirSync(directory).sort().map((name) => {
    const path = join(directory, name);
    const facts = fs.lstatSync(path);
    return [
      name,
      facts.mode,
      facts.isDirectory() ? contents(path) : facts.isFile() ? fs.readFileSync(path, "latin1") : fs.readlinkSync(path),
    ];
  });

scenario("property: whatever edits and commands do, a restore gives back the snapshot", async (project) => {
  project.write({ a: "one", "d/b": "#!two", "d/e/c": "three", "-odd\n'name' é": "", big: "x".repeat(2 ** 20 + 9) })
    .link("d/link", "../a");
  using snapshot = await snapshotOf(project);
  const workspace = await workspaceOf(project, snapshot);
  const path = fc.constantFrom("a", "d", "d/b", "d/e", "d/e/c", "d/link", "new", "d/new", "big").map((each) =>
    join(workspace.root, each)
  );
  const mischief = fc.constantFrom(
    (at) => fs.rmSync(at, { recursive: true }),
    (at) => fs.writeFileSync(at, "longer than before"),
    (at) => fs.mkdirSync(join(at, "deep"), { recursive: true }),
    (at) => fs.chmodSync(at, 0o500),
    (at) => (fs.rmSync(at, { recursive: true, force: true }), fs.symlinkSync("missing", at)),
    (at) => (fs.rmSync(at, { recursive: true, force: true }), fs.writeFileSync(at, "")),
    (at) => fs.renameSync(at, at + "-moved"),
    (at) => {
      const { size, atime, mtime } = fs.statSync(at);
      fs.writeFileSync(at, "z".repeat(size));
      fs.utimesSync(at, atime, mtime);
    },
  );
  const edits = fc.subarray([
    swap("a", "one", "1", { occurrences: 1 }),
    { kind: "create", path: "n/e/w", content: "" },
    { kind: "delete", path: "d/e/c", expected: "three" },
  ]);
  await fc.assert(
    fc.asyncProperty(edits, fc.array(fc.tuple(mischief, path), { maxLength: 5 }), async (chosen, actions) => {
      await workspace.apply(resolveEdits(chosen, snapshot).changes);
      for (const [act, at] of actions) await Promise.try(act, at).catch(() => {});
      await workspace.restore(RETAIN_NOTHING);
      assert.deepEqual(contents(workspace.root), contents(project.root));
    }),
    { seed: 16, numRuns: 150 },
  );
});

scenario("in a large tree, where only recent changes are looked at, a restore still misses none", async (project) => {
  const areas = ["same", "gone", "new", "mode", "left", "right", "edited", "kept[1]"];
  project.write(Object.fromEntries([
    ...Array.from({ length: 6000 }, (_, index) => [`idle/${index}`, String(index)]),
    ...areas.map((area) => [`in/${area}/a/b/file`, area]),
    ["in/deep/node_modules/.package-lock.json", "{}"],
  ]));
  using snapshot = await snapshotOf(project);
  const workspace = await workspaceOf(project, snapshot);
  const retention = { owner: "build", paths: ["in/kept[1]/out"] };
  const { changes } = resolveEdits([swap("in/edited/a/b/file", "edited", "changed", { occurrences: 1 })], snapshot);
  const script = `cd in; cp -p same/a/b/file ../../old; printf SAME > same/a/b/file; touch -r ../../old same/a/b/file
    rm gone/a/b/file; touch -r new/a/b ../../old; : > new/a/b/more; touch -r ../../old new/a/b
    chmod 700 mode/a/b/file; mv left/a a; mv right/a left/a; mv a right/a
    mkdir 'kept[1]/out'; echo >> deep/node_modules/.package-lock.json; : > ../at-the-top`;
  // Within a second of the last write, Deno's own view of a file's dates shows no change.
  for (const pauseMs of [0, 1100, 0]) {
    await new Promise((wake) => setTimeout(wake, pauseMs));
    await workspace.restore(retention);
    await workspace.apply(changes);
    execFileSync("sh", ["-ec", script], { cwd: workspace.root });
    await workspace.restore(retention);
    fs.rmdirSync(join(workspace.root, retention.paths[0]));
    assert.deepEqual(contents(workspace.root), contents(project.root));
  }
});

scenario("a find that goes by dates alone is not believed", async (project) => {
  const find = execFileSync("sh", ["-c", "command -v find"], { encoding: "utf8" }).trim();
  const backdatedWrite = "echo used > deep/ticket; touch -t 200001010000 deep/ticket";
  project.write({
    ...Object.fromEntries(Array.from({ length: 1600 }, (_, index) => [`idle/${index}`, ""])),
    "state": "sound",
    "deep/ticket": "new",
    "bin/find": `#!/bin/sh
      for word; do shift; [ "$word" = -cnewer ] && word=-newer; set -- "$@" "$word"; done; exec ${find} "$@"`,
  }).manifest({
    commands: { test: sh(`grep -q new deep/ticket || exit 7; ${backdatedWrite}; ${CHECK_STATE}`) },
    cases: [breakState("broken")],
  });
  const { verdicts } = await project.run([], { PATH: `${project.path("bin")}:${PATH}` });
  assert.deepEqual(verdicts, { broken: "caught" });
});

scenario("the first copy is never dated in the future, and each later write is in a later second", async (project) => {
  project.write({ a: "one" });
  fs.utimesSync(project.path("a"), 4e9, 4e9);
  using snapshot = await snapshotOf(project);
  const workspace = await workspaceOf(project, snapshot);
  const second = () => Math.floor(fs.statSync(join(workspace.root, "a")).mtimeMs / 1000);
  const seconds = [second()];
  assert.ok(seconds[0] <= Date.now() / 1000);
  for (let round = 0; round < 2; round++) {
    await workspace.apply(resolveEdits([swap("a", "one", "two", { occurrences: 1 })], snapshot).changes);
    seconds.push(second());
    await workspace.restore(RETAIN_NOTHING);
    seconds.push(second());
  }
  assert.ok(seconds.every((each, index) => index === 0 || each > seconds[index - 1]), String(seconds));
});

scenario("a link that leaves the root is refused with its cure, and no edit passes through a link", async (project) => {
  fs.writeFileSync(join(project.outside, "file"), "far");
  project.write({ "d/a": "one" }).link("absolute", project.path("d")).link("escape", "../outside");
  await assert.rejects(
    snapshotOf(project),
    /escape is a link that leaves the source root.*exclude: \["escape"\].*follow: \["escape"\]/,
  );
  using snapshot = await snapshotOf(project, { follow: ["escape"] });
  const { root } = await workspaceOf(project, snapshot);
  assert.equal(fs.realpathSync(join(root, "absolute")), join(root, "d"));
  assert.equal(fs.realpathSync(join(root, "escape/file")), join(root, "escape/file"));
  assert.match(resolveEdits([swap("absolute/a", "one", "two")], snapshot).invalid, /absolute is a link/);
  assert.match(resolveEdits([swap("node_modules/x/a", "one", "two")], snapshot).invalid, /in node_modules/);
});

scenario("a script that a patch renames can still be run", async (project) => {
  using snapshot = await snapshotOf(project.write({ old: "#!/bin/sh" }));
  const workspace = await workspaceOf(project, snapshot);
  const content = "diff --git a/old b/new\nrename from old\nrename to new\n";
  await workspace.apply(resolveEdits([{ kind: "patch", content }], snapshot).changes);
  assert.deepEqual(contents(workspace.root), [["new", fs.statSync(project.path("old")).mode, "#!/bin/sh"]]);
});

scenario("caches are left out unless included by name, and special files with a notice", async (project) => {
  const paths = [
    "src/a.ts",
    "src/a.md",
    "docs/b",
    "Cargo.toml",
    "target/x",
    "src/target/y",
    ".next/z",
    "src/__pycache__/p",
    ".heni-x",
  ];
  project.write(Object.fromEntries(paths.map((path) => [path, ""]))).link("result", "/nix/store/gone");
  execFileSync("mkfifo", [project.path("pipe")]);
  const taken = async (policy) => {
    using snapshot = await snapshotOf(project, policy);
    return [[...snapshot.files()], snapshot.notices.length];
  };
  assert.deepEqual(await taken({}), [["Cargo.toml", "docs/b", "src/a.md", "src/a.ts", "src/target/y"], 1]);
  assert.deepEqual(await taken({ includes: ["src", ".next"], excludes: ["**/*.md"] }), [[
    ".next/z",
    "src/a.ts",
    "src/target/y",
  ], 0]);
  assert.deepEqual(await taken({ includes: ["**/*.ts"] }), [["src/a.ts"], 0]);
});

scenario("a name that is not UTF-8 is copied, restored and, as litter, removed", async (project) => {
  const shell = (script, cwd) => execFileSync("sh", ["-c", script], { cwd, encoding: "utf8" });
  project.write({ "d/a": "" });
  shell(String.raw`echo kept > "d/$(printf 'caf\351')"`, project.root);
  using snapshot = await snapshotOf(project);
  const workspace = await workspaceOf(project, snapshot);
  shell(String.raw`echo changed > "d/$(printf 'caf\351')"; echo litter > "$(printf '\377')"`, workspace.root);
  await workspace.restore(RETAIN_NOTHING);
  assert.equal(shell("ls; cat d/*", workspace.root), "d\nkept\n");
}, Deno.build.os === "linux" ? [] : ["a file system that takes such names"]);

scenario("a tree past the limit on files is refused", async (project) => {
  project.write(Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`f${index}`, ""])));
  await assert.rejects(snapshotOf(project, {}, { mostFiles: 1000 }), /more files than the limit/);
});

scenario("a file that is being added to the snapshot is not harmed by a read of another", (project) => {
  const bytes = Uint8Array.from({ length: 2 ** 20 + 5 }, (_, index) => index % 251);
  project.write({ first: "first", second: bytes });
  using pack = new Pack(join(project.scratch, "pack"), "create");
  using first = Deno.openSync(project.path("first")), second = Deno.openSync(project.path("second"));
  const early = pack.append(first).next().value;
  const appending = pack.append(second);
  let step;
  do assert.equal(String(pack.read(early)), "first"); while (!(step = appending.next()).done);
  assert.equal(String(pack.read(early)), "first");
  assert.ok(pack.read(step.value).equals(bytes));
});
