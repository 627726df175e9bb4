import { setTimeout as sleep } from "node:timers/promises";
import type { Receipt } from "../barrier/receipt.ts";
import { unlessStopped } from "../breathe.ts";
import { sendSignal, signalName } from "./signals.ts";

const TERM_GRACE_MS = 400;
const DRAIN_MS = 1000;
const STOPPED_DRAIN_MS = 50;

export type Stream = "stdout" | "stderr";

export interface GroupLaunch {
  program: string;
  arguments: string[];
  cwd: string;
  /** The whole environment. */
  environment: Record<string, string>;
  /** Only a warm host is written to. */
  piped?: boolean;
  onOutput(chunk: Uint8Array, stream: Stream): void;
}

export interface Ending {
  code: number | null;
  signal: string | null;
}

/** A process and all that it starts. */
export class Group {
  readonly child: Deno.ChildProcess;
  /** How the leader ended. The rest of the group may live on until `end`. */
  readonly exited: Promise<Ending>;
  residentMb = 0;
  /** When the attempt that it is working on began. */
  watchedSince: number | undefined;
  /** Is told of each measurement of its memory. */
  watcher: { measured(residentMb: number): void; failed(error: Error): void } | undefined;
  /** Present if it runs behind the barrier. */
  readonly receipt: Receipt | undefined;
  readonly #readers: ReadableStreamDefaultReader<Uint8Array>[];
  readonly #drained: Promise<unknown>;
  #ended: Promise<void> | undefined;
  #hasExited = false;

  /** `setsid` is the program that makes the group in place of Deno. */
  constructor(
    launch: GroupLaunch,
    { setsid, receipt }: { setsid?: string; receipt?: Receipt },
    readonly onEnded: () => void,
  ) {
    this.receipt = receipt;
    this.child = new Deno.Command(setsid ?? launch.program, {
      args: setsid ? [launch.program, ...launch.arguments] : launch.arguments,
      cwd: launch.cwd,
      env: launch.environment,
      clearEnv: true,
      detached: !setsid,
      stdin: launch.piped ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    this.exited = this.child.status.then(
      ({ code, signal }) => signal ? { code: null, signal: signalName(code - 128) } : { code, signal: null },
      // Deno throws for a signal that it has no name for, and gives its number.
      (error) => ({ code: null, signal: signalName(Number(/\d+/.exec(error.message))) }),
    );
    this.exited.then(() => this.#hasExited = true);
    this.#readers = [this.child.stdout.getReader(), this.child.stderr.getReader()];
    this.#drained = Promise.all((["stdout", "stderr"] as const).map(async (stream, index) => {
      for (let next; !(next = await this.#readers[index].read()).done;) launch.onOutput(next.value, stream);
    }));
    // `end` reports a failure to capture.
    this.#drained.catch(() => {});
  }

  /** Ends whatever is left of the group, with TERM and then KILL, and reads the last of its output. */
  end(firstSignal: "SIGTERM" | "SIGKILL" = "SIGTERM", stop?: AbortSignal): Promise<void> {
    return this.#ended ??= this.#end(firstSignal, stop);
  }

  async #end(firstSignal: Deno.Signal, stop?: AbortSignal): Promise<void> {
    // `setsid` may not have made the group yet.
    while (!this.#hasExited && !this.#signal(0)) await sleep(1);
    if (this.#signal(firstSignal) && firstSignal !== "SIGKILL") {
      const deadline = performance.now() + TERM_GRACE_MS;
      while (this.#signal(0) && performance.now() < deadline) await sleep(5);
      this.#signal("SIGKILL");
    }
    await this.exited;
    this.onEnded();
    // A process that left the group may hold the pipes for ever.
    const letGo = () => this.#readers.forEach((reader) => reader.cancel());
    const timer = setTimeout(letGo, DRAIN_MS);
    if (!await unlessStopped(this.#drained, stop, STOPPED_DRAIN_MS).finally(() => clearTimeout(timer))) letGo();
  }

  #signal(signal: Deno.Signal | 0): boolean {
    return sendSignal(-this.child.pid, signal);
  }
}
