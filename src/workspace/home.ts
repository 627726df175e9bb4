// The home of a generated fault's commands: the user's own to read, and private to write.
import { join, relative } from "node:path";
import type { HomeSurvey, StandIn } from "../barrier/home_survey.ts";
import { isInside } from "../paths.ts";
import { childPath, type DirectoryEntry, type Entry, newDirectory } from "./entry.ts";

export class Home {
  /** With a directory for each of the survey's, named after its variable. */
  readonly tree: DirectoryEntry;

  constructor(readonly survey: HomeSurvey) {
    const tops = Object.entries(survey.directories).map(([name, { standIn }]) => [name.toLowerCase(), standIn]);
    this.tree = entryOf({ children: Object.fromEntries(tops) }, "") as DirectoryEntry;
  }

  /** The pairs of the user's directories and their stand-ins, in a copy of the tree at `base`. */
  #pairs(base: string): { name: string; real: string; own: string }[] {
    return Object.entries(this.survey.directories)
      .map(([name, { path }]) => ({ name, real: path, own: join(base, name.toLowerCase()) }));
  }

  /** What a command's `environment` needs in order to use the copy at `base`. */
  variables(base: string, environment: Record<string, string>): Record<string, string> {
    const [home, ...others] = this.#pairs(base);
    const below = Object.entries(environment)
      .filter(([name, path]) => /^XDG_\w+_HOME$/.test(name) && isInside(path, home.real))
      .map(([name, path]) => [name, join(home.own, relative(home.real, path))]);
    const tops = [home, ...others].map(({ name, own }) => [name, own]);
    return { ...this.survey.variables, ...Object.fromEntries([...below, ...tops]) };
  }

  /** Whether the path is in one of the user's own directories. */
  holds(path: string): boolean {
    return this.#pairs("").some(({ real }) => isInside(path, real));
  }

  /** The user's own path for one in the copy at `base`. */
  originalOf(path: string, base: string): string | undefined {
    const pair = this.#pairs(base).find(({ own }) => isInside(path, own));
    return pair && join(pair.real, relative(pair.own, path));
  }
}

function entryOf(standIn: StandIn, path: string): Entry {
  if ("link" in standIn) return { kind: "link", path, target: standIn.link };
  if ("copy" in standIn) return { kind: "package", path, source: standIn.copy };
  const directory = newDirectory(path, 0o700);
  for (const [name, child] of Object.entries(standIn.children)) {
    directory.children.set(name, entryOf(child, childPath(path, name)));
  }
  return directory;
}
