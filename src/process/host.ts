import type { HostReply, HostRequest } from "../../adapters/js/protocol.ts";
import { LineSplitter } from "./capture.ts";
import type { Execution } from "./execution.ts";
import type { Group } from "./group.ts";
import type { SupervisedLaunch, Supervisor } from "./supervisor.ts";

/** Moves the request pipe to descriptor 3 and the reply pipe to 4, and sends both of the host's streams to the log. */
const REWIRE = 'exec 3<&0 4>&1 0</dev/null 1>&2; exec "$@"';

/** Past this a host is replaced, unless its suite needed nearly as much from the start. */
const ROOM_MB = 360;

/** A process that serves one attempt after another. */
export class Host {
  readonly #group: Group;
  readonly #requests: WritableStreamDefaultWriter<Uint8Array>;
  #current: { execution: Execution; answer: (reply: HostReply | null) => void } | undefined;
  #dead = false;
  #firstMb = 0;

  constructor(supervisor: Supervisor, launch: Omit<SupervisedLaunch, "onOutput">) {
    const replies = new LineSplitter((line) => this.#current?.answer(JSON.parse(line)));
    this.#group = supervisor.start({
      ...launch,
      program: "/bin/sh",
      arguments: ["-c", REWIRE, "heni-host", launch.program, ...launch.arguments],
      piped: true,
      onOutput: (chunk, stream) =>
        stream === "stdout" ? replies.add(chunk) : this.#current?.execution.output.stdout.add(chunk),
    });
    this.#requests = this.#group.child.stdin.getWriter();
    this.#group.exited.then(() => {
      this.#dead = true;
      this.#current?.answer(null);
    });
  }

  get isBloated(): boolean {
    return this.#group.residentMb > Math.max(ROOM_MB, 1.5 * this.#firstMb);
  }

  /** The reply; or `undefined` if the host died, or the execution was cut short. */
  async ask(
    request: HostRequest,
    execution: Execution,
    reprieve: () => number | undefined,
  ): Promise<HostReply | undefined> {
    if (this.#dead) return undefined;
    const { promise, resolve } = Promise.withResolvers<HostReply | null>();
    this.#current = { execution, answer: resolve };
    // A host that cannot be written to has exited, which answers the request.
    this.#requests.write(new TextEncoder().encode(JSON.stringify(request) + "\n")).catch(() => {});
    const reply = await execution.within(this.#group, promise, reprieve);
    this.#firstMb ||= this.#group.residentMb;
    if (reply) execution.ending = { code: reply.exitCode, signal: null };
    return reply ?? undefined;
  }

  async end(stop?: AbortSignal): Promise<void> {
    await this.#group.end("SIGKILL", stop);
    await this.#requests.close().catch(() => {});
  }
}
