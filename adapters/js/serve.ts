import { Buffer } from "node:buffer";
import { readSync, writeSync } from "node:fs";
import process from "node:process";
import type { HostReply, HostRequest } from "./protocol.ts";

// A host's stdin is empty and its stdout is a log, as for any test command, so Heni talks over two more descriptors.
export const DESCRIPTORS = { requests: 3, replies: 4 };
const NEWLINE = 10;

// Tests stub globals, and faults pollute them.
const { parse, stringify } = JSON;
const [read, write, exit] = [readSync, writeSync, process.exit.bind(process)];

/** Blocks, so that nothing a run left behind can act while Heni restores and edits the workspace. */
function nextRequest(requests: number): HostRequest | undefined {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== NEWLINE) {
    const chunk = Buffer.allocUnsafe(16384);
    const length = read(requests, chunk, 0, chunk.length, null);
    if (length === 0) return undefined;
    chunks.push(chunk.subarray(0, length));
  }
  return parse(Buffer.concat(chunks).toString());
}

/** The main loop of a warm host. Heni kills a host that hangs, and runs cold the attempt of one that dies. */
export async function serve(
  run: (request: HostRequest) => Promise<HostReply>,
  { requests, replies } = DESCRIPTORS,
): Promise<never> {
  for (let request = nextRequest(requests); request; request = nextRequest(requests)) {
    delete process.env.HENI_SELECTOR;
    Object.assign(process.env, request.environment);
    write(replies, stringify(await run(request)) + "\n");
  }
  return exit(0);
}
