import { createHash } from "node:crypto";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { breathe } from "../breathe.ts";
import { exists } from "../file_info.ts";
import type { Manifest } from "../manifest/types.ts";
import { isInside } from "../paths.ts";
import { searchPath } from "../process/find_program.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { childPath, directoryAt, type DirectoryEntry, type Entry, newDirectory } from "./entry.ts";
import { FileStore } from "./file_store.ts";
import type { Lending } from "./git_objects.ts";
import { addGitView } from "./git_view.ts";
import { ignoredIn } from "./ignored.ts";
import { scanNodeModules } from "./node_modules.ts";
import { setAsideOddlyNamed } from "./oddly_named.ts";
import { Pack } from "./pack.ts";
import { type Kind, SourcePolicy } from "./policy.ts";
import { Snapshot } from "./snapshot.ts";
import { surroundingsOf } from "./surroundings.ts";
import { isLargerThan } from "./tree_size.ts";

const MOST_FILES = 1_000_000;

/** Git-ignored data past this size is linked to. */
const MOST_IGNORED = { files: 10_000, bytes: 32 * 2 ** 20 };
const ENVIRONMENT_FILE = /^\.env([.-]|$)(?!.*\b(example|sample|template|dist)$)|\.env$/;

export interface SnapshotOptions extends Lending {
  /** A real path. */
  root: string;
  policy: Manifest["sourcePolicy"];
  /** Whether large git-ignored data at this path, from the source root, may be linked to. By default none is. */
  mayLink?: (path: string) => boolean;
  mostFiles?: number;
}

/** Where the walk stands. */
interface Place {
  absolute: string;
  /** From the snapshot's base. */
  path: string;
  /** From the source root; `undefined` in the rest of a monorepo. */
  fromRoot: string | undefined;
  included: boolean;
  /** Git ignores it, and it may be large. */
  ignored?: boolean;
  /** Below a followed link: the real directories on the way here. */
  followed?: string[];
}

export async function takeSnapshot(options: SnapshotOptions): Promise<Snapshot> {
  const walk = new Walk(options);
  try {
    return await walk.run();
  } catch (error) {
    walk.snapshot[Symbol.dispose]();
    throw error;
  }
}

class Walk {
  readonly snapshot: Snapshot;
  readonly #policy: SourcePolicy;
  readonly #hash = createHash("sha256");
  readonly #escapes: string[] = [];
  readonly #adopted: string[] = [];
  readonly #store: FileStore;
  #count = 0;
  #linksData: boolean;

  constructor(readonly options: SnapshotOptions) {
    const { root, scratch, policy } = options;
    this.#policy = new SourcePolicy(policy);
    this.#linksData = options.mayLink !== undefined;
    this.snapshot = new Snapshot(
      root,
      surroundingsOf(root),
      newDirectory("", 0o700),
      new Pack(join(scratch, "snapshot"), "create"),
    );
    this.#store = new FileStore(this.snapshot.pack);
  }

