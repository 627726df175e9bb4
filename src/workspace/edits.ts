// Works out what a case's edits do, in memory: all of them reach a workspace, or none.
import { Buffer } from "node:buffer";
import type { Edit } from "../manifest/types.ts";
import { closestPassage } from "./closest.ts";
import { applyPatch } from "./patch.ts";
import { type Change, Draft, InvalidEdit, raw, type Source, typedView } from "./draft.ts";

export type EditOutcome = { changes: Change[]; invalid?: undefined } | { changes?: undefined; invalid: string };

export function resolveEdits(edits: readonly Edit[], source: Source): EditOutcome {
  const draft = new Draft(source);
  for (const [index, edit] of edits.entries()) {
    try {
      apply(edit, draft);
    } catch (error) {
      if (!(error instanceof InvalidEdit)) throw error;
      return { invalid: (edits.length > 1 ? `Edit ${index + 1}: ` : "") + error.message };
    }
  }
  const changes = draft.changes();
  return changes.length > 0 || edits.length === 0 ? { changes } : { invalid: "The edits leave every byte as it was." };
}

function apply(edit: Edit, draft: Draft): void {
  if (edit.kind === "patch") return applyPatch(edit.content, draft);
  if (edit.kind === "create") return draft.create(edit.path, raw(edit.content));
  const text = draft.read(edit.path);
  if (edit.kind === "replace") return draft.write(edit.path, replaced(text, edit));
  if (typedView(text) === typedView(raw(edit.expected))) return draft.write(edit.path, undefined);
  throw new InvalidEdit(
    `${edit.path} does not have the text that its deletion expects.${
      closestPassage(text, raw(edit.expected), edit.path)
    }`,
  );
}

/** Line ends in the anchor match either kind, and the new text takes those of the place where it goes. */
function replaced(text: string, { path, old, new: fresh, occurrences }: Extract<Edit, { kind: "replace" }>): string {
  const lines = (typed: string) => raw(typed).split(/\r?\n/);
  // Where no line end needs fitting, or the edit is about line ends, it is taken as it was typed.
  const asTyped = (old.includes("\r") || !text.includes("\r\n")) && text.includes(raw(old));
  const spans = asTyped ? spansOf(text, raw(old)) : looseSpans(text, lines(old).join("\n"));
  if (spans.length !== occurrences) {
    const found = `${path}: the text to replace occurs ${spans.length} ${
      spans.length === 1 ? "time" : "times"
    }, not ${occurrences}.`;
    if (spans.length === 0) throw new InvalidEdit(found + closestPassage(text, raw(old), path));
    const places = spans.slice(0, 10).map(([start]) => text.slice(0, start).split("\n").length);
    const first = Buffer.from(text.split("\n")[places[0] - 1].trim().slice(0, 200), "latin1");
    throw new InvalidEdit(`${found} It is on line ${[...new Set(places)].join(", ")}, first in: ${first}`);
  }
  let [result, from] = ["", 0];
  for (const [start, end] of spans) {
    result += text.slice(from, start) + (asTyped ? raw(fresh) : lines(fresh).join(lineEndAt(text, start)));
    from = end;
  }
  return result + text.slice(from);
}

function spansOf(text: string, anchor: string): [number, number][] {
  const spans: [number, number][] = [];
  for (let at = text.indexOf(anchor); at >= 0; at = text.indexOf(anchor, at + anchor.length)) {
    spans.push([at, at + anchor.length]);
  }
  return spans;
}

/** Finds an LF anchor in the text as it would be with LF line ends, and gives the spans in the text as it is. */
function looseSpans(text: string, anchor: string): [number, number][] {
  let [loose, exact] = [0, 0];
  const advanceTo = (target: number) => {
    for (; loose < target; loose++) exact += text.startsWith("\r\n", exact) ? 2 : 1;
    return exact;
  };
  return spansOf(text.replaceAll("\r\n", "\n"), anchor).map(([start, end]) => [advanceTo(start), advanceTo(end)]);
}

function lineEndAt(text: string, offset: number): string {
  const next = text.indexOf("\n", offset);
  return text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}
