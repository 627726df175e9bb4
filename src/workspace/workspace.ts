import { Buffer } from "node:buffer";
import { basename, dirname, join, relative } from "node:path";
import { inspect } from "../file_info.ts";
import { isInside } from "../paths.ts";
import type { Change } from "./draft.ts";
import { childPath, deepestEntry, type FileEntry } from "./entry.ts";
import { emptyDirectory, removeTree } from "./files.ts";
import type { Home } from "./home.ts";
import { InstalledLayer, type Laying } from "./installed.ts";
import { Mirror, Spared } from "./mirror.ts";
import type { Snapshot } from "./snapshot.ts";

/** Paths from the source root that a build keeps. Cases with another `owner` never see them. */
export interface Retention {
  owner: string;
  paths: string[];
}

const REMOVAL_LANES = 4;

export const RETAIN_NOTHING: Retention = { owner: "", paths: [] };

/** Where in a workspace's directory the copy is. It keeps the project's name, which some tools read. */
export function placeOfCopy({ surroundings }: Snapshot): string {
  return join("in", basename(surroundings.base) || "root");
}

export interface WorkspaceOptions extends Omit<Laying, "relocate"> {
  home?: Home;
}

/** A private copy of the project, in which one role runs at a time. */
export class Workspace {
  /** The copy of the source root. */
  readonly root: string;
  /** The TMPDIR of its commands, emptied with each restore. */
  readonly temporary: string;
  /** For caches that are keyed by content. */
  readonly scratch: string;
  /** Holds the stand-in for the user's home, if it has one. */
  readonly user: string;
  readonly #base: string;
  readonly #mirror: Mirror;
  readonly #homeMirror: Mirror | undefined;
  #retention = RETAIN_NOTHING;
  /** Where other owners' retained paths wait. */
  readonly #shelves = new Map<string, string>();
  #created: string[] = [];
  #mustDiscard = false;
  #recordsReads: boolean | undefined;
  /** How many restores in a row have found nothing of a command's to undo, and how many make haste worth trying. */
  #cleanRestores = 0;
  #cleanBeforeHaste = 2;
  #hastyRestores = 0;
  #mayHaveLeaked = false;

