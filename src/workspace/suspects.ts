// In a large tree, `find` tells which entries may have changed far sooner than the engine can look at them all.
import { dirname } from "node:path";
import { runTool } from "../process/tool.ts";

/** Paths from the base, each with the directories above it. */
export class Suspects extends Set<string> {
  /** Without those that only lie above another. */
  readonly themselves = new Set<string>();

  include(path: string): void {
    this.themselves.add(path);
    for (; path && path !== "." && !this.has(path); path = dirname(path)) this.add(path);
  }
}

/** Dates `marker` just before any change still to come, by the file system's own clock. */
export function setMarker(marker: string): void {
  Deno.writeTextFileSync(marker, "-", { append: true });
  Deno.utimeSync(marker, 0, new Date(Deno.lstatSync(marker).mtime!.getTime() - 1));
}

/**
 * The paths below `starts` whose status changed after `marker` was set, all from `base`. `undefined` if some directory
 * could not be searched, or this `find` cannot tell, as BusyBox's cannot.
 */
export async function findChanged(
  base: string,
  marker: string,
  starts: string[],
  expressionBefore: string[],
  signal?: AbortSignal,
): Promise<string[] | undefined> {
  const args = [marker, ...starts.map((path) => `./${path}`), ...expressionBefore, "-cnewer", marker, "-print0"];
  const answer = await runTool("find", args, { cwd: base, environment: { LC_ALL: "C" }, signal }).catch(() =>
    undefined
  );
  signal?.throwIfAborted();
  const [first, ...paths] = answer?.stdout.split("\0").slice(0, -1) ?? [];
  // A `find` that cannot tell the marker's own change from its date would miss others too.
  if (answer?.code !== 0 || first !== marker) return undefined;
  return paths.map((path) => path.replace(/^\.\/+/, ""));
}

/**
 * The entries whose status changed after `marker` was set, and all that are named `node_modules`. Those, and the paths
 * in `closed`, are not searched. `undefined` if every entry must be looked at.
 */
export async function findSuspects(
  base: string,
  marker: string,
  closed: string[],
  signal?: AbortSignal,
): Promise<Suspects | undefined> {
  const pruned = closed.flatMap((path) => ["-o", "-path", `./${path.replace(/[\\*?[]/g, "\\$&")}`]);
  const unsearched = ["(", "-name", "node_modules", ...pruned, ")", "-prune", "-print0", "-o"];
  const paths = await findChanged(base, marker, [""], unsearched, signal);
  const suspects = paths && new Suspects();
  for (const path of paths ?? []) suspects!.include(path);
  return suspects;
}
