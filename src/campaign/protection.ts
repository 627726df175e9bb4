// Keeps commands from the user's files: what a workspace may merely link to, and the rules that make that safe.
import { join } from "node:path";
import { proveBarrier } from "../barrier/proof.ts";
import { type Rules, subtrees } from "../barrier/rules.ts";
import { isInside, overlap } from "../paths.ts";
import type { Supervisor } from "../process/supervisor.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { Home } from "../workspace/home.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import { Workspace } from "../workspace/workspace.ts";

/** Where ordinary programs write, and nobody keeps files. */
function systemPaths(): string[] {
  const devices = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", "shm"];
  // A browser sets up its sandbox in /proc, where root could also change the kernel's settings.
  return [...devices.map((name) => `/dev/${name}`), ...Deno.uid() === 0 ? [] : ["/proc"]];
}

export const [PACKAGES, DATA] = ["its installed packages", "its large git-ignored data"];

export interface ProtectionOptions {
  /** Whether any of the work is a generated fault. */
  hasGenerated: boolean;
  unconfined?: boolean;
  writable: string[];
  environment: Record<string, string>;
}

/** A `probe` has its own packages, to show whether the tests need that. */
export type Purpose = "cases" | "probe" | "resource";

/** The terms under which one workspace was made. */
interface Terms {
  edition: number;
  /** For a generated fault, and for one that the user wrote. */
  confined?: Rules;
  trusted?: Rules;
}

export class Protection {
  /** Rises whenever something that was linked to is copied instead. Workspaces of an earlier one are made again. */
  edition = 0;
  /** The files and directories that tests tried in vain to write, and passed all the same. */
  readonly tolerated = new Set<string>();
  readonly #terms = new WeakMap<Workspace, Terms>();
  readonly #wanted = new Set<string>();
  #linksPackages: boolean;
  #hasBarrier = false;
  #watchesCalls = false;
  #home: Home | undefined;
  #prepared: Promise<void> | undefined;
  #copying: Promise<unknown> = Promise.resolve();

  constructor(readonly snapshot: Snapshot, readonly supervisor: Supervisor, readonly options: ProtectionOptions) {
    this.#linksPackages = snapshot.installations.size + snapshot.environments.length > 0;
  }

  /** Must have ended before the first workspace is made. Refuses generated faults where the barrier cannot be proven. */
  prepare(): Promise<void> {
    return this.#prepared ??= this.#prepare();
  }