  constructor(readonly snapshot: Snapshot, readonly directory: string, readonly options: WorkspaceOptions) {
    this.#base = join(directory, placeOfCopy(snapshot));
    this.root = join(this.#base, snapshot.rootPath);
    this.temporary = join(directory, "tmp");
    this.scratch = join(directory, "scratch");
    this.user = join(directory, "user");
    Deno.mkdirSync(this.scratch, { recursive: true, mode: 0o700 });
    const mirror = (contents: Mirror["snapshot"], base: string, name: string, copies: boolean) => {
      const laying = { ...options, copies, relocate: this.relocate };
      const installed = new InstalledLayer(contents.tree, base, join(directory, `${name}-laid`), laying);
      return new Mirror(contents, base, installed, join(directory, `${name}-restored`), options.signal);
    };
    this.#mirror = mirror(snapshot, this.#base, "project", options.copies);
    this.#homeMirror = options.home &&
      mirror({ tree: options.home.tree, pack: snapshot.pack, environments: [] }, this.user, "home", true);
  }

  /** This workspace's own version of an absolute path in the checkout, if it has one. */
  readonly relocate = (path: string): string | undefined => {
    const environment = this.snapshot.environments.find(({ source }) => isInside(path, source));
    if (environment) return join(this.#base, environment.path, relative(environment.source, path));
    const { base, top, hoisted } = this.snapshot.surroundings;
    return [top, ...hoisted].some((each) => isInside(path, each)) ? join(this.#base, relative(base, path)) : undefined;
  };

  /** Undoes whatever the last role did, but for what `retention`'s owner keeps. */
  async restore(retention: Retention): Promise<void> {
    const strays = () => this.#mirror.strayCount + (this.#homeMirror?.strayCount ?? 0);
    const before = strays();
    await this.#restore(retention);
    await this.#homeMirror?.restore(new Spared());
    const isClean = strays() === before;
    this.#cleanRestores = isClean ? this.#cleanRestores + 1 : 0;
    if (!isClean && this.#hastyRestores > 0) {
      this.#mayHaveLeaked = true;
      this.#cleanBeforeHaste *= 8;
    }
    this.#hastyRestores = 0;
  }

  /**
   * Where commands have so far changed nothing, this undoes only the last edits, in time that does not grow with the
   * tree. Nothing that then runs may be believed until `verify` says so. `next` is about to be applied.
   */
  async restoreInHaste(retention: Retention, next: readonly Change[]): Promise<void> {
    const mayHurry = this.#cleanRestores >= this.#cleanBeforeHaste && this.#created.length === 0 &&
      retention.owner === this.#retention.owner && !this.#mustDiscard;
    if (!mayHurry || !this.#mirror.undoEdits(next.map(({ path }) => this.#fromBase(path)))) {
      return await this.restore(retention);
    }
    this.#hastyRestores++;
    await emptyDirectory(this.temporary);
  }

  /** Makes the next restore a whole one, for a command that is likely to write something. */
  expectWrites(): void {
    this.#cleanRestores = 0;
  }

  get needsVerifying(): boolean {
    return this.#hastyRestores > 0 || this.#mayHaveLeaked;
  }

  /** Whether every role since the last call is sure to have had a clean copy. */
  async verify(): Promise<boolean> {
    if (this.#hastyRestores > 0) await this.restore(this.#retention);
    const wasClean = !this.#mayHaveLeaked;
    this.#mayHaveLeaked = false;
    return wasClean;
  }

  async #restore(retention: Retention): Promise<void> {
    for (const path of this.#created.splice(0)) await removeTree(join(this.root, path));
    await emptyDirectory(this.temporary);
    // A command may have removed more than the copy.
    for (const path of [dirname(this.#base), this.scratch]) if (!inspect(path)) Deno.mkdirSync(path, { mode: 0o700 });
    if (retention.owner === this.#retention.owner && !this.#mustDiscard) {
      return await this.#mirror.restore(this.#sparing(retention.paths));
    }
    if (!this.#mustDiscard) this.#shelve(this.#retention);
    // What was spared until now may have changed its directory long ago.
    if (this.#retention.paths.length > 0) this.#mirror.distrustDirectories();
    await this.#mirror.restore(this.#sparing([]));
    await this.#unshelve(retention);
    [this.#retention, this.#mustDiscard] = [retention, false];
  }

  /** Makes the next restore drop the retained paths. */
  discardRetained(): void {
    this.#mustDiscard = true;
  }

  #sparing(fromRoot: string[]): Spared {
    return new Spared(fromRoot.map((path) => this.#fromBase(path)));
  }

  #shelve({ owner, paths }: Retention): void {
    if (paths.length === 0) return;
    const shelf = Deno.makeTempDirSync({ dir: this.directory });
    this.#shelves.set(owner, shelf);
    paths.forEach((path, index) => {
      if (inspect(join(this.root, path))) Deno.renameSync(join(this.root, path), join(shelf, String(index)));
    });
  }

  async #unshelve({ owner, paths }: Retention): Promise<void> {
    const shelf = this.#shelves.get(owner);
    if (!shelf) return;
    this.#shelves.delete(owner);
    for (const [index, path] of paths.entries()) {
      if (!inspect(join(shelf, String(index)))) continue;
      await removeTree(join(this.root, path));
      Deno.mkdirSync(dirname(join(this.root, path)), { recursive: true });
      Deno.renameSync(join(shelf, String(index)), join(this.root, path));
    }
    Deno.removeSync(shelf);
  }

  #fromBase(path: string): string {
    return childPath(this.snapshot.rootPath, path);
  }

  /** Writes a fault into the restored copy. */
  async apply(changes: readonly Change[]): Promise<void> {
    for (const { path, after, mode } of changes) {
      const full = this.#fromBase(path);
      const found = deepestEntry(this.snapshot.tree, full);
      const entry = found.path === full ? found as FileEntry : undefined;
      if (!entry) this.#created.push(path);
      // A restore does not look below a retained directory, so it could not undo this edit.
      if (this.#retention.paths.some((each) => isInside(path, each))) this.discardRetained();
      await this.#mirror.edit(full, after, entry, mode);
    }
  }

  /** The absolute paths that were written since the last call. */
  takeTouched(): string[] {
    const paths = [...this.#mirror.touched].map((path) => join(this.#base, path));
    this.#mirror.touched.clear();
    return paths;
  }

  /** The changes that are no longer in place. This reads the files, so ask `unread` first. */
  overwritten(changes: readonly Change[]): string[] {
    return changes.filter(({ path, after }) => {
      const info = inspect(join(this.root, path));
      if (!info?.isFile || !after) return Boolean(info) !== Boolean(after);
      return !Buffer.from(after).equals(Deno.readFileSync(join(this.root, path)));
    }).map(({ path }) => path);
  }

  /** Whether nothing has read any of the written files. It cannot be known where the file system keeps no access times. */
  unread(changes: readonly Change[]): boolean {
    const wasRead = (path: string) => inspect(path)?.atime?.getTime() !== 0;
    if (changes.length === 0 || changes.some(({ path, before }) => !before || wasRead(join(this.root, path)))) {
      return false;
    }
    if (this.#recordsReads === undefined) {
      const probe = join(this.directory, "read-probe");
      Deno.writeTextFileSync(probe, "probe");
      Deno.utimeSync(probe, 0, new Date());
      Deno.readFileSync(probe);
      this.#recordsReads = wasRead(probe);
    }
    return this.#recordsReads;
  }

  /** Source that is neither as the snapshot and `changes` have it, nor retained, nor `except`. From the source root. */
  async strayChanges(changes: readonly Change[], except: string): Promise<string[]> {
    const spared = this.#sparing([...changes.map(({ path }) => path), ...this.#retention.paths, except]);
    const strays = await Array.fromAsync(
      this.#mirror.differences(spared),
      (path) => relative(this.snapshot.rootPath, path),
    );
    return [...this.overwritten(changes), ...strays];
  }

  /** Removal mostly waits for the disk, so several parts of the copy go at once. */
  async remove(): Promise<void> {
    const parts = [...inspect(this.#base)?.isDirectory ? Deno.readDirSync(this.#base) : []].values();
    const lane = async () => {
      // What fails here is tried again, and reported, with the rest.
      for (const { name } of parts) await removeTree(join(this.#base, name)).catch(() => {});
    };
    await Promise.all(Array.from({ length: REMOVAL_LANES }, lane));
    await removeTree(this.directory);
  }
}
