// Has the calls that change files wait for this process. See seccomp_unotify(2).
import { CALLS, MACHINE, O_CREAT, O_TRUNC, O_WRITE, TRUNCATE } from "./calls.ts";
import { addressOf, checked, libc } from "./libc.ts";

const EACCES = 13;
const [ALLOW, ASK, REFUSE] = [0x7fff0000, 0x7fc00000, 0x50000 | EACCES];
const [SET_FILTER, KEEP_SPEED, NEW_LISTENER, ONLY_KILL_INTERRUPTS] = [1n, 4n, 8n, 32n];
const [RECEIVE, SEND, CONTINUE] = [0xc0502100n, 0xc0182101n, 1];
const [SET_FLAGS, WAKE_ON_SAME_CORE] = [0x40082104n, 1n];
const [LOAD, JUMP_IF_EQUAL, JUMP_IF_ANY, RETURN] = [0x20, 0x15, 0x45, 0x06];
/** The offsets of a call's facts. */
const [NUMBER, ARCHITECTURE, ARGUMENTS] = [0, 4, 16];

function step(code: number, value: number, skipIfSo = 0, skipIfNot = 0): bigint {
  return BigInt(code) | BigInt(skipIfSo) << 16n | BigInt(skipIfNot) << 24n | BigInt(value) << 32n;
}

/** Has the system give `action` for these calls of this thread and its children. Opening a file to read it stays free. */
export function filterCalls(numbers: number[], action: number, flags = 0n): number {
  const tests = numbers.flatMap((number) => {
    const call = CALLS.get(number);
    const at = call?.effect === "open" ? call.operands[0].flags : undefined;
    const outcome = at === undefined ? [step(RETURN, action)] : [
      step(LOAD, ARGUMENTS + 8 * at),
      step(JUMP_IF_ANY, O_WRITE | O_CREAT | O_TRUNC, 0, 1),
      step(RETURN, action),
      step(RETURN, ALLOW),
    ];
    return [step(JUMP_IF_EQUAL, number, 0, outcome.length), ...outcome];
  });
  const steps = BigUint64Array.of(
    step(LOAD, ARCHITECTURE),
    step(JUMP_IF_EQUAL, MACHINE.auditCode, 0, tests.length + 1),
    step(LOAD, NUMBER),
    ...tests,
    step(RETURN, ALLOW),
  );
  const program = addressOf(BigUint64Array.of(BigInt(steps.length), addressOf(steps)));
  return Number(libc.syscall(MACHINE.seccomp, SET_FILTER, KEEP_SPEED | flags, program, 0n));
}

/** The descriptor on which the calls arrive; negative where another program has taken that job already. */
export function interceptCalls(): number {
  const listen = (flags: bigint) => filterCalls([...CALLS.keys()], ASK, NEW_LISTENER | flags);
  // Linux has the first of these settings from 5.19 on, and the second from 6.6.
  let listener = listen(ONLY_KILL_INTERRUPTS);
  if (listener < 0) listener = listen(0n);
  if (listener >= 0) libc.syscall(MACHINE.ioctl, BigInt(listener), SET_FLAGS, WAKE_ON_SAME_CORE, 0n);
  return listener;
}

/** Before Linux 6.2 Landlock lets this call empty any file. With nobody to look at its path, it must fail everywhere. */
export function refuseTruncate(): void {
  checked("seccomp", filterCalls([TRUNCATE], REFUSE));
}

/** Lets the call that is waiting go on, or fails it. */
export function answerCall(listener: number, mayGoOn: (pid: number, number: number, words: bigint[]) => boolean): void {
  const call = new BigUint64Array(10);
  // Its process may have been killed meanwhile.
  if (libc.ioctl(listener, RECEIVE, call) < 0) return;
  const [, , pid, , number] = new Int32Array(call.buffer);
  const answer = BigUint64Array.of(call[0], 0n, 0n);
  new Int32Array(answer.buffer).set(mayGoOn(pid, number, [...call.subarray(4)]) ? [0, CONTINUE] : [-EACCES, 0], 4);
  libc.ioctl(listener, SEND, answer);
}
