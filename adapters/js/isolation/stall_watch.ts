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
  unref(): void;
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
const POLLS_BETWEEN_LOOKS = 20;
const ASLEEP_MS = 400;
const ASLEEP_SHARE = 0.5;
/** What brings input even if it does not keep the process alive. */
const INPUT = /^(tcp|udp|pipe|tty|poll|process|fs_event|fs_poll|async)$/;

// Tests fake these.
const { setInterval, clearInterval } = globalThis;
const { report, channel } = process;
const cpuUsage = process.cpuUsage.bind(process);

/** Watches a test that is waiting, so that its timeout comes no later than it must, and is believed at once. */
export class StallWatch {
  readonly #limit: RegExp;
  readonly #expectsAnswer: () => boolean;
  /** The handles that were there before any test. */
  #own: Set<string> | undefined;
  /** Whether a test of the last run waited for nothing at all, or slept through most of its time limit. */
  found: "nothing" | "sleep" | undefined;

  /** `limit` matches the text of the function that the framework's timer calls. */
  constructor(limit: RegExp, expectsAnswer = () => false) {
    this.#limit = limit;
    this.#expectsAnswer = expectsAnswer;
  }

  /** Only a run that stops at its first failure is watched: its one timeout is then the one that was seen to. */
  async during<T>(request: RunRequest, run: () => Promise<T>): Promise<T> {
    this.found = undefined;
    if (!request.bail) return await run();
    this.#own ??= new Set(handles().map(({ address }) => address));
    const poll = setInterval(this.#poller(request), POLL_MS);
    (poll as unknown as Timer).unref();
    try {
      return await run();
    } finally {
      clearInterval(poll);
    }
  }

  #poller(request: RunRequest): () => void {
    let watched: Timer | undefined;
    let [usage, streak, quietMs, pause, isAnnounced] = [0, 0, 0, 0, false];
    return () => {
      const { user, system } = cpuUsage();
      const isQuiet = user + system - usage < QUIET_MICROSECONDS && !this.#expectsAnswer();
      usage = user + system;
      const timers = firstTimers();
      const limit = timers.find((timer) => this.#limit.test(String(timer._onTimeout)));
      if (limit !== watched) [watched, quietMs] = [limit, 0];
      streak = isQuiet ? streak + 1 : 0;
      // A starved process has fewer polls, so they are counted in place of reading the clock.
      if (isQuiet) quietMs += POLL_MS;
      if (!limit || --pause > 0) return;
      if (quietMs > ASLEEP_MS && !isAnnounced) emit(request, { type: "asleep" });
      isAnnounced ||= quietMs > ASLEEP_MS;

      const isNext = limit === timers[0] && streak >= QUIET_POLLS;
      if (!isNext && (this.found || quietMs < limit._idleTimeout * ASLEEP_SHARE)) return;
      pause = POLLS_BETWEEN_LOOKS;
      if (this.#hasOtherWork()) return;
      emit(request, { type: "stalled" });
      this.found = isNext ? "nothing" : "sleep";
      if (!isNext) return;
      const fire = limit._onTimeout;
      limit.close();
      fire();
    };
  }

  #hasOtherWork(): boolean {
    return handles().some(({ type, address, is_active }) =>
      is_active && (type === "loop" || INPUT.test(type) && !this.#own!.has(address))
    );
  }
}

/** The first timer of each duration, soonest first; Node's own and those that keep no process alive included. */
function firstTimers(): Timer[] {
  const lists = Object.values(internal<{ timerListMap: Record<string, Timer> }>("timers").timerListMap);
  const dueAt = ({ _idleStart, _idleTimeout }: Timer) => _idleStart + _idleTimeout;
  return lists.filter((list) => list._idlePrev !== list).map((list) => list._idlePrev)
    .sort((a, b) => dueAt(a) - dueAt(b));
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
