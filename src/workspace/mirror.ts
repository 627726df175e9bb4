import { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import { breathe } from "../breathe.ts";
import { inspect } from "../file_info.ts";
import { isInside } from "../paths.ts";
import { childPath, type DirectoryEntry, type Entry, type FileEntry, type InstalledEntry } from "./entry.ts";
import { type Link, removeTree } from "./files.ts";
import type { InstalledLayer } from "./installed.ts";
import { layOddlyNamed } from "./oddly_named.ts";
import type { Snapshot } from "./snapshot.ts";
import { findSuspects, setMarker, type Suspects } from "./suspects.ts";
import { unpack } from "./unpack.ts";
import { type Identity, identityOf, writeFile } from "./write_file.ts";

/** A change within this long of a ctime may not move it: Deno gives whole seconds, of a clock that lags a little. */
const CLOCK_GRAIN_MS = 1025;
/** Below this, starting `find` costs more than it saves. */
const MANY_ENTRIES = 1500;

/** What `lstat` said when the entry was last known to be right. */
interface Stamp extends Identity {
  /** The restore that took it. No command ran before that had ended. */
  round: { endedMs: number };
}

/** Whether any change since is sure to show in `changedMs`. Until then the content is compared. */
function isSettled({ round, changedMs }: Stamp): boolean {
  return round.endedMs - changedMs > CLOCK_GRAIN_MS;
}

/** Paths, from the base, that a restore must leave alone. */
export class Spared extends Set<string> {
  leadsThrough(directory: string): boolean {
    return this.values().some((path) => isInside(path, directory));
  }
}

/** Keeps a directory equal to a snapshot. Restoring goes by `lstat`, since removing and copying a tree is far slower. */
export class Mirror {
  /** The paths that were written or removed, from the base, for the owner to read and clear. */
  readonly touched = new Set<string>();
  /** How often a restore has met a change that was not Heni's own. */
  strayCount = 0;
  /** The files that hold a fault or lack one, each with the inode that it then got. */
  readonly #edited = new Map<FileEntry, number | undefined>();
  /** The paths whose stamps were dropped since the last restore; `undefined` if too many were. */
  #distrusted: string[] | undefined;
  readonly #stamps = new Map<Entry, Stamp>();
  /** The last date of each file that was written after the first copy. */
  readonly #dates = new Map<string, number>();
  #links: Link[] = [];
  #installed: InstalledEntry[] = [];
  #laidDirectories: DirectoryEntry[] = [];
  #firstFiles: FileEntry[] = [];
  #isFirstCopy = true;
  #round = { endedMs: 0 };

  constructor(
    readonly snapshot: Pick<Snapshot, "tree" | "pack" | "environments">,
    readonly base: string,
    readonly installed: InstalledLayer,
    /** A file outside the copy, dated before any change that the last restore did not see. */
    readonly marker: string,
    readonly signal?: AbortSignal,
  ) {}

  #at(path: string): string {
    return path ? `${this.base}/${path}` : this.base;
  }

  async restore(spared: Spared): Promise<void> {
    const dirty = this.#isFirstCopy ? new Set<Entry>() : await this.installed.changedEntries();
    for (const entry of dirty) this.#distrust(entry);
    this.strayCount += dirty.size;
    await this.#restore(this.snapshot.tree, spared, await this.#suspects(spared));
    const place = { packPath: this.snapshot.pack.path, base: this.base, files: this.#firstFiles.splice(0) };
    await unpack(place, (file, identity) => this.#stamp(file, identity), this.signal);
    await this.installed.lay(this.#installed, this.#links);
    for (const entry of this.#installed) this.#stamp(entry);
    for (const entry of this.#laidDirectories) {
      if (entry.oddlyNamed) await layOddlyNamed(entry.oddlyNamed, this.#at(entry.path));
      this.#stamp(entry);
    }
    [this.#links, this.#installed, this.#laidDirectories, this.#isFirstCopy] = [[], [], [], false];
    this.#edited.clear();
    this.#distrusted = [];
    if (this.#stamps.size >= MANY_ENTRIES) setMarker(this.marker);
    else this.#distrusted = undefined;
    this.#endRound();
  }

  /** Undoes Heni's own edits, but for those to be written over, and looks at nothing else. False if it cannot. */
  undoEdits(except: string[]): boolean {
    for (const [entry, inode] of this.#edited) {
      const found = inspect(this.#at(entry.path));
      if (!found || found.ino !== inode || !isWritableInPlace(found)) return false;
      if (except.includes(entry.path)) continue;
      this.#write(entry, found);
      this.#edited.delete(entry);
    }
    this.#endRound();
    return true;
  }

  #endRound(): void {
    this.#round.endedMs = Date.now();
    this.#round = { endedMs: 0 };
  }

  /** `undefined` if every entry must be looked at. */
  async #suspects(spared: Spared): Promise<Suspects | undefined> {
    if (!this.#distrusted) return undefined;
    const closed = [...spared, ...this.snapshot.environments.map(({ path }) => path)];
    const suspects = await findSuspects(this.base, this.marker, closed, this.signal);
    for (const path of this.#distrusted) suspects?.include(path);
    return suspects;
  }

  /** Makes the next restore write this entry again, whatever its stamp says. */
  #distrust(entry: Entry): void {
    if (this.#stamps.delete(entry)) this.#distrusted?.push(entry.path);
  }

  distrustDirectories(): void {
    for (const entry of this.#stamps.keys()) if (entry.kind === "directory") this.#stamps.delete(entry);
    this.#distrusted = undefined;
  }

  #stamp(entry: Entry, identity = identityOf(Deno.lstatSync(this.#at(entry.path)))): void {
    this.#stamps.set(entry, { ...identity, round: this.#round });
  }

  #matchesStamp(entry: Entry, info: Deno.FileInfo): boolean {
    const stamp = this.#stamps.get(entry);
    return stamp !== undefined && stamp.inode === info.ino && stamp.changedMs === info.ctime!.getTime() &&
      stamp.modifiedMs === info.mtime!.getTime();
  }

  async #isIntact(entry: FileEntry, info: Deno.FileInfo | undefined): Promise<boolean> {
    if (!info?.isFile || !this.#matchesStamp(entry, info)) return false;
    if (isSettled(this.#stamps.get(entry)!)) return true;
    if (!await this.#holds(entry, info)) return false;
    this.#stamp(entry, identityOf(info));
    return true;
  }

  /** Whether the file has the snapshot's mode and bytes. */
  async #holds(entry: FileEntry, info: Deno.FileInfo): Promise<boolean> {
    if (!info.isFile || info.size !== entry.size || (info.mode! & 0o7777) !== entry.mode) return false;
    using file = Deno.openSync(this.#at(entry.path));
    for (const chunk of this.snapshot.pack.chunks(entry)) {
      const actual = Buffer.allocUnsafe(chunk.length);
      if (file.readSync(actual) !== chunk.length || !actual.equals(chunk)) return false;
      await breathe(this.signal);
    }
    return true;
  }

  async #restore(directory: DirectoryEntry, spared: Spared, suspects: Suspects | undefined): Promise<void> {
    await breathe(this.signal);
    const path = this.#at(directory.path);
    const info = inspect(path);
    if (!info?.isDirectory) return await this.#replace(directory);
    const stamp = this.#stamps.get(directory);
    const isSame = this.#matchesStamp(directory, info);
    if (stamp && !isSame) this.strayCount++;
    // `find` does not go in there.
    if (basename(path) === "node_modules") suspects = undefined;
    const isCleared = suspects?.themselves.has(directory.path) === false;
    const sameNames = isSame && (isCleared || isSettled(stamp!)) && !directory.oddlyNamed;
    if (!sameNames) {
      if ((info.mode! & 0o7777) !== (directory.mode | 0o700)) Deno.chmodSync(path, directory.mode | 0o700);
      if (!await this.#removeStrangers(directory.path, directory.children, spared)) {
        return await this.#replace(directory);
      }
      this.#laidDirectories.push(directory);
    }
    for (const entry of directory.children.values()) {
      if (sameNames && suspects?.has(entry.path) === false) continue;
      const isKnown = this.#stamps.has(entry);
      // A link or a package cannot be swapped without a change to its directory.
      if (sameNames && (entry.kind === "link" || (isKnown && entry.kind !== "file" && entry.kind !== "directory"))) {
        continue;
      }
      if (spared.has(entry.path)) continue;
      if (entry.kind === "directory") await this.#restore(entry, spared, suspects);
      else if (entry.kind === "file") {
        const found = inspect(this.#at(entry.path));
        if (await this.#isIntact(entry, found)) continue;
        if (isKnown) this.strayCount++;
        await this.#rewrite(entry, found);
      } else if (!this.#stands(entry)) await this.#replace(entry);
    }
  }

  #stands(entry: Exclude<Entry, FileEntry | DirectoryEntry>): boolean {
    const info = inspect(this.#at(entry.path));
    if (!info) return false;
    if (entry.kind !== "link") return this.#matchesStamp(entry, info);
    return info.isSymlink && Deno.readLinkSync(this.#at(entry.path)) === entry.target;
  }

  /** False if one has a name that Deno cannot spell, so that only removing the directory removes it. */
  async #removeStrangers(directory: string, known: Map<string, Entry>, spared: Spared): Promise<boolean> {
    for (const { name, isDirectory } of [...Deno.readDirSync(this.#at(directory))]) {
      const path = childPath(directory, name);
      if (known.has(name) || spared.has(path)) continue;
      if (name.includes("\uFFFD") && !inspect(this.#at(path))) return false;
      if (isDirectory && spared.leadsThrough(path) && await this.#removeStrangers(path, new Map(), spared)) continue;
      this.strayCount++;
      await removeTree(this.#at(path));
    }
    return true;
  }

  async #replace(entry: Entry): Promise<void> {
    if (!this.#isFirstCopy) this.strayCount++;
    await removeTree(this.#at(entry.path));
    await this.#lay(entry);
  }

  async #lay(entry: Entry): Promise<void> {
    const path = this.#at(entry.path);
    if (entry.kind === "link") this.#links.push({ path, target: entry.target });
    else if (entry.kind === "file" && this.#isFirstCopy) this.#firstFiles.push(entry);
    else if (entry.kind === "file") this.#write(entry, undefined);
    else if (entry.kind !== "directory") this.#installed.push(entry);
    else {
      await breathe(this.signal);
      Deno.mkdirSync(path);
      Deno.chmodSync(path, entry.mode | 0o700);
      for (const child of entry.children.values()) await this.#lay(child);
      this.#laidDirectories.push(entry);
    }
  }

  async #rewrite(entry: FileEntry, found: Deno.FileInfo | undefined): Promise<void> {
    if (found && !isWritableInPlace(found)) await removeTree(this.#at(entry.path));
    this.#write(entry, found);
  }

  #write(entry: FileEntry, found: Deno.FileInfo | undefined): void {
    const date = this.#nextDate(entry.path, entry.modifiedMs, found);
    this.#stamp(entry, identityOf(writeFile(this.#at(entry.path), this.snapshot.pack.chunks(entry), entry.mode, date)));
  }

  /** Writes a fault's bytes, or with none removes the file. `entry` is given if the file is the snapshot's. */
  async edit(path: string, bytes: Uint8Array | undefined, entry: FileEntry | undefined, mode = 0o644): Promise<void> {
    if (entry) this.#distrust(entry);
    if (entry) this.#edited.set(entry, undefined);
    const found = inspect(this.#at(path));
    if (found && !(bytes && isWritableInPlace(found))) await removeTree(this.#at(path));
    if (!bytes) return;
    if (!entry) Deno.mkdirSync(dirname(this.#at(path)), { recursive: true });
    const date = this.#nextDate(path, entry?.modifiedMs ?? 0, found);
    const { ino } = writeFile(this.#at(path), [bytes], entry?.mode ?? mode, date);
    if (entry) this.#edited.set(entry, ino!);
  }

  /** Tools that compare dates, some by whole seconds, must see every write. */
  #nextDate(path: string, firstMs: number, found: Deno.FileInfo | undefined): number {
    const last = Math.max(this.#dates.get(path) ?? firstMs, found?.mtime?.getTime() ?? 0);
    const date = Math.max(Date.now() + 1, (Math.floor(last / 1000) + 1) * 1000);
    this.#dates.set(path, date);
    this.touched.add(path);
    return date;
  }

  /** The paths at which the directory differs from the snapshot, changing nothing. */
  async *differences(spared: Spared, directory = this.snapshot.tree): AsyncGenerator<string> {
    for (const { name, isDirectory } of Deno.readDirSync(this.#at(directory.path))) {
      const path = childPath(directory.path, name);
      if (directory.children.has(name) || spared.has(path) || (isDirectory && spared.leadsThrough(path))) continue;
      if (!directory.oddlyNamed || !name.includes("\uFFFD")) yield path;
    }
    for (const [name, entry] of directory.children) {
      if (spared.has(entry.path) || name === "node_modules" || name === ".git") continue;
      const info = inspect(this.#at(entry.path));
      if (entry.kind === "directory" && info?.isDirectory) yield* this.differences(spared, entry);
      else if (!info || entry.kind === "directory") yield entry.path;
      else if (entry.kind === "file" && !await this.#isIntact(entry, info) && !await this.#holds(entry, info)) {
        yield entry.path;
      }
    }
  }
}

function isWritableInPlace(info: Deno.FileInfo): boolean {
  return info.isFile && info.nlink === 1 && (info.mode! & 0o200) !== 0;
}
