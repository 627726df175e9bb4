import { closestPassage } from "./closest.ts";
import { type Draft, InvalidEdit, raw, RAW_BYTE_ORDER_MARK, typedView } from "./draft.ts";
import { type Hunk, readPatch } from "./read_patch.ts";

/** Applies a unified or git diff. The library's own `applyPatch` would rewrite the line ends of a mixed file. */
export function applyPatch(content: string, draft: Draft): void {
  // Git describes a copy by its source as it was before the patch, which may change that too.
  const originals = new Map<string, string>();
  for (const { from, to, isCopy, mode, hunks } of readPatch(content, draft)) {
    if (from === undefined) {
      draft.create(to!, newFile(hunks, to!), mode);
      continue;
    }
    const original = originals.getOrInsertComputed(from, () => draft.read(from));
    const text = applyHunks(isCopy ? original : draft.read(from), hunks, from);
    if (to === undefined && typedView(text) !== "") {
      throw new InvalidEdit(`The patch deletes ${from}, which has more lines than the patch shows.`);
    }
    if (!isCopy) draft.write(from, from === to ? text : undefined);
    if (to !== undefined && to !== from) draft.create(to, text, draft.modeOf(from));
  }
}

/** It has no line ends or byte-order mark to keep, so it gets those of the patch. */
function newFile(hunks: Hunk[], path: string): string {
  const steps = hunks.flatMap(stepsOf);
  if (steps.every(({ sign }) => sign === "+")) return steps.map(({ line }) => line).join("");
  throw new InvalidEdit(`The patch creates ${path}, yet expects lines in it.`);
}

function applyHunks(text: string, hunks: Hunk[], path: string): string {
  const mark = text.startsWith(RAW_BYTE_ORDER_MARK) ? RAW_BYTE_ORDER_MARK : "";
  const lines = text.slice(mark.length).split(/(?<=\n)/).filter(Boolean);
  const typed = lines.map(typedView);
  let [result, cursor, drift] = [mark, 0, 0];
  for (const hunk of hunks.toSorted((one, other) => one.oldStart - other.oldStart)) {
    const steps = stepsOf(hunk).map(({ sign, line }) => ({ sign, line: typedView(line) }));
    const [old, fresh] = ["+", "-"].map((other) => steps.filter(({ sign }) => sign !== other).map(({ line }) => line));
    const fits = (at: number) => at >= cursor && standsAt(at, old, typed) && !joinsLines(at, old, fresh, typed);
    const stated = hunk.oldStart - 1;
    // Nothing shows where a hunk without context belongs, but its line number.
    const start = old.length > 0 ? nearestFit(stated + drift, lines.length, fits) : [stated + drift].find(fits);
    if (start === undefined) {
      throw new InvalidEdit(`${path}: the hunk at line ${hunk.oldStart} matches 0 times.${misfit(old, text, path)}`);
    }
    result += lines.slice(cursor, start).join("");
    [cursor, drift] = [start, start - stated];
    for (const { sign, line } of steps) {
      if (sign === "+") result += line.replace("\n", lineEndBefore(cursor, lines));
      else if (sign === "-") cursor++;
      else result += lines[cursor++];
    }
  }
  return result + lines.slice(cursor).join("");
}

/** A hunk's lines, raw, each with its LF unless the patch says that it has none. */
function stepsOf({ lines }: Hunk): { sign: string; line: string }[] {
  return lines.flatMap((line, index) =>
    line.startsWith("\\") ? [] : {
      sign: line[0] ?? " ",
      line: raw(line.slice(1)) + (lines[index + 1]?.startsWith("\\") ? "" : "\n"),
    }
  );
}

function standsAt(at: number, old: string[], lines: string[]): boolean {
  return at <= lines.length && old.every((line, index) => lines[at + index] === line);
}

/** Whether a line without an end, the file's or the hunk's, would run into the next. */
function joinsLines(at: number, old: string[], fresh: string[], lines: string[]): boolean {
  const isOpen = (line: string | undefined) => line?.endsWith("\n") === false;
  return isOpen(lines[at - 1]) || (isOpen(fresh.at(-1)) && at + old.length < lines.length);
}

function nearestFit(expected: number, length: number, fits: (at: number) => boolean): number | undefined {
  const from = Math.min(expected, length);
  for (let offset = 0; offset <= length; offset++) {
    if (fits(from + offset)) return from + offset;
    if (fits(from - offset)) return from - offset;
  }
}

/** That of the line which an added one replaces or follows; failing that, of a neighbour. */
function lineEndBefore(cursor: number, lines: string[]): string {
  const neighbour = [lines[cursor - 1], lines[cursor - 2], lines[cursor]].find((line) => line?.endsWith("\n"));
  return neighbour?.endsWith("\r\n") ? "\r\n" : "\n";
}

/** Why a hunk with these old lines has no place in the text. */
function misfit(old: string[], text: string, path: string): string {
  const [anchor, whole] = [old.join(""), typedView(text)];
  if (`\n${whole}`.includes(`\n${anchor}`)) {
    return " It overlaps another hunk, or is wrong about where and how the file ends.";
  }
  const bare = (some: string) => `\n${some.trimEnd().split("\n").map((line) => line.trimEnd()).join("\n")}\n`;
  const hint = bare(whole).includes(bare(anchor))
    ? " It differs from the file only in white space at the ends of lines."
    : "";
  return hint + closestPassage(text, anchor, path);
}
