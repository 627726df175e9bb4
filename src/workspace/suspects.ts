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
 * The entries whose status changed after `marker` was set, and all that are named `node_modules`. Those, and the paths
 * in `closed`, are not searched. `undefined` if some directory could not be.
 */
export async function findSuspects(base: string, marker: string, closed: string[]): Promise<Suspects | undefined> {
  const pruned = closed.flatMap((path) => ["-o", "-path", `./${path.replace(/[\\*?[]/g, "\\$&")}`]);
  const unsearched = ["(", "-name", "node_modules", ...pruned, ")", "-prune", "-print0"];
  const args = [marker, ".", ...unsearched, "-o", "-cnewer", marker, "-print0"];
  const answer = await runTool("find", args, { cwd: base, environment: { LC_ALL: "C" } }).catch(() => undefined);
  const [first, ...paths] = answer?.stdout.split("\0").slice(0, -1) ?? [];
  // A `find` that cannot tell the marker's own change from its date would miss others too.
  if (answer?.code !== 0 || first !== marker) return undefined;
  const suspects = new Suspects();
  for (const path of paths) suspects.include(path.slice(2));
  return suspects;
}
