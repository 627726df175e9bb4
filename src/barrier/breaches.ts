// Looks at a call that is waiting in another process, to see whether it is about to break the rules.
import { type Call, MACHINE, O_CREAT, O_EXCL, type Operand } from "./calls.ts";
import type { Breach } from "./handover.ts";
import { libc, O_PATH } from "./libc.ts";
import { permits, permitsEntriesIn, type Subtrees } from "./rules.ts";

const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, AF_UNIX, LONGEST_PATH] = [-100, 0x100, 1, 4096];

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
  if (effect === "bind" && bytesAt(pid, words[1])[0] !== AF_UNIX) return undefined;
  // A socket's path follows its family.
  const [name, other] = operands.map((each) =>
    nameOf(pid, each, effect === "bind" ? words.with(1, words[1] + 2n) : words)
  );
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

function nameOf(pid: number, operand: Operand, words: bigint[]): Name {
  const address = operand.path === undefined ? 0n : words[operand.path];
  const bytes = address === 0n ? Uint8Array.of(0) : bytesAt(pid, address);
  const path = String.fromCharCode(...bytes.subarray(0, bytes.indexOf(0)));
  if (path.startsWith("/")) {
    const own = path.replace(/^\/dev\/std(out|err)$/, (_, stream) => `/dev/fd/${stream === "out" ? 1 : 2}`);
    return { path: own.replace(/^\/(proc\/(thread-)?self|dev(?=\/fd\/))/, `/proc/${pid}`) };
  }
  const descriptor = operand.descriptor === undefined ? AT_FDCWD : Number(BigInt.asIntN(32, words[operand.descriptor]));
  return { from: `/proc/${pid}/${descriptor === AT_FDCWD ? "cwd" : `fd/${descriptor}`}`, path };
}

function bytesAt(pid: number, address: bigint): Uint8Array {
  using memory = Deno.openSync(`/proc/${pid}/mem`);
  memory.seekSync(address, Deno.SeekMode.Start);
  const bytes = new Uint8Array(LONGEST_PATH + 1);
  memory.readSync(bytes.subarray(0, LONGEST_PATH));
  return bytes;
}

const bytesOf = (text: string) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const decoded = (text: string) => new TextDecoder().decode(bytesOf(text));

function realPathOf({ from, path }: Name, follows: boolean): string | undefined {
  const whole = [from, path].filter(Boolean).join("/");
  const opened = libc.open(bytesOf(whole + "\0"), O_PATH | (follows ? 0 : MACHINE.O_NOFOLLOW));
  // This throws where it is only this process that may not look.
  if (opened < 0) return void (from && Deno.readLinkSync(from));
  try {
    return Deno.readLinkSync(`/proc/self/fd/${opened}`);
  } finally {
    libc.close(opened);
  }
}

function spelt({ from, path }: Name): string {
  return [from && Deno.readLinkSync(from), decoded(path)].filter(Boolean).join("/");
}
