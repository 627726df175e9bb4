// Finds what changed in trees that are too large to have a stamp for each file.
import { setTimeout as sleep } from "node:timers/promises";
import { breathe } from "../breathe.ts";
import { inspect } from "../file_info.ts";
import { findChanged, setMarker } from "./suspects.ts";

/** The file system's clock lags by up to a tick. */
const TICK_MS = 20;

export class ChangeWatch {
  /** From the base. */
  readonly paths = new Set<string>();

  constructor(readonly base: string, readonly marker: string, readonly signal?: AbortSignal) {}

  /** What has been written until now is no change. */
  async restart(): Promise<void> {
    if (this.paths.size === 0) return;
    await sleep(TICK_MS);
    setMarker(this.marker);
    if (await findChanged(this.base, this.marker, [], [], this.signal)) return;
    // Heni must then look by itself, and Deno gives the time of a change in whole seconds.
    await sleep(1000 - Date.now() % 1000 + TICK_MS, undefined, { signal: this.signal });
    setMarker(this.marker);
  }

  /** A watched path that is gone is not among them. */
  async changes(): Promise<string[]> {
    const present = [...this.paths].filter((path) => inspect(`${this.base}/${path}`));
    if (present.length === 0) return [];
    const found = await findChanged(this.base, this.marker, present, [], this.signal);
    if (found) return found;
    const changed: string[] = [];
    const sinceMs = inspect(this.marker)?.ctime?.getTime() ?? 0;
    for (const path of present) await this.#walk(path, sinceMs, changed);
    return changed;
  }

  async #walk(path: string, sinceMs: number, changed: string[]): Promise<void> {
    const info = inspect(`${this.base}/${path}`);
    if (!info || info.ctime!.getTime() >= sinceMs) changed.push(path);
    // One that a command has closed has changed by that.
    if (!info?.isDirectory || (info.mode! & 0o500) !== 0o500) return;
    await breathe(this.signal);
    for (const { name } of Deno.readDirSync(`${this.base}/${path}`)) {
      await this.#walk(`${path}/${name}`, sinceMs, changed);
    }
  }
}
