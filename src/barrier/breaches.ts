// Looks at a call that is waiting in another process, to see whether it is about to break the rules.
import { type Call, MACHINE, O_CREAT, O_EXCL, type Operand } from "./calls.ts";
import type { Breach } from "./handover.ts";
import { checked, cString, libc, O_PATH } from "./libc.ts";
import { permits, permitsEntriesIn, type Subtrees } from "./rules.ts";

const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, AF_UNIX, LONGEST_PATH] = [-100, 0x100, "\x01", 4096];

/** A file as a process names it. Its texts have a character for each byte. */
interface Name {
  /** The link in /proc to where `path` starts, unless that is absolute. */
  from?: string;
  path: string;
}

/** `undefined` if the call is allowed, or would fail with no barrier too. Throws if the process cannot be looked at. */
export function breachBy(
  pid: number,
  { effect, operands }: Call,
  words: bigint[],
  rules: Subtrees,
): Breach | undefined {
  const [operand] = operands;
  if (effect === "bind" && textAt(pid, words[1]) !== AF_UNIX) return undefined;
  // A socket's path follows its family.
  const addressOf = ({ path }: Operand) => path === undefined ? 0n : words[path] + (effect === "bind" ? 2n : 0n);
  const [name, other] = operands.map((each) => nameOf(pid, each, addressOf(each), words));
  const flags = operand.flags === undefined ? effect === "open" ? O_CREAT : 0 : Number(words[operand.flags] & 0xffffn);
  const isExclusive = effect === "open" && (flags & O_CREAT) !== 0 && (flags & O_EXCL) !== 0;
  const follows = effect === "open"
    ? !isExclusive
    : effect === "alter" && !operand.isLink && (name.path === "" || !(flags & AT_SYMLINK_NOFOLLOW));
  const real = realPathOf(name, follows);

  if (real === undefined) {
    const makes = effect === "make" || effect === "bind" || (effect === "open" && (flags & O_CREAT) !== 0);
    return makes ? entryBreach(name, rules) : undefined;
  }
  if (effect === "remove" || effect === "move") return entryBreach(name, rules) ?? (other && entryBreach(other, rules));
  if (effect === "make" || effect === "bind" || isExclusive) return undefined;
  // A pipe, a socket or a file in memory is on no disk.
  const isFile = real.startsWith("/") && !real.startsWith("/memfd:");
  return isFile && !permits(rules, real) ? { path: spelt(name), real } : undefined;
}

/** For a call that adds this name to its directory, or takes it away. */
function entryBreach(name: Name, rules: Subtrees): Breach | undefined {
  const [, above, last] = /^(.*?)([^/]*)\/*$/s.exec(name.path)!;
  const directory = last === "" ? undefined : realPathOf({ ...name, path: above }, true);
  if (directory === undefined || permitsEntriesIn(rules, directory)) return undefined;
  return { path: spelt(name), real: `${directory.replace(/\/$/, "")}/${decoded(last)}` };
}

function nameOf(pid: number, operand: Operand, address: bigint, words: bigint[]): Name {
  const path = address === 0n ? "" : textAt(pid, address);
  if (path.startsWith("/")) {
    const own = path.replace(/^\/dev\/std(out|err)$/, (_, stream) => `/dev/fd/${stream === "out" ? 1 : 2}`);
    return { path: own.replace(/^\/(proc\/(thread-)?self|dev(?=\/fd\/))/, `/proc/${pid}`) };
  }
  const descriptor = operand.descriptor === undefined ? AT_FDCWD : Number(BigInt.asIntN(32, words[operand.descriptor]));
  return { from: `/proc/${pid}/${descriptor === AT_FDCWD ? "cwd" : `fd/${descriptor}`}`, path };
}

// The command waits meanwhile, so these use one buffer and call libc: Deno's own calls take several times as long.
const buffer = new Uint8Array(2 * LONGEST_PATH);
const textIn = (length: number) => Reflect.apply(String.fromCharCode, null, buffer.subarray(0, length)) as string;

function asPath(text: string): Uint8Array<ArrayBuffer> {
  for (let index = 0; index < text.length; index++) buffer[index] = text.charCodeAt(index);
  buffer[text.length] = 0;
  return buffer;
}

function decoded(text: string): string {
  return /^[ -~]*$/.test(text) ? text : new TextDecoder().decode(asPath(text).subarray(0, text.length));
}

/** A C string in the process's memory. */
function textAt(pid: number, address: bigint): string {
  const memory = checked("open", libc.open(asPath(`/proc/${pid}/mem`), 0));
  const length = libc.pread(memory, buffer, BigInt(LONGEST_PATH), address);
  libc.close(memory);
  return textIn(buffer.subarray(0, checked("pread", length)).indexOf(0));
}

function linkAt(path: string): string {
  return decoded(textIn(checked("readlink", libc.readlink(cString(path), buffer, BigInt(LONGEST_PATH)))));
}

function realPathOf({ from, path }: Name, follows: boolean): string | undefined {
  const opened = libc.open(asPath([from, path].filter(Boolean).join("/")), O_PATH | (follows ? 0 : MACHINE.O_NOFOLLOW));
  // This throws where it is only this process that may not look.
  if (opened < 0) return void (from && linkAt(from));
  try {
    return linkAt(`/proc/self/fd/${opened}`);
  } finally {
    libc.close(opened);
  }
}

function spelt({ from, path }: Name): string {
  return [from && linkAt(from), decoded(path)].filter(Boolean).join("/");
}
