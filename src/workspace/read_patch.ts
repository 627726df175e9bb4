// Reads a unified or git diff into what it says of each file.
import { stripVTControlCharacters } from "node:util";
import { parsePatch, type StructuredPatch } from "../deps/diff.ts";
import { messageOf } from "../refusal.ts";
import { type Draft, InvalidEdit } from "./draft.ts";
import { asTyped } from "./text.ts";

export type Hunk = StructuredPatch["hunks"][number];

export interface FilePatch {
  /** Absent for a new file. */
  from?: string;
  /** Absent for a deleted file. */
  to?: string;
  isCopy?: boolean;
  /** Stated only for a new file. */
  mode?: number;
  hunks: Hunk[];
}

/** A generator, since which file a diff means may depend on what the diffs before it have done to the draft. */
export function* readPatch(content: string, draft: Draft): Generator<FilePatch> {
  const text = plainText(content);
  const [, binary] = /\n(Binary files .* differ|GIT binary patch)\n/.exec(`\n${text}\n`) ?? [];
  if (binary) throw new InvalidEdit(`The patch changes a binary file ("${binary}"); it can only change text.`);
  const files = parse(text).filter((file) => file.hunks.length > 0 || file.isGit);
  if (files.length === 0) throw new InvalidEdit("The patch has no hunk. It must be a unified or git diff.");
  if (files.some(({ hunks }) => hunks.some(({ oldStart }) => Number.isNaN(oldStart)))) {
    throw new InvalidEdit('The patch has a hunk without line numbers. Begin it like "@@ -7,2 +7,2 @@".');
  }
  const hasBareNames = /^diff --git (.+) \1$/m.test(text);
  for (const file of files) {
    const [from, to] = pathsOf(file, hasBareNames, draft);
    yield { from, to, isCopy: file.isCopy, mode: modeOf(file, to), hunks: file.hunks };
  }
}

/** Without colours, and with LF line ends but for those that only added lines have: a new file keeps them. */
function plainText(content: string): string {
  if (/^[^\n]*\r@@ [^\n]*$/.test(content)) throw new InvalidEdit("The patch's lines end in CR alone. Save it with LF.");
  const isColored = /^\p{Cc}\[[\d;]*m(@@|diff) /mu.test(content);
  const text = isColored ? stripVTControlCharacters(content) : content;
  if (/\n\+\+\+ .*\r\n@@ /.test(text)) return asTyped(text);
  return text.split(/(?<=\n)/).map((line) => line.startsWith("+") ? line : asTyped(line)).join("");
}

function parse(text: string): StructuredPatch[] {
  // Editors and shells add and drop blank lines at the end, where the last hunk may have up to three of context.
  const body = text.slice(0, (text + "\n").indexOf("\n", text.trimEnd().length));
  let failure;
  for (const each of [text, ...[0, 1, 2, 3].map((blanks) => body + "\n".repeat(blanks + 1))]) {
    try {
      return parsePatch(each);
    } catch (error) {
      failure ??= error;
    }
  }
  throw new InvalidEdit(`The patch cannot be read: ${messageOf(failure)}. Make it again with "git diff" or "diff -u".`);
}

function modeOf({ oldMode, newMode }: StructuredPatch, path: string | undefined): number | undefined {
  if (newMode === undefined) return undefined;
  if (oldMode) throw new InvalidEdit(`The patch changes the mode of ${path}; it can only change text.`);
  if (newMode.startsWith("100")) return parseInt(newMode.slice(3), 8);
  throw new InvalidEdit(`The patch makes ${path} a link or a submodule; it can only change text.`);
}

function pathsOf(file: StructuredPatch, hasBareNames: boolean, draft: Draft): (string | undefined)[] {
  const names = [file.oldFileName, file.newFileName].map((name) => name === "/dev/null" ? undefined : name);
  const [from, to] = hasPrefixes(file, names, hasBareNames) ? names.map((name) => name?.slice(2)) : names;
  if (from === undefined && to === undefined) {
    throw new InvalidEdit("The patch names no file: it needs --- and +++ lines.");
  }
  if (from === undefined || to === undefined || file.isRename || file.isCopy) return [from, to];

  // `diff -u file.orig file` and `diff -ru old new` name one file in two ways.
  const exists = (path: string) => !/^(\/|\.\.\/)/.test(path) && draft.exists(path);
  const path = from === to ? to : [to, from, to.slice(to.indexOf("/") + 1)].find(exists) ?? to;
  // `diff -N` shows a missing file as an empty one from the start of 1970.
  const isMissing = (date: string | undefined, side: "oldLines" | "newLines") =>
    Date.parse(date ?? "") === 0 && file.hunks.every((hunk) => hunk[side] === 0);
  const isNew = file.isCreate || (from === to && isMissing(file.oldHeader, "oldLines"));
  const isGone = file.isDelete || isMissing(file.newHeader, "newLines");
  return [isNew ? undefined : path, isGone ? undefined : path];
}

/** Git has other letters than a/ and b/, swaps them under -R and drops them under --no-prefix. */
function hasPrefixes({ isGit, hunks }: StructuredPatch, [from, to]: (string | undefined)[], hasBareNames: boolean) {
  if (!isGit) return (from ?? "a/").startsWith("a/") && (to ?? "b/").startsWith("b/");
  // Without hunks the names come from the library, which always adds a/ and b/.
  if (hasBareNames && hunks.length > 0) return false;
  return [from, to].every((name) => name === undefined || /^[abciow12]\//.test(name)) && from?.[0] !== to?.[0];
}
