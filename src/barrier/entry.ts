// A process that puts one thread behind the barrier and starts a command from it, so that nothing else is confined. It
// stays as the command's parent, since only an ancestor may look at its calls, and then ends as the command did.
import { messageOf } from "../refusal.ts";
import { breachBy } from "./breaches.ts";
import { CALLS } from "./calls.ts";
import { type Handover, PASSED_ON, STARTED } from "./handover.ts";
import { landlockVersion, restrict } from "./landlock.ts";
import { libc } from "./libc.ts";
import { setMark } from "./mark.ts";
import { answerCall, interceptCalls, refuseTruncate } from "./seccomp.ts";

const [SET_DUMPABLE, SET_CHILD_SUBREAPER, PIDFD_OPEN] = [4, 36, 434n];
const [POLLIN, WNOHANG] = [1, 1];
/** HUP, INT, QUIT, ABRT, USR1, USR2, ALRM and TERM. Sent to the whole group, they are the command's to answer. */
const GROUP_SIGNALS = [1, 2, 3, 6, 10, 12, 14, 15];
/** Programs try the kernel's settings, and Python its bytecode, and go on the same if they are refused. */
const DONE_WITHOUT = /^\/(proc|sys)\/|\/__pycache__(\/|$)/;
/** How long an orphan may wait to be reaped. */
const POLL_MS = 25;

const [handover, program, ...args] = Deno.args;
const { rules, cwd, mark, receipt }: Handover = JSON.parse(handover);
const note = Deno.openSync(receipt, { write: true, create: true });
const tell = (text: string) => note.writeSync(new TextEncoder().encode(text));

function start(): { pid: number; listener: number } {
  const variables = Object.entries(Deno.env.toObject()).filter(([name]) => name.startsWith(PASSED_ON));
  const env = Object.fromEntries(variables.map(([name, value]) => [name.slice(PASSED_ON.length), value]));
  const version = landlockVersion();
  restrict(rules, version);
  const listener = rules.watchesCalls ? interceptCalls() : -1;
  if (listener < 0 && version < 3) refuseTruncate();
  setMark(Deno.pid, mark);
  libc.prctl(SET_CHILD_SUBREAPER, 1n, 0n, 0n, 0n);
  // The command would inherit an ignored signal, but not a handler.
  for (const signal of GROUP_SIGNALS) libc.signal(signal, libc.doNothing);
  const { pid } = new Deno.Command(program, { args, cwd, env, clearEnv: true }).spawn();
  return { pid, listener };
}

/** Landlock refuses all but a change to a file's attributes by itself, and tells nobody. */
function mayGoOn(pid: number, number: number, words: bigint[]): boolean {
  const call = CALLS.get(number)!;
  try {
    const breach = breachBy(pid, call, words, rules.write);
    if (breach && !DONE_WITHOUT.test(breach.real)) tell(JSON.stringify(breach) + "\n");
    return !breach || call.effect !== "alter";
  } catch {
    return call.effect !== "alter";
  }
}

/** Gives the command's status, as `waitpid` has it. */
function serve(pid: number, listener: number): number {
  const exit = Number(libc.syscall(PIDFD_OPEN, BigInt(pid), 0n, 0n, 0n));
  for (const status = new Int32Array(1);;) {
    const waiting = Int32Array.of(listener, POLLIN, exit, POLLIN);
    libc.poll(waiting, 2n, POLL_MS);
    if (waiting[1] >> 16 & POLLIN) answerCall(listener, mayGoOn);
    for (let ended; (ended = libc.waitpid(-1, status, WNOHANG)) > 0;) if (ended === pid) return status[0];
  }
}

try {
  const { pid, listener } = start();
  tell(STARTED);
  const status = serve(pid, listener);
  const signal = status & 0x7f;
  if (signal) {
    libc.prctl(SET_DUMPABLE, 0n, 0n, 0n, 0n);
    libc.signal(signal, null);
    libc.raise(signal);
  }
  libc._exit(status >> 8);
} catch (error) {
  tell(messageOf(error));
  libc._exit(1);
}
