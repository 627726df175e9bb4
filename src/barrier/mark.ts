// A number that a process hands down to all that it starts, whatever session and environment they take. It is kept in a
// limit that Linux still stores, but no longer enforces.
import { libc } from "./libc.ts";

const RLIMIT_LOCKS = 10;

function limitsOf(pid: number): BigUint64Array<ArrayBuffer> {
  const limits = new BigUint64Array(2);
  libc.prlimit(pid, RLIMIT_LOCKS, null, limits);
  return limits;
}

export function markOf(pid: number): number {
  return Number(limitsOf(pid)[0]);
}

export function setMark(pid: number, mark: number): void {
  libc.prlimit(pid, RLIMIT_LOCKS, limitsOf(pid).with(0, BigInt(mark)), null);
}
