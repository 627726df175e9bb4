// Edits on files in memory.
import { Buffer } from "node:buffer";
import { resolveEdits } from "../../src/workspace/edits.ts";

export const replace = (path, old, text, more = {}) => ({ kind: "replace", path, old, new: text, ...more });
const sourceOf = (files) => ({
  find: (path) => path in files ? { kind: "file", bytes: Buffer.from(files[path]), mode: 0o750 } : { kind: "nothing" },
});
export const resolve = (files, ...edits) =>
  resolveEdits(edits.map((edit) => ({ occurrences: 1, ...edit })), sourceOf(files));
/** The text of each changed file, or why the edits are invalid. */
export const after = (files, ...edits) => {
  const { changes, invalid } = resolve(files, ...edits);
  return invalid ??
    Object.fromEntries(changes.map(({ path, after }) => [path, after && Buffer.from(after).toString()]));
};
export const patch = (content) => ({ kind: "patch", content });
