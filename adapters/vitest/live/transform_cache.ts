import { readFileSync } from "node:fs";
import { stampOf } from "../stamp.ts";
import type { FetchResult } from "../types.ts";

/** Enough for the original text to outlast a few faults in a row. */
const MOST_TEXTS = 6;
// Tests mock `node:fs`.
const read = readFileSync;

interface Entry {
  result: FetchResult;
  stamp: string;
  /** The run in which the stamp was last compared with the disk. */
  run: string;
  /** The least recently used comes first. */
  byText: Map<string, FetchResult>;
}

/** Keeps transformed modules by the text that they came from, so that going back to the original is free. */
export class TransformCache {
  readonly #entries = new Map<string, Entry>();
  /** Names the current run. Like Vitest, a run looks at each file once. */
  run = "";

  /** The latest result, if its file has not been written since. */
  peek(key: string): FetchResult | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    if (entry.run !== this.run && entry.result.file && stampOf(entry.result.file) !== entry.stamp) return undefined;
    entry.run = this.run;
    return entry.result;
  }

  async get(key: string, transform: () => Promise<FetchResult>): Promise<FetchResult> {
    const current = this.peek(key);
    if (current) return current;
    const entry = this.#entries.get(key);
    const result = entry?.byText.get(textOf(entry.result.file)) ?? await transform();
    const byText = entry?.byText ?? new Map<string, FetchResult>();
    const text = textOf(result.file);
    byText.delete(text);
    byText.set(text, result);
    if (byText.size > MOST_TEXTS) byText.delete(byText.keys().next().value!);
    // Every run starts with no modules, and an invalidation would evaluate one twice.
    if (result.invalidate) result.invalidate = false;
    this.#entries.set(key, { result, byText, run: this.run, stamp: result.file ? stampOf(result.file) : "" });
    return result;
  }
}

function textOf(path: string | null | undefined): string {
  try {
    return read(path!, "latin1");
  } catch {
    return "\0";
  }
}
