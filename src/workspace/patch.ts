import { stripVTControlCharacters } from "node:util";
import { parsePatch, type StructuredPatch } from "../deps/diff.ts";
import { messageOf } from "../refusal.ts";
import { closestPassage } from "./closest.ts";
import { type Draft, InvalidEdit, raw, RAW_BYTE_ORDER_MARK, typedView } from "./draft.ts";
import { asTyped } from "./text.ts";

type Hunk = StructuredPatch["hunks"][number];

/** Applies a unified or git diff. The library's own `applyPatch` would rewrite the line ends of a mixed file. */
export function applyPatch(content: string, draft: Draft): void {
  const files = parse(content).filter((file) => file.hunks.length > 0 || file.isGit);
  if (files.length === 0) throw new InvalidEdit("The patch has no hunk. It must be a unified or git diff.");
  for (const file of files) {
    const [from, to] = pathsOf(file, draft);
    if (file.isBinary) {
      throw new InvalidEdit(`The patch changes ${to ?? from} as a binary file; it can only change text.`);
    }
    if (file.oldMode && file.newMode && file.oldMode !== file.newMode) {
      throw new InvalidEdit(`The patch changes the mode of ${to}; it can only change text.`);
    }
    const text = applyHunks(from === undefined ? "" : draft.read(from), file.hunks, (from ?? to)!);
    if (to === undefined && typedView(text) !== "") {
      throw new InvalidEdit(`The patch deletes ${from}, which has more lines than the patch shows.`);
    }
    if (from !== undefined && !file.isCopy) draft.write(from, from === to ? text : undefined);
    if (to !== undefined && to !== from) draft.create(to, text);
  }
}

function parse(content: string): StructuredPatch[] {
  if (/^[^\n]*\r@@ [^\n]*$/.test(content)) throw new InvalidEdit("The patch's lines end in CR alone. Save it with LF.");
  const isColored = /^\p{Cc}\[[\d;]*m@@ /mu.test(content);
  const text = asTyped(isColored ? stripVTControlCharacters(content) : content);
  // Editors and shells add and drop blank lines at the end, where the last hunk may have up to three of context.
  const body = text.slice(0, (text + "\n").indexOf("\n", text.trimEnd().length));
  let failure;
  for (const each of [text, ...[1, 2, 3, 4, 5].map((count) => body + "\n".repeat(count))]) {
    try {
      return parsePatch(each);
    } catch (error) {
      failure ??= error;
    }
  }
  throw new InvalidEdit(`The patch cannot be read: ${messageOf(failure)}. Make it again with "git diff" or "diff -u".`);
}

/** The old and the new path; `undefined` for a file that is created or deleted. */
function pathsOf(file: StructuredPatch, draft: Draft): [string | undefined, string | undefined] {
  let [from, to] = [file.isCreate ? undefined : file.oldFileName, file.isDelete ? undefined : file.newFileName]
    .map((name) => name === "/dev/null" ? undefined : name);
  if (from === undefined && to === undefined) {
    throw new InvalidEdit("The patch names no file: it needs --- and +++ lines.");
  }
  const prefixed = /^[aciow]\//.test(from ?? "a/") && /^[bciow]\//.test(to ?? "b/") && from?.[0] !== to?.[0];
  if (prefixed) [from, to] = [from?.slice(2), to?.slice(2)];
  if (file.isGit || from === undefined || to === undefined || from === to) return [from, to];
  // `diff -u file.orig file` and `diff -ru old new` name one file in two ways.
  const below = (path: string) => path.slice(path.indexOf("/") + 1);
  const path = [to, from, below(to)].find((each) => !/^(\/|\.\.)/.test(each) && draft.exists(each)) ?? to;
  return [path, path];
}

function applyHunks(text: string, hunks: Hunk[], path: string): string {
  const mark = text.startsWith(RAW_BYTE_ORDER_MARK) ? RAW_BYTE_ORDER_MARK : "";
  const lines = text.slice(mark.length).split(/(?<=\n)/).filter(Boolean);
  const typed = lines.map(typedView);
  const result: string[] = [];
  let [cursor, drift] = [0, 0];
  for (const hunk of hunks) {
    const steps = stepsOf(hunk);
    const old = steps.filter(({ sign }) => sign !== "+").map(({ line }) => line);
    const fits = (at: number) =>
      at >= cursor && at + old.length <= lines.length && old.every((line, index) => typed[at + index] === line);
    const stated = Math.max(0, hunk.oldStart - 1);
    const start = nearestFit(stated + drift, lines.length, fits);
    if (start === undefined) {
      const closest = closestPassage(text, old.join(""), path);
      const bare = (some: string[]) => some.map((line) => `\n${line.trimEnd()}`).join("") + "\n";
      const hint = bare(typed).includes(bare(old)) && !typed.join("").includes(old.join(""))
        ? " It differs from the file only in white space at the ends of lines."
        : "";
      throw new InvalidEdit(`${path}: the hunk at line ${hunk.oldStart} matches 0 times.${hint}${closest}`);
    }
    result.push(lines.slice(cursor, start).join(""));
    [cursor, drift] = [start, start - stated];
    const isCrlf = (lines[start]?.endsWith("\n") ? lines[start] : lines[start - 1])?.endsWith("\r\n");
    for (const { sign, line } of steps) {
      if (sign === "+") result.push(isCrlf ? line.replace(/\n$/, "\r\n") : line);
      else if (sign === "-") cursor++;
      else result.push(lines[cursor++]);
    }
  }
  return mark + result.join("") + lines.slice(cursor).join("");
}

/** A hunk's lines, raw, each with its LF unless the patch says that it has none. */
function stepsOf({ lines }: Hunk): { sign: string; line: string }[] {
  return lines.flatMap((line, index) =>
    line.startsWith("\\") ? [] : {
      sign: line[0] ?? " ",
      line: typedView(raw(line.slice(1)) + (lines[index + 1]?.startsWith("\\") ? "" : "\n")),
    }
  );
}

function nearestFit(expected: number, length: number, fits: (at: number) => boolean): number | undefined {
  const from = Math.min(expected, length);
  for (let offset = 0; offset <= length; offset++) {
    if (fits(from + offset)) return from + offset;
    if (fits(from - offset)) return from - offset;
  }
}
