import { stampOf } from "./stamp.ts";
import type { Vitest } from "./types.ts";

/** Keeps Vite's transforms true to the disk. Tests and setups write modules too, which no request lists as changed. */
export class Sources {
  readonly #vitest: Vitest;
  readonly #stamps = new Map<string, string>();

  constructor(vitest: Vitest) {
    this.#vitest = vitest;
  }

  /** Drops a file's transform. The next one is of the file as it is now. */
  forget(path: string): void {
    this.#stamps.set(path, stampOf(path));
    this.#vitest.invalidateFile(path);
  }

  /** To call for each file that Vite has just served. False if that was stale, and must be asked for again. */
  confirm(path: string): boolean {
    const stamp = stampOf(path);
    const known = this.#stamps.get(path) ?? stamp;
    if (known === stamp) this.#stamps.set(path, stamp);
    else this.forget(path);
    return known === stamp;
  }

  /** For Vitest's own workers, which ask Vite directly. */
  refreshAll(): void {
    const environments = this.#vitest.projects.flatMap((project) => Object.values(project.vite.environments));
    for (const path of new Set(environments.flatMap(({ moduleGraph }) => [...moduleGraph.fileToModulesMap.keys()]))) {
      if (this.#stamps.get(path) !== stampOf(path)) this.forget(path);
    }
  }
}
