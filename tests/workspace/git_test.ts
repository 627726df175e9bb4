import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { breakState, CHECK_STATE, sh } from "../support/campaigns.ts";
import { assertVerdicts, fingerprint, scenario } from "../support/project.ts";

const GIT = "git -c user.name=test -c user.email=test@example.com";
const shell = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd, encoding: "utf8", stdio: "pipe" }).trim();

/** Asks git what a build would, and then does its worst. */
function seed(project, folder) {
  const test = sh(
    `[ "$(git describe --tags --dirty) $(git ls-files | xargs)" = "$WANTED" ] || [ $HENI_ROLE = candidate ] || exit 7
    [ "$(cd "$(git rev-parse --show-toplevel)/${folder}" && pwd)" = "$PWD" ] || exit 8
    (${CHECK_STATE}); result=$?
    ${GIT} commit -q --allow-empty -am more && git tag v2 && git config core.abbrev 20 && git gc -q --prune=now || exit 9
    exit $result`,
    { environment: { WANTED: "v1 heni.json state" } },
  );
  const manifest = JSON.stringify({ schemaVersion: 1, commands: { test }, cases: [breakState("a"), breakState("b")] });
  project.write({
    [join(folder, "state")]: "sound",
    [join(folder, "heni.json")]: manifest,
    ...folder !== "." && { other: "" },
  });
  shell(project.root, `git init -q; git add .; ${GIT} commit -qm first; git tag v1`);
}

for (const folder of [".", "part"]) {
  scenario(
    `git shows the checkout's version and files at "${folder}", and cannot change its repository`,
    async (project) => {
      seed(project, folder);
      // As in a git hook.
      const hook = { GIT_DIR: project.path(".git"), GIT_INDEX_FILE: project.path(".git/index") };
      assertVerdicts(await project.run([folder, "--jobs", "1"], hook), { a: "caught", b: "caught" });
    },
    ["git"],
  );
}

scenario("a linked worktree leaves its main repository alone", async (project) => {
  seed(project, ".");
  shell(project.root, "git worktree add -q ../linked");
  const before = fingerprint(join(project.scratch, "linked"));
  assertVerdicts(await project.run(["../linked"]), { a: "caught", b: "caught" });
  assert.deepEqual(fingerprint(join(project.scratch, "linked")), before);
}, ["git"]);
