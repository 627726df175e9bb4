// Turns the bytes that a fault changes into the edits that a person would have written.
import { Buffer } from "node:buffer";
import { formatPatch, structuredPatch } from "../deps/diff.ts";
import type { Edit } from "../manifest/types.ts";
import { Refusal } from "../refusal.ts";
import type { Change, Source } from "../workspace/draft.ts";
import { resolveEdits } from "../workspace/edits.ts";
import { asTyped } from "../workspace/text.ts";
import { anchorFor } from "./anchor.ts";

/** A file with more changed places than this gets one edit for them all. */
const MOST_PLACES = 30;

/** Edits that give exactly these bytes. Refuses a change that text cannot express. */
export function editsFor(changes: readonly Change[], source: Source): Edit[] {
  return changes.flatMap(({ path, before, after, mode = 0 }) => {
    const isExact = (edits: Edit[]) => {
      const [made] = resolveEdits(edits, source).changes ?? [];
      return made && (made.after && after ? Buffer.compare(made.after, after) === 0 : made.after === after);
    };
    const [old, fresh] = [before, after].map((bytes) => bytes && Buffer.from(bytes).toString());
    const edits = (mode & 0o100 ? [[newProgram(path, fresh!)]].values() : spellings(path, old, fresh)).find(isExact);
    if (edits) return edits;
    throw new Refusal(`The change to ${path} cannot be saved, since it is not UTF-8 text. Try it without --save.`);
  });
}

/** The most readable first. The later ones keep what the earlier lose: mixed line ends, a byte-order mark. */
function* spellings(path: string, old: string | undefined, fresh: string | undefined): Generator<Edit[]> {
  if (old && fresh !== undefined) {
    yield replacements(path, asTyped(old), asTyped(fresh));
    yield [{ kind: "replace", path, ...anchorFor(old, 0, old.length, fresh), occurrences: 1 }];
  }
  const removal: Edit[] = old === undefined ? [] : [{ kind: "delete", path, expected: old }];
  yield fresh === undefined ? removal : [...removal, { kind: "create", path, content: fresh }];
}

/** Only a patch can say that a new file may be run. */
function newProgram(path: string, text: string): Edit {
  const patch = structuredPatch("/dev/null", `b/${path}`, "", text);
  return { kind: "patch", content: formatPatch({ ...patch, isGit: true, isCreate: true, newMode: "100755" }) };
}

/** One for each changed place. Each anchor is unique in the text as the edits before it have left it. */
function replacements(path: string, old: string, fresh: string): Edit[] {
  if (old === "") return [];
  const hunks = structuredPatch("", "", old, fresh, "", "", { context: 0, maxEditLength: 2000 })?.hunks ?? [];
  const [oldStarts, newStarts] = [old, fresh].map((text) => [0, ...text.matchAll(/\n/g).map(({ index }) => index + 1)]);
  const places = hunks.length === 0 || hunks.length > MOST_PLACES ? [[0, old.length, 0, fresh.length]] : hunks.map(
    ({ oldStart, oldLines, newStart, newLines }) => [
      ...[oldStart, oldStart + oldLines].map((line) => oldStarts[line - 1] ?? old.length),
      ...[newStart, newStart + newLines].map((line) => newStarts[line - 1] ?? fresh.length),
    ],
  );
  return places.map(([oldFrom, oldTo, newFrom, newTo]) => {
    const text = fresh.slice(0, newFrom) + old.slice(oldFrom);
    const anchor = anchorFor(text, newFrom, newFrom + oldTo - oldFrom, fresh.slice(newFrom, newTo));
    return { kind: "replace", path, ...anchor, occurrences: 1 };
  });
}
