import { Buffer } from "node:buffer";
import type { Hash } from "node:crypto";
import { closeSync, openSync, readSync, writeSync } from "node:fs";

const CHUNK = 2 ** 20;

export interface Extent {
  offset: number;
  size: number;
}

/** The contents of every file of a snapshot, end to end in one file: far cheaper to write and remove than a tree. */
export class Pack implements Disposable {
  readonly #descriptor: number;
  readonly #buffer = Buffer.allocUnsafe(CHUNK);
  /** Apart from that, since data may be appended while workspaces are read. */
  readonly #chunk = Buffer.allocUnsafe(CHUNK);
  #buffered = 0;
  #flushed = 0;

  constructor(readonly path: string, use: "create" | "read") {
    this.#descriptor = openSync(path, use === "create" ? "wx+" : "r", 0o600);
  }

  /** Adds what is left of an open file, pausing after each chunk that it writes. */
  *append(source: Deno.FsFile, hash?: Hash): Generator<void, Extent> {
    const offset = this.#flushed + this.#buffered;
    for (let length; (length = source.readSync(this.#buffer.subarray(this.#buffered))) !== null;) {
      hash?.update(this.#buffer.subarray(this.#buffered, this.#buffered + length));
      if ((this.#buffered += length) === CHUNK) yield this.flush();
    }
    return { offset, size: this.#flushed + this.#buffered - offset };
  }

  appendText(text: string): Extent {
    this.flush();
    const [offset, bytes] = [this.#flushed, Buffer.from(text)];
    this.#write(bytes);
    return { offset, size: bytes.length };
  }

  /** Must come between an `append` and a read by another thread. */
  flush(): void {
    if (this.#buffered > 0) this.#write(this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  #write(bytes: Buffer): void {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.#descriptor, bytes, done, bytes.length - done, this.#flushed + done);
    }
    this.#flushed += bytes.length;
  }

  /** Each chunk is valid until the next is asked for. */
  *chunks({ offset, size }: Extent): Generator<Buffer> {
    this.flush();
    for (let done = 0; done < size;) {
      const length = readSync(this.#descriptor, this.#chunk, 0, Math.min(CHUNK, size - done), offset + done);
      if (length === 0) throw new Error("The snapshot was cut short while Heni ran.");
      yield this.#chunk.subarray(0, length);
      done += length;
    }
  }

  read(extent: Extent): Buffer {
    return Buffer.concat([...this.chunks(extent).map((chunk) => Buffer.from(chunk))]);
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}
