import { isInside } from "../paths.ts";

/** Whether something is allowed below each of some real paths, `/` among them. The nearest one above a file decides. */
export type Subtrees = Record<string, boolean>;

/** What a command and all that it starts may do to files. */
export interface Rules {
  write: Subtrees;
  /** The contents of files. Directories can always be listed. */
  read: Subtrees;
  /** Whether Heni looks at each call that changes a file, which only Linux allows, and not everywhere. */
  watchesCalls: boolean;
}

/** Whether all is denied but what is named, as it is to a generated fault. */
export function isConfining({ write }: Rules): boolean {
  return !write["/"];
}

export function subtrees(allowed: boolean, paths: Iterable<string>): Subtrees {
  return Object.fromEntries([...paths].map((path) => [path, allowed]));
}

/** Each subtree comes after those that hold it. */
export function outermostFirst(rules: Subtrees): [path: string, allowed: boolean][] {
  return Object.entries(rules).sort(([a], [b]) => a.length - b.length);
}

export function permits(rules: Subtrees, path: string): boolean {
  return rules[path] ?? permits(rules, path.slice(0, path.lastIndexOf("/")) || "/");
}

/** Landlock cannot open a directory without all that is below it, so one above a denied path takes no new entry. */
export function permitsEntriesIn(rules: Subtrees, directory: string): boolean {
  return permits(rules, directory) && Object.keys(rules).every((path) => rules[path] || !isInside(path, directory));
}
