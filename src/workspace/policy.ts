import { basename, dirname, join, normalize } from "node:path";
import { picomatch } from "../deps/picomatch.ts";
import { exists } from "../file_info.ts";
import type { Manifest } from "../manifest/types.ts";
import { isOutputDirectory } from "../report/output_directory.ts";

const LEFT_OUT = new Set([
  ".git",
  "mutation-results",
  ".heni",
  ".stryker-tmp",
  "dist-newstyle",
  "__pycache__",
  ".direnv",
  ".next",
  ".nuxt",
  ".turbo",
  ".parcel-cache",
  ".stack-work",
  ".gradle",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".hypothesis",
  ".tox",
  ".nox",
  ".nyc_output",
]);

export type Kind = "file" | "directory" | "link" | "special";

/** Subtrees or globs, from the source root. */
export class PathPatterns {
  readonly literals: string[];
  readonly #matches: (path: string) => boolean;

  constructor(patterns: readonly string[]) {
    this.literals = patterns.map((pattern) => normalize(pattern).replace(/\/$/, ""));
    this.#matches = patterns.length > 0 ? picomatch(this.literals, { dot: true }) : () => false;
  }

  has(path: string): boolean {
    return this.literals.includes(path) || this.#matches(path);
  }

  /** Whether something below this directory could match. */
  leadsThrough(directory: string): boolean {
    return this.literals.some((pattern) => {
      const { base, isGlob } = picomatch.scan(pattern);
      return pattern.startsWith(directory + "/") || (isGlob && (directory + "/").startsWith(base && base + "/"));
    });
  }
}

/** Decides what a snapshot holds. Paths are from the source root. */
export class SourcePolicy {
  readonly includes: PathPatterns;
  readonly excludes: PathPatterns;
  readonly follow: PathPatterns;

  constructor({ includes, excludes, follow }: Manifest["sourcePolicy"]) {
    this.includes = new PathPatterns(includes);
    this.excludes = new PathPatterns(excludes);
    this.follow = new PathPatterns(follow);
  }

  get includesAll(): boolean {
    return this.includes.literals.length === 0 || this.includes.literals.includes(".");
  }

  /** Caches and build output that tools make again. Only an include that spells out the name brings one in. */
  leavesOut(path: string, absolute: string, kind: Kind): boolean {
    const name = basename(absolute);
    const known = LEFT_OUT.has(name) || name.startsWith(".heni-") ||
      (kind === "link" && /^result(-|$)/.test(name) && Deno.readLinkSync(absolute).startsWith("/")) ||
      (name === "target" && exists(join(dirname(absolute), "Cargo.toml"))) ||
      (kind === "directory" && isOutputDirectory(absolute));
    if (!known) return false;
    const named = this.includes.literals.some((pattern) => pattern.split("/").includes(name));
    return !(named && (this.includes.has(path) || this.includes.leadsThrough(path)));
  }
}
