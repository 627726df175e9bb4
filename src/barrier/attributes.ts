// Landlock does not cover a file's mode, owner, dates or extended attributes, nor its length before Linux 6.2. So the
// calls that change those wait for this process, which holds them to the same rules. See seccomp_unotify(2).
import { addressOf, checked, libc, O_PATH } from "./libc.ts";
import { permits, type Subtrees } from "./rules.ts";

/** How a call names its file: by a path, a descriptor, or a directory's descriptor and a path with flags at an index. */
type Naming = "path" | "link" | "descriptor" | { flagsAt?: number };

/** Each call's numbers on x86-64 and on ARM, which lacks the older ones. */
const CALLS = {
  truncate: [76, 45, "path"],
  chmod: [90, undefined, "path"],
  fchmod: [91, 52, "descriptor"],
  fchmodat: [268, 53, {}],
  fchmodat2: [452, 452, { flagsAt: 3 }],
  chown: [92, undefined, "path"],
  fchown: [93, 55, "descriptor"],
  lchown: [94, undefined, "link"],
  fchownat: [260, 54, { flagsAt: 4 }],
  utime: [132, undefined, "path"],
  utimes: [235, undefined, "path"],
  futimesat: [261, undefined, {}],
  utimensat: [280, 88, { flagsAt: 3 }],
  setxattr: [188, 5, "path"],
  lsetxattr: [189, 6, "link"],
  fsetxattr: [190, 7, "descriptor"],
  setxattrat: [463, 463, { flagsAt: 2 }],
  removexattr: [197, 14, "path"],
  lremovexattr: [198, 15, "link"],
  fremovexattr: [199, 16, "descriptor"],
  removexattrat: [466, 466, { flagsAt: 2 }],
} satisfies Record<string, [number, number | undefined, Naming]>;

const { column, architecture, SECCOMP, O_NOFOLLOW } = Deno.build.arch === "x86_64"
  ? { column: 0, architecture: 0xc000003e, SECCOMP: 317n, O_NOFOLLOW: 0o400000 } as const
  : { column: 1, architecture: 0xc00000b7, SECCOMP: 277n, O_NOFOLLOW: 0o100000 } as const;
const NAMINGS = new Map(
  Object.values(CALLS).flatMap((call) => call[column] ? [[call[column], call[2] as Naming]] : []),
);

const EACCES = 13;
const [ALLOW, ASK, REFUSE] = [0x7fff0000, 0x7fc00000, 0x50000 | EACCES];
const [SET_FILTER, NEW_LISTENER] = [1n, 8n];
const [RECEIVE, SEND, CONTINUE] = [0xc0502100n, 0xc0182101n, 1];
const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, LONGEST_PATH] = [-100, 0x100n, 4096];

/** Has the system give `action` for these calls of this thread and its children. */
export function filterCalls(numbers: number[], action: number, flags = 0n): bigint {
  const step = (code: number, value: number, ifSo = 0, ifNot = 0) =>
    BigInt(code) | BigInt(ifSo) << 16n | BigInt(ifNot) << 24n | BigInt(value) << 32n;
  const [LOAD, JUMP_IF_EQUAL, RETURN] = [0x20, 0x15, 0x06];
  const steps = BigUint64Array.of(
    step(LOAD, 4),
    step(JUMP_IF_EQUAL, architecture, 0, numbers.length + 1),
    step(LOAD, 0),
    ...numbers.map((number, index) => step(JUMP_IF_EQUAL, number, numbers.length - index)),
    step(RETURN, ALLOW),
    step(RETURN, action),
  );
  const program = addressOf(BigUint64Array.of(BigInt(steps.length), addressOf(steps)));
  return BigInt(libc.syscall(SECCOMP, SET_FILTER, flags, program, 0n));
}

/** The descriptor on which the calls arrive; negative where another program has taken that job already. */
export function interceptAttributeCalls(): number {
  return Number(filterCalls([...NAMINGS.keys()], ASK, NEW_LISTENER));
}

/** With nobody to look at its path, this call must fail everywhere. */
export function refuseTruncate(): void {
  checked("seccomp", filterCalls([CALLS.truncate[column]], REFUSE));
}

/** Lets the call that is waiting go on, or fails it. */
export function answerCall(listener: number, writable: Subtrees): void {
  const call = new BigUint64Array(10);
  // Its process may have been killed meanwhile.
  if (libc.ioctl(listener, RECEIVE, call) < 0) return;
  const [, , pid, , number] = new Int32Array(call.buffer);
  let isAllowed = false;
  try {
    const file = fileOf(pid, NAMINGS.get(number)!, [...call.subarray(4)]);
    isAllowed = file === undefined || permits(writable, file);
  } catch {
    // What cannot be looked at is not allowed.
  }
  const answer = BigUint64Array.of(call[0], 0n, 0n);
  new Int32Array(answer.buffer).set(isAllowed ? [0, CONTINUE] : [-EACCES, 0], 4);
  libc.ioctl(listener, SEND, answer);
}

/** The real path of a call's file; `undefined` if there is none, or it is on no disk. */
function fileOf(pid: number, naming: Naming, words: bigint[]): string | undefined {
  const isPlain = naming === "path" || naming === "link";
  const descriptor = isPlain ? AT_FDCWD : Number(BigInt.asIntN(32, words[0]));
  const path = naming === "descriptor" ? "" : textAt(pid, words[isPlain ? 0 : 1]);
  const from = `/proc/${pid}/${descriptor === AT_FDCWD ? "cwd" : `fd/${descriptor}`}`;
  const whole = path.startsWith("/")
    ? path.replace(/^\/(proc\/(thread-)?self|dev(?=\/fd\/))/, `/proc/${pid}`)
    : from + (path && `/${path}`);
  const flags = typeof naming === "object" && naming.flagsAt ? words[naming.flagsAt] : 0n;
  const staysAtLink = path !== "" && (naming === "link" || (flags & AT_SYMLINK_NOFOLLOW) !== 0n);

  const bytes = Uint8Array.from(whole + "\0", (character) => character.charCodeAt(0));
  const opened = libc.open(bytes, O_PATH | (staysAtLink ? O_NOFOLLOW : 0));
  // The call will then fail by itself, unless it is only this process that may not look.
  if (opened < 0) return void Deno.readLinkSync(`/proc/${pid}/cwd`);
  try {
    const real = Deno.readLinkSync(`/proc/self/fd/${opened}`);
    return real.startsWith("/") && !real.startsWith("/memfd:") ? real : undefined;
  } finally {
    libc.close(opened);
  }
}

/** A C string in another process, with a character for each byte. */
function textAt(pid: number, address: bigint): string {
  if (address === 0n) return "";
  using memory = Deno.openSync(`/proc/${pid}/mem`);
  memory.seekSync(address, Deno.SeekMode.Start);
  const bytes = new Uint8Array(LONGEST_PATH + 1);
  memory.readSync(bytes.subarray(0, LONGEST_PATH));
  return String.fromCharCode(...bytes.subarray(0, bytes.indexOf(0)));
}
