// Linux's C library, for the two small processes that may use it: the barrier's entry and the watchdog.

/** musl answers to this name too. */
export const { symbols: libc } = Deno.dlopen("libc.so.6", {
  syscall: { parameters: ["i64", "i64", "i64", "i64", "i64"], result: "i64" },
  prctl: { parameters: ["i32", "i64", "i64", "i64", "i64"], result: "i32" },
  prlimit: { parameters: ["i32", "i32", "buffer", "buffer"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  pread: { parameters: ["i32", "buffer", "u64", "u64"], result: "i64" },
  readlink: { parameters: ["buffer", "buffer", "u64"], result: "i64" },
  ioctl: { parameters: ["i32", "u64", "buffer"], result: "i32" },
  poll: { parameters: ["buffer", "u64", "i32"], result: "i32" },
  waitpid: { parameters: ["i32", "buffer", "i32"], result: "i32" },
  signal: { parameters: ["i32", "pointer"], result: "pointer" },
  doNothing: { name: "getpid", type: "pointer" },
  raise: { parameters: ["i32"], result: "i32" },
  _exit: { parameters: ["i32"], result: "void" },
  getpagesize: { parameters: [], result: "i32" },
  strerror: { parameters: ["i32"], result: "pointer" },
  __errno_location: { parameters: [], result: "pointer" },
});

/** Opens a path only to refer to it. */
export const O_PATH = 0o10000000;

const errno = new Deno.UnsafePointerView(libc.__errno_location()!);

/** The result of the call that was just made, unless it failed. */
export function checked(name: string, result: number | bigint): number {
  if (result >= 0) return Number(result);
  throw new Error(`${name}: ${Deno.UnsafePointerView.getCString(libc.strerror(errno.getInt32())!)}`);
}

const encoder = new TextEncoder();

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text + "\0");
}

/** Only a number points to these, which would not keep them from being collected. */
const pinned: BufferSource[] = [];

export function addressOf(buffer: BufferSource): bigint {
  pinned.push(buffer);
  return Deno.UnsafePointer.value(Deno.UnsafePointer.of(buffer));
}
