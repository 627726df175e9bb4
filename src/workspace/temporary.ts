// A run's temporary directory. The launcher uses this too, so it imports no package.
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inspect } from "../file_info.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { removeTree } from "./files.ts";

const NAME = /^heni-[0-9a-f]{8}$/;
const LOCK = "heni.lock";

/** A path for a run's temporary directory. It is short, since the paths of sockets below it are limited. */
export async function newTemporaryPath(): Promise<string> {
  let parent;
  try {
    parent = Deno.realPathSync(tmpdir());
  } catch (error) {
    throw new Refusal(
      `The temporary directory ${tmpdir()} cannot be used: ${messageOf(error)}. Set TMPDIR to another.`,
    );
  }
  for (const { name } of Deno.readDirSync(parent)) {
    // Another run may be clearing it as well, or it may be another user's.
    if (NAME.test(name) && isAbandoned(join(parent, name))) await removeTree(join(parent, name)).catch(() => {});
  }
  return join(parent, `heni-${crypto.randomUUID().slice(0, 8)}`);
}

/** A live run holds its lock, and the system drops it however the run ends. */
function isAbandoned(directory: string): boolean {
  try {
    using lock = Deno.openSync(join(directory, LOCK));
    return lock.tryLockSync(true);
  } catch {
    return false;
  }
}

/** The message of an error from work in a run's temporary directory, with the cure if that is full. */
export function temporaryError(error: unknown, path: string): string {
  const isFull = /No space left|quota exceeded/.test(messageOf(error));
  return messageOf(error) + (isFull ? `. Make room in ${dirname(path)}, or set TMPDIR to a larger disk.` : "");
}

export interface TemporaryDirectory {
  remove(): Promise<void>;
  /** Leaves it for the watchdog, or else the next run, to remove. */
  abandon(): void;
}

/** Makes the directory, private to the user. */
export function claimTemporaryDirectory(path: string): TemporaryDirectory {
  Deno.mkdirSync(path, { mode: 0o700 });
  const lock = Deno.openSync(join(path, "lock"), { write: true, createNew: true });
  lock.lockSync(true);
  Deno.renameSync(join(path, "lock"), join(path, LOCK));
  return {
    async remove() {
      using _ = lock;
      await removeTemporaryDirectory(path);
    },
    abandon: () => lock.close(),
  };
}

/** The lock goes last, so that the next run clears what an interrupted removal leaves. */
export async function removeTemporaryDirectory(path: string): Promise<void> {
  for (const { name } of [...inspect(path) ? Deno.readDirSync(path) : []]) {
    if (name !== LOCK) await removeTree(join(path, name));
  }
  await removeTree(path);
}
