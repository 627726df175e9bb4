import { Buffer } from "node:buffer";
import type { Breach } from "../barrier/handover.ts";
import type { Rules } from "../barrier/rules.ts";
import { Capture, LineSplitter } from "./capture.ts";
import type { Ending, Group, GroupLaunch, Stream } from "./group.ts";
import type { Secrets } from "./secrets.ts";
import type { Supervisor } from "./supervisor.ts";

export type CutShort = "timeout" | "memory" | "cancelled";

export interface Limits {
  timeoutMs: number;
  memoryMb: number;
  outputBytes: number;
}

export interface ExecutionContext {
  supervisor: Supervisor;
  secrets: Secrets;
  signal?: AbortSignal;
  /** What its processes may do to files, if not all that the user may. */
  rules?: Rules;
}

export interface ProcessOptions extends Omit<GroupLaunch, "onOutput"> {
  onLine?: (line: string, stream: Stream) => void;
  /** Its exit and its output are not the execution's. */
  query?: boolean;
  /** Takes the group once its leader has exited by itself, in place of ending it. */
  adopt?: (group: Group) => void;
}

export interface ProcessOutcome extends Ending {
  cutShort: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** One attempt's processes, under one deadline, one memory limit and one pair of logs. */
export class Execution {
  readonly output: Record<Stream, Capture>;
  /** Of the first process that failed. */
  ending: Ending = { code: 0, signal: null };
  cutShort: CutShort | undefined;
  peakMb = 0;
  readonly breaches: Breach[] = [];
  readonly #started = performance.now();

  constructor(readonly context: ExecutionContext, readonly limits: Limits, witnesses: Iterable<string> = []) {
    const capture = () => new Capture(limits.outputBytes, context.secrets, witnesses);
    this.output = { stdout: capture(), stderr: capture() };
  }

  get elapsedMs(): number {
    return performance.now() - this.#started;
  }

  async run({ onLine, query, adopt, ...launch }: ProcessOptions): Promise<ProcessOutcome> {
    if (this.context.signal?.aborted) this.cutShort ??= "cancelled";
    if (this.cutShort) return { code: null, signal: null, cutShort: true, stdout: "", stderr: "" };
    // An adapter reads this process's own output, whatever the logs keep and mask.
    const own = { stdout: new Excerpt(), stderr: new Excerpt() };
    const splitter = (stream: Stream) => onLine && new LineSplitter((line) => onLine(line, stream));
    const lines = { stdout: splitter("stdout"), stderr: splitter("stderr") };
    const group = this.context.supervisor.start({
      ...launch,
      rules: this.context.rules,
      onOutput: (chunk, stream) => {
        if (!query) this.output[stream].add(chunk);
        own[stream].add(chunk);
        lines[stream]?.add(chunk);
      },
    });
    const end = () => group.end("SIGTERM", this.context.signal);
    const finished = await this.within(group, group.exited).catch((error) => end().then(() => Promise.reject(error)));
    if (finished && adopt) adopt(group);
    else await end();
    if (finished) group.receipt?.assertStarted();
    lines.stdout?.end();
    lines.stderr?.end();

    const ending = finished ?? { code: null, signal: null };
    if (!query && this.ending.code === 0) this.ending = ending;
    return {
      ...ending,
      cutShort: !finished,
      get stdout() {
        return own.stdout.text();
      },
      get stderr() {
        return own.stderr.text();
      },
    };
  }

  /**
   * Waits for work that `group` does, or gives `undefined` once a limit is passed or the run is cancelled. At the
   * deadline, `reprieve` may give a later one. Throws if its memory cannot be measured.
   */
  async within<T>(group: Group, work: Promise<T>, reprieve?: () => number | undefined): Promise<T | undefined> {
    const { signal } = this.context;
    const stopped = Promise.withResolvers<undefined>();
    const stop = (reason: CutShort) => {
      this.cutShort ??= reason;
      this.ending = { code: null, signal: null };
      stopped.resolve(undefined);
    };
    const cancel = () => stop("cancelled");
    const expire = () => {
      this.limits.timeoutMs = Math.max(this.limits.timeoutMs, reprieve?.() ?? 0);
      // After a long synchronous step, a result that is already waiting must be read before the deadline is believed.
      timer = setTimeout(stop, Math.max(0, this.limits.timeoutMs - this.elapsedMs) + 20, "timeout");
    };
    let timer = setTimeout(expire, this.limits.timeoutMs - this.elapsedMs);
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    group.watchedSince = performance.now();
    group.watcher = {
      measured: (residentMb) => {
        this.peakMb = Math.max(this.peakMb, residentMb);
        if (residentMb > this.limits.memoryMb) stop("memory");
      },
      failed: stopped.reject,
    };
    try {
      return await Promise.race([work, stopped.promise]);
    } finally {
      clearTimeout(timer);
      this.breaches.push(...group.receipt?.takeBreaches() ?? []);
      signal?.removeEventListener("abort", cancel);
      group.watcher = group.watchedSince = undefined;
    }
  }
}

const EXCERPT_BYTES = 4 * 2 ** 20;

/** The first and the last few megabytes of a stream. */
class Excerpt {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  add(chunk: Uint8Array): void {
    this.#chunks.push(Buffer.from(chunk));
    if ((this.#bytes += chunk.length) <= 4 * EXCERPT_BYTES) return;
    const all = Buffer.concat(this.#chunks);
    this.#chunks.splice(0, Infinity, all.subarray(0, EXCERPT_BYTES), all.subarray(-EXCERPT_BYTES));
    this.#bytes = 2 * EXCERPT_BYTES;
  }

  text(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}
