// The objects that the workspaces' repositories borrow. Git never changes a borrowed object, but one that it would write
// again has its date refreshed, which no barrier stops. So the checkout's store is never borrowed as it is.
import { basename, join, resolve } from "node:path";
import { exists } from "../file_info.ts";
import { runTool } from "../process/tool.ts";
import { copyAll, type Link, type Linker } from "./files.ts";
import { isLargerThan } from "./tree_size.ts";

const MOST_COPIED = { files: 1000, bytes: 32 * 2 ** 20 };

export interface Lending {
  /** Where the stand-ins go. */
  scratch: string;
  link: Linker;
  signal?: AbortSignal;
}

/** Makes a stand-in for a store and for each that it borrows from in turn, and gives their paths. */
export async function lendObjects(store: string, lending: Lending, seen = new Set<string>()): Promise<string[]> {
  if (!exists(store) || seen.has(store)) return [];
  seen.add(store);
  const standIn = Deno.makeTempDirSync({ dir: lending.scratch, prefix: "objects-" });
  // A `git gc` at this moment moves files from under the copy.
  await fill(standIn, store, lending).catch(() => fill(standIn, store, lending));

  const list = join(store, "info", "alternates");
  const others = (exists(list) ? Deno.readTextFileSync(list) : "").split("\n").filter((line) => /^[^#]/.test(line));
  const stores = [standIn];
  for (const other of others.map((line) => resolve(store, line))) {
    // Another repository's, which the engine may not read, is no part of the checkout.
    stores.push(...exists(other) ? await lendObjects(other, lending, seen) : [other]);
  }
  return stores;
}

async function fill(standIn: string, store: string, { link, signal }: Lending): Promise<void> {
  Deno.removeSync(standIn, { recursive: true });
  Deno.mkdirSync(join(standIn, "pack"), { recursive: true });
  const entries = (folder: string, pattern: RegExp): Link[] =>
    [...exists(join(store, folder)) ? Deno.readDirSync(join(store, folder)) : []].filter(({ name }) =>
      pattern.test(name)
    )
      .map(({ name }) => ({ path: join(standIn, folder, name), target: join(store, folder, name) }));
  const [loose, packs] = [entries("", /^[0-9a-f]{2}$/), entries("pack", /^[^.].*\.(pack|idx)$/)];
  const linksPacks = isLargerThan(join(store, "pack"), MOST_COPIED) && await sparesCruftPacks(signal);
  await copyAll(linksPacks ? loose : [...loose, ...packs], signal);
  if (!linksPacks) return;
  await link(packs);
  for (const { path } of packs.filter(({ path }) => path.endsWith(".pack"))) {
    Deno.writeTextFileSync(join(standIn, "pack", `${basename(path, ".pack")}.mtimes`), "");
  }
}

/** From 2.37 on, git takes a pack with an `.mtimes` file for a cruft pack, whose date it leaves alone. */
async function sparesCruftPacks(signal?: AbortSignal): Promise<boolean> {
  const answer = await runTool("git", ["--version"], { signal }).catch(() => undefined);
  const [, major, minor] = /(\d+)\.(\d+)/.exec(answer?.code === 0 ? answer.stdout : "") ?? [];
  // With no git, nothing writes objects.
  return !answer || Number(major) > 2 || Number(minor) >= 37;
}