  async run(): Promise<Snapshot> {
    const { snapshot, options: { root, signal } } = this;
    const { top, base, hoisted, repository } = snapshot.surroundings;
    const { paths, notice } = await ignoredIn(snapshot.surroundings, signal);
    snapshot.ignored = paths;
    if (notice) snapshot.notices.push(notice);
    const path = relative(base, top);
    const place = { absolute: top, path, fromRoot: top === root ? "" : undefined, included: this.#policy.includesAll };
    await this.#fill(directoryAt(snapshot.tree, path), place);
    this.#refuseEscapes();
    snapshot.id = this.#hash.copy().digest("hex");

    for (const installed of hoisted) {
      const at = relative(base, installed);
      directoryAt(snapshot.tree, relative(base, dirname(installed))).children
        .set("node_modules", this.#nodeModules(installed, at));
    }
    await this.#addActivatedEnvironments();
    if (repository) {
      const view = directoryAt(snapshot.tree, relative(base, join(repository.top, ".git")));
      const notice = await addGitView(view, { ...this.options, repository, top }, this.#store);
      if (notice) snapshot.notices.push(notice);
    }
    snapshot.pack.flush();
    return snapshot;
  }

  #refuseEscapes(): void {
    if (this.#escapes.length > 0) throw new Refusal(this.#escapes.join("\n"));
  }

  /** A Python environment outside the project needs a mirror too, if it is on `PATH` and leads into the project. */
  async #addActivatedEnvironments(): Promise<void> {
    const { tree, environments, surroundings: { top } } = this.snapshot;
    const prefixes = searchPath({ PATH: Deno.env.get("PATH") }).filter((directory) => /^\/.*\/bin\/?$/.test(directory))
      .map((directory) => dirname(directory));
    for (const source of new Set(prefixes)) {
      if (isInside(source, top) || !isEnvironment(source)) continue;
      if (!(await import("./python_environment.ts")).pointsInto(source, top)) continue;
      const environment = { kind: "environment", path: `.heni-environment-${environments.length}`, source } as const;
      environments.push(environment);
      tree.children.set(environment.path, environment);
    }
  }

  async #fill(directory: DirectoryEntry, parent: Place): Promise<void> {
    const listing = [...Deno.readDirSync(parent.absolute)].sort((a, b) => a.name < b.name ? -1 : 1);
    for (const item of listing) {
      const { name } = item;
      const absolute = `${parent.absolute}/${name}`;
      const inRoot = parent.fromRoot === undefined ? undefined : childPath(parent.fromRoot, name);
      const place = {
        absolute,
        path: childPath(parent.path, name),
        fromRoot: absolute === this.options.root ? "" : inRoot,
        included: parent.included || (inRoot !== undefined && this.#policy.includes.has(inRoot)),
        ignored: parent.ignored || this.snapshot.ignored.has(absolute),
        followed: parent.followed,
      };
      const kind = item.isFile ? "file" : item.isDirectory ? "directory" : item.isSymlink ? "link" : "special";
      if (name.includes("\uFFFD") && !exists(absolute)) {
        const names = () => listing.map((each) => each.name);
        if (parent.included) directory.oddlyNamed ??= await setAsideOddlyNamed(parent.absolute, names(), this.options);
        continue;
      }
      if (++this.#count % 200 === 0) await this.#breathe();
      if (kind !== "directory" && kind !== "special" && ENVIRONMENT_FILE.test(name)) {
        this.snapshot.environmentFiles.push(absolute);
      }
      if (!this.#wanted(name, place, kind)) continue;
      const add = async () => {
        const entry = await this.#guarded(name, place, kind);
        if (entry) directory.children.set(name, entry);
      };
      // Nothing within a small directory is large.
      place.ignored &&= this.#isLargeData(name, absolute);
      if (!this.#isLinkable(place, kind)) await add();
      else {
        directory.children.set(name, { kind: "link", path: place.path, target: absolute });
        this.snapshot.linkedData.set(absolute, () => this.#takeIn(add));
        this.#note(absolute, "linked");
      }
    }
  }

  /** Packages have a way of their own to be shared, and the source is no data, whatever git thinks of it. */
  #isLargeData(name: string, absolute: string): boolean {
    return this.#linksData && name !== "node_modules" && !isInside(this.options.root, absolute) &&
      !isEnvironment(absolute) && isLargerThan(absolute, MOST_IGNORED);
  }

  /** Only what would be copied whole, and as it is. */
  #isLinkable({ absolute, fromRoot, included, ignored, followed }: Place, kind: Kind): boolean {
    if (!ignored || followed || (kind !== "file" && kind !== "directory")) return false;
    const isWhole = fromRoot === undefined ||
      (included && (kind === "file" || !this.#policy.excludes.leadsThrough(fromRoot)));
    return isWhole &&
      !isInside(this.options.scratch, absolute) && !exists(join(absolute, "node_modules")) &&
      this.options.mayLink!(relative(this.options.root, absolute));
  }

  async #takeIn(add: () => Promise<void>): Promise<void> {
    this.#linksData = false;
    await add().finally(() => this.snapshot.pack.flush());
    this.#refuseEscapes();
  }

  async #breathe(): Promise<void> {
    await breathe(this.options.signal);
    if (this.#count <= (this.options.mostFiles ?? MOST_FILES)) return;
    throw new Refusal(
      `${this.options.root} has more files than the limit of 1,000,000. Leave some out with "exclude" or "include".`,
    );
  }

  #wanted(name: string, { absolute, path, fromRoot, included }: Place, kind: Kind): boolean {
    const { includes, excludes } = this.#policy;
    if (isInside(this.options.root, absolute)) return true;
    if (absolute === this.options.scratch || this.#policy.leavesOut(fromRoot ?? path, absolute, kind)) return false;
    if (fromRoot === undefined) return true;
    if (excludes.has(fromRoot)) return false;
    return included || name === "node_modules" ||
      ((kind === "directory" || kind === "link") && (includes.leadsThrough(fromRoot) || isEnvironment(absolute)));
  }

  async #guarded(name: string, place: Place, kind: Kind): Promise<Entry | undefined> {
    try {
      return await this.#entry(name, place, kind);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return undefined;
      if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
      const path = place.fromRoot ?? place.absolute;
      throw new Refusal(
        `${path} cannot be read: ${messageOf(error)}. Leave it out with exclude: [${JSON.stringify(path)}].`,
      );
    }
  }

  async #entry(name: string, place: Place, kind: Kind): Promise<Entry | undefined> {
    const { absolute, path } = place;
    if (kind === "file") {
      this.snapshot.hasCargoManifest ||= name === "Cargo.toml";
      const entry = await this.#store.addSource(absolute, path, this.#hash, this.options.signal);
      this.#note(absolute, `${entry.size} ${entry.mode & 0o100}`);
      return entry;
    }
    if (kind === "special") {
      this.snapshot.notices.push(
        `${place.fromRoot ?? absolute} is a socket or another special file, and was left out.`,
      );
      return undefined;
    }
    if (name === "node_modules") return this.#nodeModules(absolute, path);
    if (isEnvironment(absolute)) {
      const environment = { kind: "environment", path, source: absolute } as const;
      this.snapshot.environments.push(environment);
      return environment;
    }
    if (kind === "link") return await this.#link(name, place);
    const directory = newDirectory(path, Deno.statSync(absolute).mode! & 0o7777);
    await this.#fill(directory, place);
    return directory;
  }

  async #link(name: string, place: Place): Promise<Entry | undefined> {
    const { absolute, path, fromRoot, followed } = place;
    const { top } = this.snapshot.surroundings;
    const text = Deno.readLinkSync(absolute);
    const resolves = exists(absolute);
    const real = resolves ? Deno.realPathSync(absolute) : resolve(dirname(absolute), text);
    const asked = fromRoot !== undefined && coveredBy(fromRoot, (each) => this.#policy.follow.has(each));

    if (resolves && (followed || asked) && (!isInside(real, top) || (asked && this.#policy.follow.has(fromRoot)))) {
      const trail = followed ?? [];
      if (trail.includes(real) || isInside(this.options.root, real)) {
        throw new Refusal(`${fromRoot} is a link to a directory above it, so it cannot be followed. Exclude it.`);
      }
      const target = Deno.statSync(absolute);
      const kind = target.isFile ? "file" : target.isDirectory ? "directory" : "special";
      return await this.#entry(name, { ...place, followed: [...trail, real] }, kind);
    }
    if (!isInside(real, top)) {
      if (fromRoot === undefined) {
        return {
          kind: "link",
          path,
          target: resolves && this.#adopts(real) ? relative(dirname(absolute), real) : real,
        };
      }
      const quoted = JSON.stringify(fromRoot);
      this.#escapes.push(
        `${fromRoot} is a link that leaves the source root, to ${real}. Leave it out with exclude: [${quoted}], or copy ` +
          `its target with follow: [${quoted}] (in a manifest: "excludes" or "follow" under "sourcePolicy").`,
      );
      return undefined;
    }
    // An absolute link, or one that goes out and comes back, would lead to the checkout.
    const climbsOut = !isInside(resolve(dirname(absolute), text.match(/^(\.\.?(\/|$))*/)![0]), top);
    const target = isAbsolute(text) || climbsOut || followed ? relative(dirname(absolute), real) || "." : text;
    this.#note(absolute, target);
    return { kind: "link", path, target };
  }

  #note(absolute: string, facts: string): void {
    this.#hash.update(`\0${absolute.slice(this.snapshot.surroundings.top.length)}\0${facts}\0`);
  }

  #nodeModules(installed: string, path: string): DirectoryEntry {
    this.snapshot.installations.add(Deno.realPathSync(installed));
    return scanNodeModules(installed, path, {
      ...this.snapshot.surroundings,
      store: this.#store,
      onWorkspacePackage: () => this.snapshot.hasWorkspacePackages = true,
      adopts: this.#adopts.bind(this),
    });
  }

  /** What a link leads to in the rest of the repository is the checkout's too, so it is laid as a package would be. */
  #adopts(source: string): boolean {
    const { tree, installations, surroundings: { repository, base, top, hoisted } } = this.snapshot;
    if (!repository || !isInside(source, repository.top) || isInside(top, source)) return false;
    if ([...this.#adopted, ...hoisted].some((each) => isInside(source, each))) return true;
    this.#adopted.push(source);
    const path = relative(base, source);
    directoryAt(tree, relative(base, dirname(source))).children.set(basename(path), { kind: "package", path, source });
    installations.add(source);
    return true;
  }
}

function isEnvironment(directory: string): boolean {
  return exists(join(directory, "pyvenv.cfg")) && exists(join(directory, "bin"));
}

function coveredBy(path: string, matches: (path: string) => boolean): boolean {
  return path !== "." && (matches(path) || coveredBy(dirname(path), matches));
}
