// `sweep --changed`: the part of a sweep's targets that is on changed lines.
import { join, relative } from "node:path";
import { parsePatch } from "../deps/diff.ts";
import { ancestors } from "../paths.ts";
import type { LineRange, Targets } from "../sweep/targets.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import { type Changes, changesSince } from "./changes.ts";
import { Git } from "./git.ts";

const SCRIPTS = ["*.[jt]s", "*.[jt]sx", "*.[cm][jt]s", "*.[cm][jt]sx"];

export async function onChangedLines(targets: Targets, revision: string, snapshot: Snapshot): Promise<Targets> {
  // A line that only the other branch changed is none of this one's work.
  const changes = await changesSince(await Git.of(snapshot, "--changed").forkPoint(revision), snapshot);
  const { git, changed, untracked } = changes;
  const added = await addedLines(changes);
  const narrowed: Targets = new Map();
  for (const [path, wanted] of targets) {
    const file = join(snapshot.root, path);
    // Git shows no lines of an untracked file, or of one in a submodule.
    const isWhole = untracked.has(file) || ancestors(file).slice(1).some((directory) => changed.has(directory));
    const ranges = isWhole ? wanted : overlap(wanted, added.get(relative(git.top, file)) ?? []);
    if (ranges.length > 0) narrowed.set(path, ranges);
  }
  return narrowed;
}

/** By path from the repository's top. A renamed file has only its edited lines, and line ends are no change. */
async function addedLines({ git, commit }: Changes): Promise<Map<string, LineRange[]>> {
  const flags = ["--patch", "--unified=0", "--find-renames", "--text", "--ignore-cr-at-eol", "--no-prefix"];
  const files = parsePatch(await git.text(["diff-index", ...flags, commit, "--", ...SCRIPTS]));
  return new Map(files.map(({ newFileName = "", hunks }) => [
    newFileName,
    hunks.filter(({ newLines }) => newLines > 0).map(({ newStart, newLines }) => [newStart, newStart + newLines - 1]),
  ]));
}

function overlap(some: LineRange[], others: LineRange[]): LineRange[] {
  return some.flatMap(([first, last]) =>
    others.map(([from, to]): LineRange => [Math.max(first, from), Math.min(last, to)])
  ).filter(([first, last]) => first <= last);
}
