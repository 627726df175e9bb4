// Observes a test file of a new `deno test`, whose isolates share nothing but files.
import type { RunRequest } from "../js/protocol.ts";
import { observe } from "./observe.ts";

export interface Observation {
  request: RunRequest;
  /** Grows once a test has failed under `bail`. */
  bailFile: string;
  writable?: string;
}

// Tests stub globals, and faults pollute them.
const { stringify } = JSON;
const encode = TextEncoder.prototype.encode.bind(new TextEncoder());

export function preload({ request, bailFile, writable }: Observation): void {
  // An open file stays writable when a test gives up its permissions.
  const [events, bail] = [request.eventsFile, bailFile].map((path) =>
    Deno.openSync(path, { append: true, create: true })
  );
  const write = events.writeSync.bind(events);
  observe(request, {
    write(note) {
      for (let bytes = encode(stringify(note) + "\n"); bytes.length > 0;) bytes = bytes.subarray(write(bytes));
    },
    bailed: bail.seekSync(0, Deno.SeekMode.End) > 0,
    bail() {
      this.bailed = true;
      bail.writeSync(new Uint8Array(1));
    },
  }, writable);
}
