// A test that waits for what can never happen would cost its framework's whole time limit, and a second try.
import process from "node:process";
import { emit } from "../events.ts";
import type { RunRequest } from "../protocol.ts";
import { internal } from "./internals.ts";

interface Timer {
  _idleStart: number;
  _idleTimeout: number;
  /** In a list of timers, the one that is due first; or the list itself, if it is empty. */
  _idlePrev: Timer;
  _onTimeout(): void;
  close(): void;
}

interface Handle {
  type: string;
  address: string;
  is_active: boolean;
}

const POLL_MS = 15;
/** Work on V8's own threads, such as compiling WebAssembly, shows only as processor time. */
const QUIET_POLLS = 3;
const QUIET_MICROSECONDS = 1500;
/** Asking about the handles takes several milliseconds. */
const POLLS_AFTER_A_MISS = 20;
/** What brings input even if it does not keep the process alive. */
const INPUT = /^(tcp|udp|pipe|tty|poll|process|fs_event|fs_poll|async)$/;

// Tests fake these.
const { setInterval, clearInterval } = globalThis;
const { report, channel } = process;
const cpuUsage = process.cpuUsage.bind(process);

/** Fires a framework's time limit at once when nothing else in this process can happen before it. */
export class StallWatch {
  readonly #limit: RegExp;
  readonly #expectsAnswer: () => boolean;
  /** The handles that were there before any test. */
  #own: Set<string> | undefined;
  /** Whether the last run was found stalled. */
  fired = false;

  /** `limit` matches the text of the function that the framework's timer calls. */
  constructor(limit: RegExp, expectsAnswer = () => false) {
    this.#limit = limit;
    this.#expectsAnswer = expectsAnswer;
  }

  /** Only a run that stops at its first failure is watched: its one timeout is then known to be no accident. */
  async during<T>(request: RunRequest, run: () => Promise<T>): Promise<T> {
    this.fired = false;
    if (!request.bail) return await run();
    const own = this.#own ??= new Set(handles().filter(({ type }) => INPUT.test(type)).map(({ address }) => address));
    let [usage, quiet] = [0, 0];
    const poll = setInterval(() => {
      const { user, system } = cpuUsage();
      quiet = user + system - usage < QUIET_MICROSECONDS ? quiet + 1 : Math.min(quiet + 1, 0);
      usage = user + system;
      const timer = quiet >= QUIET_POLLS && !this.#expectsAnswer() && nextTimer();
      if (!timer || !this.#limit.test(String(timer._onTimeout))) return;
      const isBusy = handles().some(({ type, address, is_active }) =>
        is_active && (type === "loop" || INPUT.test(type) && !own.has(address))
      );
      quiet = isBusy ? -POLLS_AFTER_A_MISS : 0;
      if (isBusy) return;
      this.fired = true;
      emit(request, { type: "stalled" });
      const fire = timer._onTimeout;
      timer.close();
      fire();
    }, POLL_MS) as unknown as { unref(): void };
    poll.unref();
    try {
      return await run();
    } finally {
      clearInterval(poll as unknown as number);
    }
  }
}

/** Of all timers, Node's own and those that do not keep the process alive included. */
function nextTimer(): Timer | undefined {
  const lists = Object.values(internal<{ timerListMap: Record<string, Timer> }>("timers").timerListMap);
  const dueAt = ({ _idleStart, _idleTimeout }: Timer) => _idleStart + _idleTimeout;
  return lists.filter((list) => list._idlePrev !== list).map((list) => list._idlePrev)
    .sort((a, b) => dueAt(a) - dueAt(b))[0];
}

/** In a timer's callback, the `loop` among them is active if anything but timers keeps the process alive. */
function handles(): Handle[] {
  // Looking up the names of sockets' addresses can take seconds.
  Object.assign(report, { excludeNetwork: true });
  channel?.unref();
  const { libuv } = report.getReport() as unknown as { libuv: Handle[] };
  channel?.ref();
  return libuv;
}
