// Edits work on "raw" strings, with one character for each byte, so that bytes which are not UTF-8 pass through.
import { Buffer } from "node:buffer";
import { dirname, normalize } from "node:path";
import type { Found } from "./snapshot.ts";

export const RAW_BYTE_ORDER_MARK = "\xEF\xBB\xBF";

export interface Change {
  /** From the source root. */
  path: string;
  /** Absent for a new file. */
  before?: Uint8Array;
  /** Absent for a deleted file. */
  after?: Uint8Array;
  /** The mode of a new file, where a patch states one or takes the file from another. */
  mode?: number;
}

export interface Source {
  find(path: string): Found;
}

/** An edit's condition does not hold. */
export class InvalidEdit extends Error {}

export function raw(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function readable(rawText: string): string {
  return Buffer.from(rawText, "latin1").toString();
}

/** Raw text with LF line ends and no byte-order mark. */
export function typedView(rawText: string): string {
  return rawText.slice(rawText.startsWith(RAW_BYTE_ORDER_MARK) ? 3 : 0).replaceAll("\r\n", "\n");
}

/** The source as the edits so far have left it. */
export class Draft {
  readonly #files = new Map<string, { before?: Buffer; text?: string; mode?: number }>();

  constructor(readonly source: Source) {}

  #open(given: string) {
    const path = normalize(given);
    if (/^(\/|\.\.(\/|$))/.test(path)) throw new InvalidEdit(`${given} is outside the source root.`);
    if (path === "." || path.endsWith("/")) throw new InvalidEdit(`${given} is not a file's path.`);
    if (!this.#files.has(path)) {
      const found = this.source.find(path);
      if (found.kind === "barred") throw new InvalidEdit(`${given} cannot be edited: ${found.why}.`);
      const { bytes, mode } = found.kind === "file" ? found : {};
      this.#files.set(path, { before: bytes, text: bytes?.toString("latin1"), mode });
    }
    return this.#files.get(path)!;
  }

  exists(path: string): boolean {
    return this.#open(path).text !== undefined;
  }

  read(path: string): string {
    const { text } = this.#open(path);
    if (text !== undefined) return text;
    throw new InvalidEdit(`There is no file ${path}, or the snapshot leaves it out.`);
  }

  modeOf(path: string): number | undefined {
    return this.#open(path).mode;
  }

  /** `undefined` deletes the file. */
  write(path: string, text: string | undefined): void {
    this.#open(path).text = text;
  }

  create(path: string, text: string, mode?: number): void {
    const full = normalize(path);
    const clash = (other: string) => other.startsWith(full + "/") || (dirname(full) + "/").startsWith(other + "/");
    const taken = this.exists(path) ||
      this.#files.entries().some(([other, file]) => file.text !== undefined && clash(other));
    if (taken) throw new InvalidEdit(`${path} cannot be created, since something is there already.`);
    Object.assign(this.#open(path), { text, mode });
  }

  changes(): Change[] {
    return [...this.#files].filter(([, { before, text }]) => text !== before?.toString("latin1"))
      .map(([path, { before, text, mode }]) => ({
        path,
        before,
        after: text === undefined ? text : Buffer.from(text, "latin1"),
        mode: before ? undefined : mode,
      }));
  }
}
