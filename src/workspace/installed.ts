import { join } from "node:path";
import { isInside } from "../paths.ts";
import { ChangeWatch } from "./change_watch.ts";
import { deepestEntry, type DirectoryEntry, type Entry, type InstalledEntry } from "./entry.ts";
import { copyAll, type Link, type Linker } from "./files.ts";

export interface Laying {
  /** Whether installed packages are copied. A link to each is far cheaper, but safe only behind the barrier. */
  copies: boolean;
  link: Linker;
  relocate(checkoutPath: string): string | undefined;
  signal?: AbortSignal;
}

/** Lays links, installed packages and Python environments into one copy, and finds those that a command changed. */
export class InstalledLayer {
  readonly #watch: ChangeWatch;

  /** `marker` is a file outside the copy. */
  constructor(readonly tree: DirectoryEntry, readonly base: string, marker: string, readonly laying: Laying) {
    this.#watch = new ChangeWatch(base, marker, laying.signal);
  }

  async lay(entries: InstalledEntry[], links: Link[]): Promise<void> {
    const { copies, relocate } = this.laying;
    const packages = entries.filter((entry) => entry.kind === "package")
      .map(({ path, source }) => ({ path: join(this.base, path), target: source }));
    await this.#place(copies ? links : [...links, ...packages], copies ? packages : []);
    for (const { kind, path, source } of entries) {
      if (kind === "environment") {
        const { mirrorEnvironment } = await import("./python_environment.ts");
        const real = Deno.realPathSync(source);
        const isCopied = ({ target }: Link) => copies && isInside(target, real);
        const place = (all: Link[]) => this.#place(all.filter((each) => !isCopied(each)), all.filter(isCopied));
        await mirrorEnvironment(source, join(this.base, path), relocate, place);
        this.#watch.paths.add(path);
      } else if (copies) this.#watch.paths.add(path.replace(/(?<=(^|\/)node_modules)\/.*/, ""));
    }
    if (entries.length > 0) await this.#watch.restart();
  }

  async #place(links: Link[], copies: Link[]): Promise<void> {
    if (links.length > 0) await this.laying.link(links);
    await copyAll(copies, this.laying.signal);
  }

  async changedEntries(): Promise<Set<Entry>> {
    const entries = (await this.#watch.changes()).map((path) => deepestEntry(this.tree, path));
    return new Set(entries.filter(({ kind }) => kind === "package" || kind === "environment"));
  }
}
