import { join } from "node:path";
import { runScript, shellWord } from "../process/tool.ts";
import { deepestEntry, type Entry, type InstalledEntry } from "./entry.ts";
import { batched, type Link, makeLinks, removeTree } from "./files.ts";
import type { Snapshot } from "./snapshot.ts";
import { isInside } from "./surroundings.ts";

/**
 * How a workspace gets its npm packages.
 *
 * - `link`: a link to each. Node then loads them from the checkout, so this serves only where none can import the
 *   project's own packages.
 * - `hard-link`: directories of its own that share the files.
 * - `copy`: all its own, for commands that may write into a package.
 */
export type Sharing = "link" | "hard-link" | "copy";

const COPY = Deno.build.os === "linux" ? "cp -pPR --reflink=auto" : "cp -pPR";

/** Lays installed packages and Python environments into one workspace, and finds those that a command changed. */
export class InstalledLayer {
  /** Each with the test by which `find` sees a change. Another workspace's hard link also moves a file's ctime. */
  readonly #watched = new Map<string, "-cnewer" | "-newer">();

  constructor(
    readonly snapshot: Snapshot,
    readonly base: string,
    readonly sharing: Sharing,
    /** A file outside the workspace, dated when the last entry was laid. */
    readonly marker: string,
    readonly relocate: (checkoutPath: string) => string | undefined,
  ) {}

  /** The links go in the same shell as the packages, since starting one is most of the cost. */
  async lay(entries: InstalledEntry[], links: Link[]): Promise<void> {
    const packages = entries.filter((entry) => entry.kind === "package")
      .map(({ path, source }) => ({ path: join(this.base, path), target: source }));
    await makeLinks(this.sharing === "link" ? [...links, ...packages] : links);
    if (this.sharing === "copy") await runScript(batched(COPY, packages));
    if (this.sharing === "hard-link") await hardLink(packages);
    for (const { kind, path, source } of entries) {
      if (kind === "environment") {
        const { mirrorEnvironment } = await import("./python_environment.ts");
        await mirrorEnvironment(
          source,
          join(this.base, path),
          this.relocate,
          (each) => this.#sharePython(source, each),
        );
        this.#watched.set(path, "-newer");
      } else if (this.sharing === "copy") this.#watched.set(path.replace(/(?<=(^|\/)node_modules)\/.*/, ""), "-cnewer");
    }
    if (entries.length === 0 || this.#watched.size === 0) return;
    // Whatever a command changes must be dated after the marker, on a clock that ticks every few milliseconds.
    await runScript([`: > ${shellWord(this.marker)}`, "sleep 0.02"]);
  }

  /** An installer removes a package's files, through a link too, but never writes over one: hard links are safe. */
  async #sharePython(environment: string, links: Link[]): Promise<void> {
    const real = Deno.realPathSync(environment);
    const isOwn = ({ target }: Link) => this.sharing === "copy" && isInside(target, real);
    await makeLinks(links.filter((link) => !isOwn(link)));
    await hardLink(links.filter(isOwn));
  }

  async changedEntries(): Promise<Set<Entry>> {
    if (this.#watched.size === 0) return new Set();
    // A watched directory may be gone, which the restore finds by itself.
    const searches = [...this.#watched]
      .map(([path, test]) =>
        `find ${shellWord(`./${path}`)} ${test} ${shellWord(this.marker)} -print0 2>/dev/null || true`
      );
    const paths = (await runScript([`cd ${shellWord(this.base)} || exit 0`, ...searches])).split("\0").filter(Boolean);
    const entries = paths.map((path) => deepestEntry(this.snapshot.tree, path.slice(2)));
    return new Set(entries.filter(({ kind }) => kind === "package" || kind === "environment"));
  }
}

async function hardLink(packages: Link[]): Promise<void> {
  try {
    await runScript(batched("cp -lPR", packages));
  } catch {
    // Hard links cannot cross file systems.
    for (const { path } of packages) await removeTree(path);
    await runScript(batched(COPY, packages));
  }
}