  async #prepare(): Promise<void> {
    const { supervisor, options: { hasGenerated, unconfined } } = this;
    // The watchdog marks each command as it starts.
    const isWatched = supervisor.watchdog.ask("ready");
    if (!hasGenerated && !this.#hasLinks) return await isWatched;
    const [{ flaw, keepsModes }] = await Promise.all([proveBarrier(supervisor), this.#surveyHome(), isWatched]);
    if (flaw && hasGenerated && !unconfined) {
      const needs = Deno.build.os === "linux" ? "Landlock, of Linux 5.13 or later" : "sandbox-exec";
      throw new Refusal(
        `A generated fault can delete whatever its tests can reach, and the write barrier that prevents this does not ` +
          `work here (${flaw}). It needs ${needs}. On a machine whose files do not matter, give --unconfined.`,
      );
    }
    [this.#hasBarrier, this.#watchesCalls] = [!flaw, keepsModes && Deno.build.os === "linux"];
    if (hasGenerated && (unconfined || !keepsModes)) {
      this.snapshot.notices.push(
        unconfined
          ? "Generated faults run with no write barrier."
          : "On this system the write barrier keeps the contents of files, but not their modes, owners and dates.",
      );
    }
    while (flaw && this.#hasLinks) await this.copyMore();
  }

  get linksPackages(): boolean {
    return this.#linksPackages;
  }

  get #hasLinks(): boolean {
    return this.#linksPackages || this.snapshot.linkedData.size > 0;
  }

  /** For caches that all workspaces share. */
  get caches(): string {
    return join(this.supervisor.directory, "caches");
  }

  get #resources(): string {
    return join(this.supervisor.directory, "r");
  }

  get #installed(): string[] {
    const { installations, environments } = this.snapshot;
    return [...installations, ...environments.map(({ source }) => Deno.realPathSync(source))];
  }

  /** The real paths of the project, its packages and its repository's own files. */
  get #checkout(): string[] {
    const { top, repository } = this.snapshot.surroundings;
    return [top, ...this.#installed, ...repository ? [repository.gitDirectory, repository.commonDirectory] : []];
  }

  async #surveyHome(): Promise<void> {
    const { hasGenerated, writable, environment } = this.options;
    if (!hasGenerated) return;
    const place = { root: this.snapshot.root, checkout: this.#checkout, spare: this.caches };
    const question = { ...place, environment, writable, wanted: [...this.#wanted] };
    this.#home = new Home(
      await this.supervisor.watchdog.ask("surveyHome", question).catch((error) => {
        throw new Refusal(messageOf(error));
      }),
    );
  }

  /** A resource's links to nothing, so that its steps need no rules. Tests may write what it makes for them. */
  newWorkspace(name: string, purpose: Purpose, signal?: AbortSignal): Workspace {
    for (const path of [this.caches, this.#resources]) Deno.mkdirSync(path, { recursive: true });
    const forResource = purpose === "resource";
    const directory = join(forResource ? this.#resources : this.supervisor.directory, name);
    const copies = purpose !== "cases" || !this.#linksPackages;
    const workspace = new Workspace(this.snapshot, directory, {
      copies,
      home: forResource ? undefined : this.#home,
      link: (links) => this.supervisor.watchdog.ask("link", links),
      signal,
    });
    const hasLinks = !copies || this.snapshot.linkedData.size > 0;
    const rules = !forResource && this.#hasBarrier && this.#rules(directory, hasLinks);
    this.#terms.set(workspace, { edition: this.edition, ...rules });
    return workspace;
  }

  #rules(directory: string, hasLinks: boolean): Omit<Terms, "edition"> {
    const { surroundings: { top, repository }, linkedData } = this.snapshot;
    const own = subtrees(true, [this.supervisor.directory]);
    // A linked package that looks for the project beside itself finds the original. Denying it the source shows that.
    const shared = subtrees(true, [...this.#checkout.filter((path) => path !== top), ...linkedData.keys()]);
    const read = { "/": true, ...hasLinks && { ...shared, [top]: false, ...own } };
    const common = { read, watchesCalls: this.#watchesCalls };
    const barred = subtrees(false, this.#checkout);
    const trusted = hasLinks
      ? { ...common, write: { "/": true, ...barred, [repository?.top ?? top]: false, ...own } }
      : undefined;
    const writable = subtrees(true, [
      ...systemPaths(),
      ...this.#home?.survey.writable ?? [],
      this.caches,
      this.#resources,
      directory,
    ]);
    return {
      trusted,
      confined: this.options.unconfined ? trusted : { ...common, write: { "/": false, ...writable, ...barred } },
    };
  }

  rulesFor(workspace: Workspace, confined: boolean): Rules | undefined {
    return this.#terms.get(workspace)![confined ? "confined" : "trusted"];
  }

  isOutdated(workspace: Workspace): boolean {
    return this.#terms.get(workspace)!.edition !== this.edition;
  }

  /** Whether `writable` may name a real path. */
  mayBeWritable(path: string): boolean {
    return !this.#checkout.some((each) => overlap(path, each));
  }

  isCheckouts(path: string): boolean {
    return this.#checkout.some((each) => isInside(path, each));
  }

  /** False if there was nothing to copy. */
  copyPackages(): boolean {
    if (!this.#linksPackages) return false;
    this.#linksPackages = false;
    this.edition++;
    return true;
  }

  /** The data that holds a real path, or all of it. */
  copyData(holding?: string): Promise<boolean> {
    const { linkedData } = this.snapshot;
    return this.#inTurn(async () => {
      const paths = [...linkedData.keys()].filter((path) => holding === undefined || isInside(holding, path));
      for (const path of paths) await linkedData.get(path)!().then(() => linkedData.delete(path));
      if (paths.length > 0) this.edition++;
      return paths.length > 0;
    });
  }

  /** Copies the data that holds the real path `needed`, else the packages, else all the data; and gives its name. */
  async copyMore(needed = ""): Promise<string | undefined> {
    const { edition } = this;
    if (await this.copyData(needed)) return DATA;
    // Another worker may have met the same need meanwhile.
    if (edition !== this.edition) return undefined;
    return this.copyPackages() ? PACKAGES : await this.copyData() ? DATA : undefined;
  }

  /** Gives later homes a copy of these paths of the user's, in place of a link. */
  copyIntoHome(paths: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const before = JSON.stringify(this.#home!.survey);
      const fresh = paths.filter((path) => !this.#wanted.has(path));
      for (const path of fresh) this.#wanted.add(path);
      if (fresh.length > 0) await this.#surveyHome();
      if (JSON.stringify(this.#home!.survey) !== before) this.edition++;
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#copying.then(work);
    this.#copying = result.catch(() => {});
    return result;
  }
}
