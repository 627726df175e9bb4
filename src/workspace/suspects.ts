// In a large tree, `find` tells which entries may have changed far sooner than the engine can look at them all.
import { dirname } from "node:path";
import { runTool } from "../process/tool.ts";

/** Paths from the base, each with the directories above it. */
export class Suspects extends Set<string> {
  include(path: string): void {
    for (; path !== "." && !this.has(path); path = dirname(path)) this.add(path);
  }
}

/**
 * The entries whose status changed after `marker` was dated, and all that are named `node_modules`. Those, and the paths
 * in `closed`, are not searched. `undefined` if some directory could not be.
 */
export async function findSuspects(base: string, marker: string, closed: string[]): Promise<Suspects | undefined> {
  const pruned = closed.flatMap((path) => ["-o", "-path", `./${path.replace(/[\\*?[]/g, "\\$&")}`]);
  const args = [
    ".",
    "(",
    "-name",
    "node_modules",
    ...pruned,
    ")",
    "-prune",
    "-print0",
    "-o",
    "-cnewer",
    marker,
    "-print0",
  ];
  const answer = await runTool("find", args, { cwd: base, environment: { LC_ALL: "C" } }).catch(() => undefined);
  if (answer?.code !== 0) return undefined;
  const suspects = new Suspects();
  for (const path of answer.stdout.split("\0")) suspects.include(path.slice(2) || ".");
  return suspects;
}
