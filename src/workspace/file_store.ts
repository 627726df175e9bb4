import type { Hash } from "node:crypto";
import { breathe } from "../breathe.ts";
import type { FileEntry } from "./entry.ts";
import type { Pack } from "./pack.ts";

/** Puts files into a snapshot's pack, and gives the entry of each at `path`. None is dated in the future. */
export class FileStore {
  readonly #startedMs = Date.now();

  constructor(readonly pack: Pack) {}

  /** For a file that may be large. */
  async addSource(source: string, path: string, hash: Hash, signal?: AbortSignal): Promise<FileEntry> {
    const storing = this.#storing(source, path, hash);
    let step;
    while (!(step = storing.next()).done) await breathe(signal).catch((error) => storing.throw(error));
    return step.value;
  }

  addFile(source: string, path: string): FileEntry {
    const storing = this.#storing(source, path);
    let step;
    do step = storing.next(); while (!step.done);
    return step.value;
  }

  addText(text: string, path: string): FileEntry {
    return { kind: "file", path, mode: 0o644, modifiedMs: this.#startedMs, ...this.pack.appendText(text) };
  }

  *#storing(source: string, path: string, hash?: Hash): Generator<void, FileEntry> {
    using file = Deno.openSync(source);
    // Under scoped permissions this is far cheaper than asking the open file.
    const own = Deno.lstatSync(source);
    const { mode, mtime } = own.isSymlink ? file.statSync() : own;
    const modifiedMs = Math.min(mtime?.getTime() ?? 0, this.#startedMs);
    return { kind: "file", path, mode: mode! & 0o7777, modifiedMs, ...yield* this.pack.append(file, hash) };
  }
}
