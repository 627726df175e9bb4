import { Buffer } from "node:buffer";
import type { Secrets } from "./secrets.ts";

/** Keeps the head and the tail of one stream, masked, and looks for witnesses in all of it. */
export class Capture {
  readonly witnessed = new Set<string>();
  #total = 0;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #tailBytes = 0;
  /** The end of the last chunk, for a witness that a chunk's border splits. */
  #carry = Buffer.alloc(0);
  readonly #wanted: Map<string, Buffer>;
  readonly #overlap: number;
  /** Each end is kept with a margin, so that a secret across the cut is masked before the margin goes. */
  readonly #margin: number;
  readonly #keep: number;

  constructor(limit: number, readonly secrets: Secrets, witnesses: Iterable<string> = []) {
    this.#wanted = new Map([...witnesses].map((text) => [text, Buffer.from(text)]));
    this.#overlap = this.#wanted.values().reduce((most, bytes) => Math.max(most, bytes.length - 1), 0);
    this.#margin = secrets.longest;
    this.#keep = Math.floor(limit / 2) + this.#margin;
  }

  add(bytes: Uint8Array, { witness = true } = {}): void {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    if (witness && this.#wanted.size > 0) this.#search(chunk);
    const room = Math.max(0, this.#keep - this.#total);
    this.#total += chunk.length;
    // A copy, since a small chunk may be a view of a large buffer.
    if (room > 0) this.#head.push(Buffer.from(chunk.subarray(0, room)));
    if (chunk.length <= room) return;
    this.#tail.push(Buffer.from(chunk.subarray(room)));
    this.#tailBytes += chunk.length - room;
    if (this.#tailBytes > 2 * this.#keep) {
      this.#tail.splice(0, Infinity, Buffer.concat(this.#tail).subarray(-this.#keep));
      this.#tailBytes = this.#keep;
    }
  }

  #search(chunk: Buffer): void {
    const window = Buffer.concat([this.#carry, chunk]);
    for (const [text, bytes] of this.#wanted) {
      if (!window.includes(bytes)) continue;
      this.witnessed.add(text);
      this.#wanted.delete(text);
    }
    this.#carry = window.subarray(Math.max(0, window.length - this.#overlap));
  }

  /** The head and the tail, with no secret masked. */
  unmasked(): Buffer {
    return Buffer.concat([...this.#head, ...this.#tail]);
  }

  /** What the log holds. */
  bytes(): Buffer {
    // Latin-1 maps bytes to characters one for one, so output that is not UTF-8 stays as it was.
    const masked = (bytes: Buffer) => this.secrets.mask(bytes.toString("latin1"));
    const kept = this.unmasked();
    const omitted = this.#total - 2 * (this.#keep - this.#margin);
    if (omitted <= 1) {
      const text = masked(kept);
      return text === kept.toString("latin1") ? kept : Buffer.from(text, "latin1");
    }
    const head = masked(kept.subarray(0, this.#keep)).slice(0, -this.#margin).slice(0, this.#keep - this.#margin);
    const tail = masked(kept.subarray(-this.#keep)).slice(this.#margin);
    return Buffer.from(`${head}\n[... ${omitted} bytes left out ...]\n${tail}`, "latin1");
  }

  text(): string {
    return this.#total === 0 ? "" : this.bytes().toString();
  }
}

/** Turns chunks into whole lines. A line past 16 MiB is handed over in pieces. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  #partial = "";

  constructor(readonly onLine: (line: string) => void) {}

  add(bytes: Uint8Array): void {
    const lines = this.#decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop()!;
    for (const line of lines) this.onLine(line);
    if (this.#partial.length > 2 ** 24) this.end();
  }

  end(): void {
    if (this.#partial) this.onLine(this.#partial);
    this.#partial = "";
  }
}
