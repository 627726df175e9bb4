// Writes a workspace's first copy of the snapshot's files; in threads, if there are many. Each thread runs this module.
import { breathe, unlessStopped } from "../breathe.ts";
import type { FileEntry } from "./entry.ts";
import { Pack } from "./pack.ts";
import { type Identity, identityOf, writeFile } from "./write_file.ts";

const THREAD_NAME = "heni-unpack";
/** A run can be stopped between portions. */
const PORTION = 1000;
/** Starting a thread takes about as long as a portion. */
const PORTIONS_A_THREAD = 3;
const MOST_THREADS = 4;
/** Writing more than this could keep the engine from hearing a signal. */
const MOST_BYTES_UNTHREADED = 2 ** 28;

interface Portion {
  packPath: string;
  base: string;
  files: FileEntry[];
}

function writePortion({ packPath, base, files }: Portion): Identity[] {
  using pack = new Pack(packPath, "read");
  return files.map((file) =>
    identityOf(writeFile(`${base}/${file.path}`, pack.chunks(file), file.mode, file.modifiedMs))
  );
}

/** The files' directories must exist. Unless the run was stopped, nothing is still being written when this ends. */
export async function unpack(
  { files, ...place }: Portion,
  onWritten: (file: FileEntry, identity: Identity) => void,
  signal?: AbortSignal,
): Promise<void> {
  const count = Math.min(navigator.hardwareConcurrency, MOST_THREADS, files.length / PORTION / PORTIONS_A_THREAD);
  const isHeavy = files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES_UNTHREADED;
  const threads = Array.from(
    { length: Math.max(count, isHeavy ? 1 : 0) },
    () => new Worker(import.meta.url, { type: "module", name: THREAD_NAME }),
  );
  let next = 0;
  const lane = async (write: (portion: Portion) => Identity[] | Promise<Identity[]>) => {
    while (next < files.length) {
      await breathe(signal);
      const portion = files.slice(next, next += PORTION);
      (await write({ ...place, files: portion })).forEach((identity, index) => onWritten(portion[index], identity));
    }
  };
  const writers = threads.length > 0
    ? threads.map((thread) => (portion: Portion) => ask(thread, portion))
    : [writePortion];
  const outcomes = Promise.allSettled(writers.map(lane));
  await unlessStopped(outcomes, signal);
  for (const thread of threads) thread.terminate();
  signal?.throwIfAborted();
  for (const outcome of await outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

function ask(thread: Worker, portion: Portion): Promise<Identity[]> {
  return new Promise((resolve, reject) => {
    thread.onmessage = ({ data }) => resolve(data);
    thread.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message.replace(/^Uncaught (\(in promise\) )?/, "")));
    };
    thread.postMessage(portion);
  });
}

const scope = globalThis as unknown as Pick<Worker, "onmessage" | "postMessage"> & { name?: string };
if (scope.name === THREAD_NAME) scope.onmessage = ({ data }) => scope.postMessage(writePortion(data));
