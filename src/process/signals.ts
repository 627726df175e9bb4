/** The signals that Linux and macOS share, each with its number on the one and on the other. */
const NUMBERS = {
  SIGHUP: [1, 1],
  SIGINT: [2, 2],
  SIGQUIT: [3, 3],
  SIGILL: [4, 4],
  SIGTRAP: [5, 5],
  SIGABRT: [6, 6],
  SIGBUS: [7, 10],
  SIGFPE: [8, 8],
  SIGKILL: [9, 9],
  SIGUSR1: [10, 30],
  SIGSEGV: [11, 11],
  SIGUSR2: [12, 31],
  SIGPIPE: [13, 13],
  SIGALRM: [14, 14],
  SIGTERM: [15, 15],
  SIGXCPU: [24, 24],
  SIGXFSZ: [25, 25],
  SIGVTALRM: [26, 26],
  SIGPROF: [27, 27],
  SIGSYS: [31, 12],
} as const;

type SignalName = keyof typeof NUMBERS;

export const SIGNAL_NAMES = Object.keys(NUMBERS) as [SignalName, ...SignalName[]];

/** A signal's portable name, or `signal N` for a number that has none. */
export function signalName(signal: number | string): string {
  if (typeof signal === "string") return signal;
  const column = Deno.build.os === "darwin" ? 1 : 0;
  return SIGNAL_NAMES.find((name) => NUMBERS[name][column] === signal) ?? `signal ${signal}`;
}

/** Whether anything was there to receive it. A negative `pid` is a group. */
export function sendSignal(pid: number, signal: Deno.Signal | 0): boolean {
  try {
    Deno.kill(pid, signal);
    return true;
  } catch {
    return false;
  }
}
