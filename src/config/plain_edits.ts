import { join, normalize } from "node:path";
import { inspect } from "../file_info.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { asTyped } from "../workspace/text.ts";
import type { EditSpec } from "./types.ts";

/** Turns a case's transforms, and its removals with no `expected`, into edits that a manifest can hold. */
export function plainEdits(edits: readonly EditSpec[], root: string): EditSpec[] {
  const plain: EditSpec[] = [];
  for (const edit of edits) {
    if (edit?.kind === "transform") {
      const before = textAfter(plain, edit.path, root);
      if (before === undefined) throw new Refusal(`there is no file ${edit.path} to transform`);
      const after = edit.change(before);
      if (typeof after !== "string") throw new Refusal(`its transform of ${edit.path} must return the new text`);
      plain.push(...rewrite(edit.path, before, after));
    } else if (edit?.kind === "delete" && edit.expected === undefined) {
      // A file that has gone makes this one case an `invalid-mutation`, and lets the others run.
      plain.push({ ...edit, expected: textAfter(plain, edit.path, root) ?? "" });
    } else plain.push(edit);
  }
  return plain;
}

function textAfter(earlier: EditSpec[], path: string, root: string): string | undefined {
  let text: string | undefined;
  for (const edit of earlier) {
    if (edit.kind === "patch" && edit.content.includes(normalize(path))) {
      throw new Refusal(`it reads ${path} after a patch to that file; make the whole change in one of the two`);
    }
    if (edit.kind === "patch" || normalize(edit.path) !== normalize(path)) continue;
    if (edit.kind === "create") text = asTyped(edit.content);
    if (edit.kind === "replace") text = (text ?? read(root, path))?.split(asTyped(edit.old)).join(asTyped(edit.new));
  }
  return text ?? read(root, path);
}

function read(root: string, path: string): string | undefined {
  try {
    return inspect(join(root, path)) && asTyped(Deno.readTextFileSync(join(root, path)));
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    throw new Refusal(`it cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Replaces the changed lines, with as many lines around them as make the anchor unique. */
function rewrite(path: string, before: string, after: string): EditSpec[] {
  if (before === "") return [{ kind: "delete", path, expected: "" }, { kind: "create", path, content: after }];
  const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/));
  const shorter = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  for (let context = 0;; context = context * 2 || 1) {
    const cut = (lines: string[]) =>
      lines.slice(Math.max(0, head - context), lines.length - Math.max(0, tail - context)).join("");
    const anchor = cut(old);
    if (anchor && before.indexOf(anchor) === before.lastIndexOf(anchor)) {
      return [{ kind: "replace", path, old: anchor, new: cut(fresh), occurrences: 1 }];
    }
  }
}
