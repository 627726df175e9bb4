import { inspect } from "../file_info.ts";
import { type Breach, STARTED } from "./handover.ts";

/** A fault that deletes all it can makes many more breaches than anyone needs to know of. */
const MOST_BYTES = 2 ** 16;

/** The engine's side of the file that a launch behind the barrier writes. */
export class Receipt {
  #offset = STARTED.length;

  constructor(readonly path: string) {}

  /** Throws if a process that has ended was never the command. Its exit code would read as a test's. */
  assertStarted(): void {
    const text = this.#read(0);
    if (!text.startsWith(STARTED)) throw new Error(text || "The command did not start behind the write barrier.");
  }

  /** Those since the last call. */
  takeBreaches(): Breach[] {
    const size = inspect(this.path)?.size ?? 0;
    if (size <= this.#offset) return [];
    const lines = this.#read(this.#offset).split("\n").slice(0, -1);
    this.#offset = size;
    return [...new Set(lines)].filter((line) => line.startsWith('{"path"')).map((line) => JSON.parse(line));
  }

  #read(offset: number): string {
    if (!inspect(this.path)) return "";
    using file = Deno.openSync(this.path);
    file.seekSync(offset, Deno.SeekMode.Start);
    const bytes = new Uint8Array(MOST_BYTES);
    return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  }
}
