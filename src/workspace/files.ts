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
    // Only directories: a file may be a hard link to one of the checkout's.
    const word = shellWord(path);
    await runScript([`find ${word} -type d ! -perm -700 -exec chmod u+rwx {} \\;`, `rm -rf ${word}`]);
  }
}

/** Leaves an empty private directory at `path`. */
export async function emptyDirectory(path: string): Promise<void> {
  const info = inspect(path);
  if (info?.isDirectory && (info.mode! & 0o777) === 0o700 && [...Deno.readDirSync(path)].length === 0) return;
  await removeTree(path);
  Deno.mkdirSync(path, { mode: 0o700 });
}

/** Shell lines that run `program SOURCE... DIRECTORY` for many sources at once, where the names allow it. */
export function batched(program: string, pairs: Link[]): string[] {
  const keepsName = ({ path, target }: Link) => basename(path) === basename(target);
  const renamed = pairs.filter((pair) => !keepsName(pair))
    .map(({ path, target }) => `${program} -- ${shellWord(target)} ${shellWord(path)}`);
  const lines = [...Map.groupBy(pairs.filter(keepsName), ({ path }) => dirname(path))].flatMap(([directory, group]) =>
    Array.from({ length: Math.ceil(group.length / 400) }, (_, index) => {
      const targets = group.slice(index * 400, (index + 1) * 400).map(({ target }) => shellWord(target));
      return `${program} -- ${targets.join(" ")} ${shellWord(directory)}`;
    })
  );
  return [...lines, ...renamed];
}

/** `Deno.symlink` needs the right to read and write everywhere, which the engine gives up. */
export async function makeLinks(links: Link[]): Promise<void> {
  await runScript(batched("ln -s", links));
}
