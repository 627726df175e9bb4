// A snapshot is a tree of these. Paths are from its base.
import type { Extent } from "./pack.ts";

export interface FileEntry extends Extent {
  kind: "file";
  path: string;
  mode: number;
  modifiedMs: number;
}

export interface DirectoryEntry {
  kind: "directory";
  path: string;
  mode: number;
  children: Map<string, Entry>;
  /** A directory that holds copies of the children whose names are not UTF-8, which Deno cannot spell. */
  oddlyNamed?: string;
}

export interface LinkEntry {
  kind: "link";
  path: string;
  target: string;
}

/** An installed package or a Python environment: laid from where it is installed, and never read into the pack. */
export interface InstalledEntry {
  kind: "package" | "environment";
  path: string;
  source: string;
}

export type Entry = FileEntry | DirectoryEntry | LinkEntry | InstalledEntry;

export function childPath(directory: string, name: string): string {
  return directory ? `${directory}/${name}` : name;
}

export function newDirectory(path: string, mode = 0o755): DirectoryEntry {
  return { kind: "directory", path, mode, children: new Map() };
}

/** The directory at `path` below `from`, made if it is missing. */
export function directoryAt(from: DirectoryEntry, path: string): DirectoryEntry {
  return path.split("/").filter(Boolean).reduce((parent, name) => {
    const child = parent.children.get(name);
    if (child?.kind === "directory") return child;
    const made = newDirectory(childPath(parent.path, name), 0o700);
    parent.children.set(name, made);
    return made;
  }, from);
}

/** The entry at `path` below `from`, or the last one on the way to it. */
export function deepestEntry(from: DirectoryEntry, path: string): Entry {
  let entry: Entry = from;
  for (const name of path.split("/").filter(Boolean)) {
    const child: Entry | undefined = entry.kind === "directory" ? entry.children.get(name) : undefined;
    if (!child) break;
    entry = child;
  }
  return entry;
}
