import type { Buffer } from "node:buffer";
import { join, relative } from "node:path";
import { ancestors } from "../paths.ts";
import { childPath, deepestEntry, type DirectoryEntry, type Entry, type InstalledEntry } from "./entry.ts";
import type { Pack } from "./pack.ts";
import type { Surroundings } from "./surroundings.ts";

/** What an edit finds at a path from the source root. */
export type Found =
  | { kind: "file"; bytes: Buffer; mode?: number }
  | { kind: "nothing" }
  | { kind: "barred"; why: string };

/** The working tree as it was at one moment. Every workspace of a run is made from it. */
export class Snapshot implements Disposable {
  /** A hash of the source's paths and contents. */
  id = "";
  readonly notices: string[] = [];
  /** Python environments, each with its path here. */
  readonly environments: InstalledEntry[] = [];
  /** The real paths of the directories that hold installed packages. */
  readonly installations = new Set<string>();
  /** Large git-ignored data that is only linked to, by its real path; each with what takes it into the snapshot. */
  readonly linkedData = new Map<string, () => Promise<void>>();
  /** The absolute paths of the highest files and directories that git ignores. */
  ignored = new Set<string>();
  /** The absolute paths of the project's `.env` files. */
  readonly environmentFiles: string[] = [];
  /** Whether a `node_modules` links to the project's own source. */
  hasWorkspacePackages = false;
  hasCargoManifest = false;
  /** The source root, from the base. */
  readonly rootPath: string;

  constructor(
    /** The checkout's source root, a real path. */
    readonly root: string,
    readonly surroundings: Surroundings,
    readonly tree: DirectoryEntry,
    readonly pack: Pack,
  ) {
    this.rootPath = relative(surroundings.base, root);
  }

  /** `path` is normalised and stays inside the source root. */
  find(path: string): Found {
    const full = childPath(this.rootPath, path);
    const entry = deepestEntry(this.tree, full);
    if (path.split("/").includes("node_modules")) return { kind: "barred", why: "it is in node_modules" };
    if (path.split("/").includes(".git")) return { kind: "barred", why: "it is in .git" };
    if (entry.kind === "file" && entry.path === full) {
      return { kind: "file", bytes: this.pack.read(entry), mode: entry.mode };
    }
    if (entry.kind === "directory" && entry.path !== full) return { kind: "nothing" };
    const what = { file: "a file", directory: "a directory", link: "a link", package: "", environment: "installed" };
    return { kind: "barred", why: `${relative(this.rootPath, entry.path) || "."} is ${what[entry.kind]}` };
  }

  /** Whether git ignores a path from the source root. */
  isIgnored(path: string): boolean {
    return ancestors(join(this.root, path)).some((each) => this.ignored.has(each));
  }

  /** The project's own files, from the source root. */
  *files(entry: Entry = deepestEntry(this.tree, this.rootPath)): Generator<string> {
    if (entry.kind === "file") yield entry.path.slice(this.rootPath ? this.rootPath.length + 1 : 0);
    if (entry.kind !== "directory") return;
    for (const [name, child] of entry.children) {
      if (name !== "node_modules" && name !== ".git") yield* this.files(child);
    }
  }

  [Symbol.dispose](): void {
    this.pack[Symbol.dispose]();
  }
}
