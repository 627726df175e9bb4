// The files that some scripts can load, transitively, and where that can no longer be told.
import { dirname, relative } from "node:path";
import { isScript } from "../file_kinds.ts";
import type { Resolver } from "./resolver.ts";
import { type Scan, scan } from "./scan.ts";

/** Files that can be imported and import no script. */
const DATA = /\.(json[c5]?|css|s[ac]ss|less|txt|md|ya?ml|toml|csv|sql|html|svg|png|jpe?g|gif|webp|woff2?|snap)$/i;
const NAMES_DOCUMENTATION =
  /\.(md|markdown|rst|adoc|png|jpe?g|gif|svg|webp)\b|(^|\/)docs?(\/|$)|^(\.*\/)*[A-Z]{4,}(\.txt)?$/;

export interface Project {
  /** The source root, which messages and some strings count from. */
  root: string;
  resolver: Resolver;
  /** The files whose changes git shows. */
  known: ReadonlySet<string>;
  scanOf(path: string): Scan;
}

/** What leads from a script. Paths are absolute. */
export interface Links {
  files: string[];
  /** Why it may reach any other file as well. */
  doubt?: string;
  namesDocumentation: boolean;
}

export function scanFile(path: string): Scan {
  if (isScript(path)) return scan(path, Deno.readTextFileSync(path));
  return {
    imports: [],
    strings: [],
    doubt: DATA.test(path) ? undefined : "is in a language whose imports Heni cannot read",
  };
}

export class ImportGraph {
  readonly links = new Map<string, Links>();
  readonly #importers = new Map<string, string[]>();

  /** With `followsStrings`, a script that a string names counts as imported. */
  constructor(readonly project: Project, readonly followsStrings: boolean) {}

  linksOf(path: string, { imports, strings, doubt }: Scan): Links {
    const { root, resolver } = this.project;
    const resolved = imports.map((specifier) => resolver.resolve(specifier, path));
    const lost = imports.find((_, index) => !resolved[index]);
    const named = this.followsStrings
      ? [...new Set(strings)].flatMap((text) => resolver.named(text, dirname(path)))
      : [];
    const why = doubt ?? (lost === undefined ? undefined : `imports "${lost}", which Heni cannot resolve`);
    return {
      files: [...new Set([...resolved.flatMap((files) => files ?? []), ...named])],
      doubt: why && `${relative(root, path)} ${why}`,
      namesDocumentation: strings.some((text) => NAMES_DOCUMENTATION.test(text)),
    };
  }

  add(roots: Iterable<string>): void {
    const { root, known, scanOf } = this.project;
    const pending = new Set(roots);
    for (const path of pending) {
      if (this.links.has(path)) continue;
      const links = known.has(path)
        ? this.linksOf(path, scanOf(path))
        : { files: [], doubt: `git does not track ${relative(root, path)}`, namesDocumentation: false };
      this.links.set(path, links);
      for (const file of links.files) {
        this.#importers.getOrInsert(file, []).push(path);
        pending.add(file);
      }
    }
  }

  isImported(path: string): boolean {
    return this.#importers.has(path);
  }

  /** Gives each file the mark of the nearest marked one that it leads to, itself included. */
  spread<T>(markOf: (path: string, links: Links) => T | undefined): Map<string, T> {
    const marks = new Map<string, T>();
    for (const [path, links] of this.links) {
      const mark = markOf(path, links);
      if (mark) marks.set(path, mark);
    }
    for (const [path, mark] of marks) {
      for (const importer of this.#importers.get(path) ?? []) marks.getOrInsert(importer, mark);
    }
    return marks;
  }
}
