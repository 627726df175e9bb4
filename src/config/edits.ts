import type { EditSpec } from "./types.ts";

/** Replaces literal text, which must occur exactly `occurrences` times (once by default). */
export function replace(path: string, old: string, text: string, options: { occurrences?: number } = {}): EditSpec {
  return { kind: "replace", path, old, new: text, occurrences: 1, ...options };
}

/** Adds a file where there is none. */
export function create(path: string, content: string): EditSpec {
  return { kind: "create", path, content };
}

/** Deletes a file, whose text must be `expected` if that is given. */
export function remove(path: string, expected?: string): EditSpec {
  return expected === undefined ? { kind: "delete", path } : { kind: "delete", path, expected };
}

/** Applies a unified or git diff of text files. */
export function patch(diff: string): EditSpec {
  return { kind: "patch", content: diff };
}

/** Rewrites a file's text, given with LF line ends and no byte-order mark. It runs when the config is compiled. */
export function transform(path: string, change: (text: string) => string): EditSpec {
  return { kind: "transform", path, change };
}
