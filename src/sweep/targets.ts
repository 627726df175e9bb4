// Which files and lines a sweep's patterns name.
import { normalize, relative, resolve } from "node:path";
import { list } from "../evidence/verdict/wording.ts";
import { isScript, isTestFile } from "../file_kinds.ts";
import { isInside } from "../paths.ts";
import { Refusal } from "../refusal.ts";
import { PathPatterns } from "../workspace/policy.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

export type LineRange = [first: number, last: number];

/** The line ranges of each file, by its path from the source root. */
export type Targets = Map<string, LineRange[]>;

const NEVER = /\.d\.([^./]+\.)?[cm]?ts$|\.heni\.ts$|(^|\/)heni\.config\.[^/]+$/;
const NOT_SOURCE =
  /(^|\/)(\.[^/]+|dist|coverage|vendor)(\/|$)|^(build|out|docs?|examples?|bench(marks?)?|scripts)\/|\.(config|conf|setup|min|stories)\.[^/]+$/;

/** A pattern is a file, a directory or a glob, with an optional `:FROM-TO`; one that starts with `!` takes files away. */
export function findTargets(
  patterns: readonly string[],
  snapshot: Snapshot,
  directory: string,
): { targets: Targets; notices: string[] } {
  const scripts = [...snapshot.files().filter((path) => isScript(path) && !NEVER.test(path))];
  const targets: Targets = new Map();
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  if (wanted.length === 0) {
    const own = withoutIgnored(scripts.filter((path) => !isTestFile(path) && !NOT_SOURCE.test(path)), snapshot);
    for (const path of own) targets.set(path, [[1, Infinity]]);
  }
  const known = new Set(scripts);
  const matches = (glob: string) => {
    // As a shell would take it, or else from the source root.
    const absolute = resolve(Deno.realPathSync(directory), glob);
    const spellings = [
      isInside(absolute, snapshot.root) ? relative(snapshot.root, absolute) || "." : [],
      normalize(glob),
    ].flat();
    const found = spellings.values().map((each) => {
      if (known.has(each)) return [each];
      const pattern = new PathPatterns([each, `${each}/**`]);
      return scripts.filter((path) => each === "." || pattern.has(path) || path.startsWith(each + "/"));
    }).find((paths) => paths.length > 0);
    return found ?? [];
  };

  for (const pattern of wanted) {
    const [, glob, from, to = from] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(pattern)!;
    const range: LineRange = from ? [Number(from), Number(to)] : [1, Infinity];
    if (range[0] < 1 || range[0] > range[1]) {
      throw new Refusal(`${pattern} names no lines. Write FILE:FROM-TO, counting from 1.`);
    }
    const paths = matches(glob);
    if (paths.length === 0 && !NEVER.test(glob)) {
      throw new Refusal(
        `${glob} matches no JavaScript or TypeScript file in ${snapshot.root}. Check the path, and the config's exclude.`,
      );
    }
    for (const path of paths) targets.getOrInsert(path, []).push(range);
  }
  for (const pattern of patterns.filter((each) => each.startsWith("!"))) {
    matches(pattern.slice(1)).forEach((path) => targets.delete(path));
  }
  // A shell turns `src/**/*.ts` into the tests beside the source as well.
  const tests = [...targets.keys()].filter((path) => isTestFile(path));
  const leftOut = tests.length < targets.size ? tests : [];
  leftOut.forEach((path) => targets.delete(path));
  if (targets.size === 0) {
    throw new Refusal(
      `There is no JavaScript or TypeScript source to sweep in ${snapshot.root}. Name the files; for another language, use "heni try".`,
    );
  }
  return {
    targets: new Map([...targets].sort(([a], [b]) => a < b ? -1 : 1)),
    notices: leftOut.length > 0 ? [`Left out as tests: ${list(leftOut, 3)}. To sweep one, name it alone.`] : [],
  };
}

/** What git ignores was generated. */
function withoutIgnored(paths: string[], snapshot: Snapshot): string[] {
  const own = paths.filter((path) => !snapshot.isIgnored(path));
  return own.length > 0 ? own : paths;
}
