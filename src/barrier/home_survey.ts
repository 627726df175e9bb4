// Works out what a generated fault's home holds, and what it may write outside. The watchdog runs this, since the
// engine may not look into the user's home.
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { exists, inspect, inspectTarget } from "../file_info.ts";
import { ancestors, isInside, overlap } from "../paths.ts";
import { findProgram, searchPath } from "../process/find_program.ts";
import { messageOf } from "../refusal.ts";
import { isLargerThan } from "../workspace/tree_size.ts";
import { type Cache, toolchainCaches, userDirectories } from "./caches.ts";

/** What stands in for one of the user's files: a link to it, a copy, or a directory of its own with more of these. */
export type StandIn = { link: string } | { copy: string } | { children: Record<string, StandIn> };

export interface HomeQuestion {
  environment: Record<string, string>;
  /** The config's `writable`, and the source root that it starts from. */
  writable: string[];
  root: string;
  /** Real paths that nothing may make writable. */
  checkout: string[];
  /** A writable directory of the run, for the caches that the user does not have yet. */
  spare: string;
  /** Paths in the user's directories that tests have tried to write. */
  wanted: string[];
}

export interface HomeSurvey {
  /** `HOME`, and each XDG directory outside it, by its variable's name. */
  directories: Record<string, { path: string; standIn: StandIn }>;
  /** Real paths. */
  writable: string[];
  /** Variables that keep a cache under its own path. */
  variables: Record<string, string>;
}

const MOST_COPIED = { files: 2000, bytes: 32 * 2 ** 20 };

export function surveyHome(question: HomeQuestion): HomeSurvey {
  const { spare, checkout, wanted } = question;
  const home = resolve(question.environment.HOME || join(spare, "no-home"));
  const xdg = userDirectories(home, question.environment);
  const environment = { ...goSettings(home, xdg.XDG_CONFIG_HOME), ...question.environment };
  const tops = Object.entries({ HOME: home, ...xdg }).filter(([name, path]) =>
    name === "HOME" || !isInside(path, home)
  );

  const declared = question.writable.map((path) => declaredPath(path, home, question));
  const realHome = exists(home) ? Deno.realPathSync(home) : home;
  const isSafe = (real: string) => !isInside(realHome, real) && !overlaps(real, checkout);
  /** Where each cache really is, by the path under which its toolchain looks for it. */
  const caches = new Map<string, string>();
  for (const cache of toolchainCaches(home, environment)) {
    for (const [path, real] of cachePlaces(cache, environment, question)) if (isSafe(real)) caches.set(path, real);
  }

  const usual = ["Library/Caches", "Library/Application Support", "Library/Logs", "Library/Preferences"];
  const opened = [...Object.values(xdg), ...usual.map((path) => join(home, path))].filter(exists);
  const standIn = (path: string, isTop = false): StandIn => {
    if (caches.has(path)) return { link: caches.get(path)! };
    const leadsTo = (paths: Iterable<string>) => [...paths].some((each) => isInside(each, path));
    const isOnTheWay = isTop || leadsTo(opened) || leadsTo(caches.keys());
    const real = exists(path) ? Deno.realPathSync(path) : undefined;
    if (real && !isTop && declared.some((each) => isInside(real, each))) return { link: path };
    if (!isOnTheWay && !(real && leadsTo(wanted))) return { link: path };
    const isDirectory = inspectTarget(path)?.isDirectory;
    if (real && (!isDirectory || (!isOnTheWay && !isLargerThan(real, MOST_COPIED)))) return { copy: real };
    const toCaches = caches.keys().filter((each) => isInside(each, path)).map((each) => relative(path, each));
    const names = new Set([...namesIn(path), ...toCaches.map((each) => each.split("/")[0])]);
    return { children: Object.fromEntries([...names].map((name) => [name, standIn(join(path, name))])) };
  };

  // Go's build cache goes by the paths of modules, which would be new in each workspace.
  const modules = environment.GOMODCACHE || join(environment.GOPATH?.split(":")[0] || join(home, "go"), "pkg/mod");
  return {
    directories: Object.fromEntries(tops.map(([name, path]) => [name, { path, standIn: standIn(path, true) }])),
    writable: [...declared, ...caches.values()],
    variables: exists(modules) && !overlaps(modules, checkout) ? { GOMODCACHE: modules } : {},
  };
}

function overlaps(path: string, others: string[]): boolean {
  return others.some((other) => overlap(path, other));
}

/** Where a path leads, also if its end does not exist yet. */
export function realPathOf(path: string): string {
  const existing = ancestors(path).find(exists)!;
  return join(Deno.realPathSync(existing), relative(existing, path));
}

/** A rule needs something to hold on to, so a missing path is made. */
function declaredPath(given: string, home: string, { root, checkout }: HomeQuestion): string {
  const real = realPathOf(resolve(root, given.replace(/^~(?=\/|$)/, () => home)));
  const own = checkout.find((each) => overlap(real, each));
  const name = `writable has ${JSON.stringify(given)}, which`;
  if (own && isInside(real, own)) {
    throw new Error(`${name} is part of the project. Tests may write all of their copy of it, so remove that entry.`);
  }
  if (own) throw new Error(`${name} holds ${own}, so a fault could delete that. Name a folder beside it.`);
  try {
    if (!inspect(real)) Deno.mkdirSync(real, { recursive: true });
    return real;
  } catch (error) {
    throw new Error(`${name} does not exist and cannot be made: ${messageOf(error)}`);
  }
}

/** Each writable part of a cache: where its toolchain looks for it, and its real path. */
function cachePlaces(
  { programs, usual, variables = [], folders = ["."], files = [] }: Cache,
  environment: Record<string, string>,
  { spare, checkout }: HomeQuestion,
): [path: string, real: string][] {
  const named = variables.map((name) => environment[name]?.split(":")[0]).find(Boolean);
  const directory = resolve("/", named ?? usual);
  // A cache in the project is copied with it.
  if (named && !isAbsolute(named)) return [];
  const real = realPathOf(directory);
  if (checkout.some((each) => isInside(real, each))) return [];
  const isInUse = exists(directory) || programs.some((program) => findProgram(program, searchPath(environment), "/"));
  if (!named && !isInUse) return [];
  return [...folders, ...files].map((part) => join(directory, part)).flatMap((path) => {
    // The user's home gets nothing that it does not have, but a toolchain that was told where to write must be able to.
    const place = named || exists(path) ? path : join(spare, path);
    try {
      if (!files.includes(basename(path))) Deno.mkdirSync(place, { recursive: true });
      else if (!exists(place)) {
        Deno.mkdirSync(dirname(place), { recursive: true });
        Deno.writeTextFileSync(place, "");
      }
      return [[path, Deno.realPathSync(place)]];
    } catch {
      // The toolchain could not write there either.
      return [];
    }
  });
}

/** What `go env -w` has stored. */
function goSettings(home: string, configuration: string): Record<string, string> {
  const path = join(Deno.build.os === "darwin" ? join(home, "Library/Application Support") : configuration, "go/env");
  const text = exists(path) ? Deno.readTextFileSync(path) : "";
  return Object.fromEntries([...text.matchAll(/^(GO\w+)=(.+)$/gm)].map(([, name, value]) => [name, value]));
}

function namesIn(directory: string): string[] {
  try {
    return [...Deno.readDirSync(directory)].map(({ name }) => name);
  } catch {
    // It is missing, or closed to the user's tests as well.
    return [];
  }
}
