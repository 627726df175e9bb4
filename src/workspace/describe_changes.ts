import { Buffer } from "node:buffer";
import { structuredPatch } from "../deps/diff.ts";
import type { Change } from "./draft.ts";
import { asTyped } from "./text.ts";

const CONTEXT = 2;
const MOST_CHARACTERS = 20_000;

/** Changes as a unified diff for people to read, and the first changed line of the first file. */
export function describeChanges(changes: readonly Change[]): { diff?: string; line?: number } {
  const files = changes.map(describeChange);
  const diff = files.map((file) => file.diff).join("");
  return {
    diff: diff.length > MOST_CHARACTERS ? diff.slice(0, MOST_CHARACTERS) + "\n[...]\n" : diff || undefined,
    line: files[0]?.line,
  };
}

function describeChange({ path, before, after }: Change): { diff: string; line: number } {
  const [old, fresh] = [before, after].map((bytes) => asTyped(Buffer.from(bytes ?? []).toString()));
  // Only the part that differs is compared, so that a small edit to a large file stays cheap.
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, fresh.length);
  while (head < shorter && old.charCodeAt(head) === fresh.charCodeAt(head)) head++;
  while (head + tail < shorter && old.charCodeAt(old.length - 1 - tail) === fresh.charCodeAt(fresh.length - 1 - tail)) {
    tail++;
  }
  let [start, end] = [head, old.length - tail];
  for (let step = 0; step <= CONTEXT; step++) {
    const searchFrom = start - (step === 0 ? 1 : 2);
    start = searchFrom < 0 ? 0 : old.lastIndexOf("\n", searchFrom) + 1;
    end = old.indexOf("\n", end) + 1 || old.length;
  }
  const linesBefore = (offset: number) => old.slice(0, offset).split("\n").length - 1;
  const skipped = linesBefore(start);
  const parts = [old.slice(start, end), fresh.slice(start, fresh.length - (old.length - end))] as const;
  const hunks = structuredPatch("", "", ...parts, "", "", { context: CONTEXT, maxEditLength: 2000 })?.hunks ?? [];
  const range = (first: number, count: number) => `${first + skipped - (count === 0 ? 1 : 0)},${count}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const header = [`--- ${before ? `a/${path}` : "/dev/null"}`, `+++ ${after ? `b/${path}` : "/dev/null"}`];
  return { diff: [...header, ...body, ""].join("\n"), line: skipped + old.slice(start, head).split("\n").length };
}
