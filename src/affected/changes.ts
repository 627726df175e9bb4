// What differs between a revision and the working tree.
import { join } from "node:path";
import { isInside } from "../paths.ts";
import { Refusal } from "../refusal.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import { Git } from "./git.ts";

/** Paths are absolute. That of a submodule stands for all its files. */
export interface Changes {
  git: Git;
  commit: string;
  /** Committed since the revision, staged, unstaged or untracked. */
  changed: Set<string>;
  untracked: Set<string>;
  /** The files that git does not ignore. */
  known: Set<string>;
}

export async function changesSince(revision: string, snapshot: Snapshot): Promise<Changes> {
  const git = Git.of(snapshot, "--changed");
  const commit = await git.commit(revision);
  // Unlike `git diff`, these leave the index as it is.
  const [staged, status, tracked] = await Promise.all([
    git.fields([
      "diff-index",
      "--cached",
      "--name-only",
      "--no-renames",
      "--ignore-submodules=none",
      "-z",
      commit,
      "--",
    ]),
    git.fields(["status", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=none", "-z"]),
    git.fields(["ls-files", "--recurse-submodules", "-z"]),
  ]);
  const absolute = (path: string) => join(git.top, path.replace(/\/$/, ""));
  const withState = (state: RegExp) => status.filter((line) => state.test(line)).map((line) => line.slice(3));
  const untracked = new Set(withState(/^\?/).filter((path) => !/(^|\/)node_modules(\/|$)/.test(path)).map(absolute));
  const changed = new Set([...staged, ...withState(/^.[^ ?]/)].map(absolute)).union(untracked);
  const known = new Set(tracked.map(absolute)).union(untracked);
  if (!known.values().some((path) => isInside(path, snapshot.root))) {
    throw new Refusal(
      `--changed cannot see changes in ${snapshot.root}: the repository at ${git.top} ignores it. ` +
        "Commit the project, or drop --changed.",
    );
  }
  return { git, commit, changed, untracked, known };
}
