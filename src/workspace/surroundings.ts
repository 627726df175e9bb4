// What lies around a source root and belongs to its project. The launcher uses this too, so it imports no package.
import { dirname, join, resolve } from "node:path";
import { exists, inspectTarget } from "../file_info.ts";
import { ancestors, isInside } from "../paths.ts";
import { Refusal } from "../refusal.ts";

/** Files that make their directory the top of a monorepo, if their text matches. */
const MONOREPO_MARKS: Record<string, RegExp> = {
  "package.json": /"workspaces"\s*:/,
  "pnpm-workspace.yaml": /^packages\s*:/m,
  "lerna.json": /./,
  "deno.json": /"workspace"\s*:/,
  "deno.jsonc": /"workspace"\s*:/,
  "Cargo.toml": /^\s*\[workspace[\].]/m,
  "go.work": /./,
  "pyproject.toml": /^\[tool\.uv\.workspace\]/m,
};

function textOf(path: string): string | undefined {
  return inspectTarget(path)?.isFile ? Deno.readTextFileSync(path) : undefined;
}

export interface Repository {
  top: string;
  /** Holds `HEAD` and the index. */
  gitDirectory: string;
  /** Holds objects and refs: another directory in a linked worktree. */
  commonDirectory: string;
}

export interface Surroundings {
  /** What is copied: the source root, or the monorepo that it is a package of. */
  top: string;
  repository?: Repository;
  /** The `node_modules` above `top`. */
  hoisted: string[];
  /** The highest directory that a workspace stands in for. */
  base: string;
}

function repositoryAt(top: string): Repository | undefined {
  const pointer = textOf(join(top, ".git"))?.match(/^gitdir: (.*)/)?.[1];
  const gitDirectory = resolve(top, pointer ?? ".git");
  if (!exists(join(gitDirectory, "HEAD"))) return undefined;
  const common = textOf(join(gitDirectory, "commondir"))?.trim() ?? ".";
  return { top, gitDirectory, commonDirectory: resolve(gitDirectory, common) };
}

/** `root` is a real path. */
export function surroundingsOf(root: string): Surroundings {
  const repository = ancestors(root).values().map(repositoryAt).find(Boolean);
  const isMonorepo = (directory: string) =>
    Object.entries(MONOREPO_MARKS).some(([name, mark]) => mark.test(textOf(join(directory, name)) ?? ""));
  const top = ancestors(root).filter((each) => isInside(each, repository?.top ?? "/")).find(isMonorepo) ?? root;
  const hoisted = ancestors(top).slice(1).map((each) => join(each, "node_modules")).filter((path) => exists(path));
  const base = [top, repository?.top ?? top, ...hoisted.map((path) => dirname(path))]
    .reduce((highest, each) => each.length < highest.length ? each : highest);
  return { top, repository, hoisted, base };
}

/** The paths that Heni looks at to find a directory's surroundings. */
export function probedPaths(directory: string): string[] {
  const names = [...Object.keys(MONOREPO_MARKS), ".git", "node_modules"];
  return ancestors(directory).flatMap((each) => names.map((name) => join(each, name)));
}

/** What may be read of the project around a directory: its monorepo or repository, and its dependencies. */
export function projectScope(directory: string): string[] {
  const real = Deno.realPathSync(directory);
  const { top, repository, hoisted } = surroundingsOf(real);
  const installed = [join(real, "node_modules"), join(top, "node_modules"), ...hoisted].filter((path) => exists(path));
  return [
    directory,
    top,
    ...Object.values(repository ?? {}),
    ...[...new Set(installed)].flatMap((path) => [Deno.realPathSync(path), ...linkedPackages(path)]),
  ];
}

/** Where `npm link`, or a store that projects share, has put packages. */
function linkedPackages(nodeModules: string): string[] {
  const links = [...inspectTarget(nodeModules)?.isDirectory ? Deno.readDirSync(nodeModules) : []]
    .filter(({ isSymlink }) => isSymlink).map(({ name }) => join(nodeModules, name));
  return links.filter(exists).map((link) => Deno.realPathSync(link).replace(/(?<=\/node_modules)\/.*/, ""));
}

/** The real path of a manifest's source root. */
export function sourceRootOf(directory: string, sourceRoot: string): string {
  const root = resolve(directory, sourceRoot);
  if (inspectTarget(root)?.isDirectory) return Deno.realPathSync(root);
  throw new Refusal(`The sourceRoot "${sourceRoot}" is ${root}, which is no directory. It is relative to the config.`);
}
