// Small file operations that workspaces share.
import { basename, dirname } from "node:path";
import { inspect } from "../file_info.ts";
import { runScript, shellWord } from "../process/tool.ts";

export interface Link {
  path: string;
  target: string;
}

/** Removes whatever is at `path`, also where a command took away the right to. */
export async function removeTree(path: string, { isSmall = false } = {}): Promise<void> {
  if (!inspect(path)) return;
  try {
    // Handing the work to another thread takes longer than removing a few files.
    await (isSmall ? Deno.removeSync : Deno.remove)(path, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    unlock(path);
    await Deno.remove(path, { recursive: true });
  }
}

/** Only directories: a file may be a hard link to one of the user's. */
function unlock(path: string): void {
  if (!inspect(path)?.isDirectory) return;
  Deno.chmodSync(path, 0o700);
  for (const { name, isDirectory } of Deno.readDirSync(path)) if (isDirectory) unlock(`${path}/${name}`);
}

/** Leaves an empty private directory at `path`. */
export async function emptyDirectory(path: string): Promise<void> {
  const info = inspect(path);
  if (info?.isDirectory && (info.mode! & 0o777) === 0o700 && [...Deno.readDirSync(path)].length === 0) return;
  await removeTree(path);
  Deno.mkdirSync(path, { mode: 0o700 });
}

const MOST_OPERANDS = 400;

/** Copies each `target` to its `path`, with modes and dates: many in one `cp`, where the names allow it. */
export async function copyAll(pairs: Link[], signal?: AbortSignal): Promise<void> {
  const copy = (sources: Link[], to: string) =>
    `cp -pPR -- ${sources.map(({ target }) => shellWord(target)).join(" ")} ${shellWord(to)}`;
  const keepsName = ({ path, target }: Link) => basename(path) === basename(target);
  const batches = [...Map.groupBy(pairs.filter(keepsName), ({ path }) => dirname(path))].flatMap(([directory, group]) =>
    Array.from(
      { length: Math.ceil(group.length / MOST_OPERANDS) },
      (_, index) => copy(group.slice(index * MOST_OPERANDS, (index + 1) * MOST_OPERANDS), directory),
    )
  );
  const renamed = pairs.filter((pair) => !keepsName(pair)).map((pair) => copy([pair], pair.path));
  await runScript([...batches, ...renamed], { signal });
}

/** `Deno.symlink` needs the right to read and write everywhere, so the engine has its watchdog do this. */
export function linkAll(links: Link[]): void {
  for (const { path, target } of links) Deno.symlinkSync(target, path);
}

export type Linker = (links: Link[]) => void | Promise<void>;
