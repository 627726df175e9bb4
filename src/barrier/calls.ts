// Linux's system calls that change files, as data.

/** Where among a call's arguments a file is named: by a descriptor, a path, or a path from a directory's descriptor. */
export interface Operand {
  descriptor?: number;
  path?: number;
  /** Those of `open`, or else ones that may hold AT_SYMLINK_NOFOLLOW. */
  flags?: number;
  /** It means a link itself, not what that leads to. */
  isLink?: boolean;
}

export interface Call {
  /** `alter` is for a file's mode, owner, dates, extended attributes or length. */
  effect: "alter" | "open" | "make" | "bind" | "remove" | "move";
  operands: Operand[];
}

const [PATH, LINK, OPEN_FILE, AT] = [{ path: 0 }, { path: 0, isLink: true }, { descriptor: 0 }, {
  descriptor: 0,
  path: 1,
}];
const SECOND_AT = { descriptor: 2, path: 3 };

/** Each with its numbers on x86-64 and on ARM, which lacks the older ones. */
const TABLE = {
  truncate: [76, 45, "alter", PATH],
  chmod: [90, undefined, "alter", PATH],
  fchmod: [91, 52, "alter", OPEN_FILE],
  fchmodat: [268, 53, "alter", AT],
  fchmodat2: [452, 452, "alter", { ...AT, flags: 3 }],
  chown: [92, undefined, "alter", PATH],
  fchown: [93, 55, "alter", OPEN_FILE],
  lchown: [94, undefined, "alter", LINK],
  fchownat: [260, 54, "alter", { ...AT, flags: 4 }],
  utime: [132, undefined, "alter", PATH],
  utimes: [235, undefined, "alter", PATH],
  futimesat: [261, undefined, "alter", AT],
  utimensat: [280, 88, "alter", { ...AT, flags: 3 }],
  setxattr: [188, 5, "alter", PATH],
  lsetxattr: [189, 6, "alter", LINK],
  fsetxattr: [190, 7, "alter", OPEN_FILE],
  setxattrat: [463, 463, "alter", { ...AT, flags: 2 }],
  removexattr: [197, 14, "alter", PATH],
  lremovexattr: [198, 15, "alter", LINK],
  fremovexattr: [199, 16, "alter", OPEN_FILE],
  removexattrat: [466, 466, "alter", { ...AT, flags: 2 }],
  open: [2, undefined, "open", { ...PATH, flags: 1 }],
  openat: [257, 56, "open", { ...AT, flags: 2 }],
  creat: [85, undefined, "open", PATH],
  mkdir: [83, undefined, "make", PATH],
  mkdirat: [258, 34, "make", AT],
  mknod: [133, undefined, "make", PATH],
  mknodat: [259, 33, "make", AT],
  link: [86, undefined, "make", { path: 1 }],
  linkat: [265, 37, "make", SECOND_AT],
  symlink: [88, undefined, "make", { path: 1 }],
  symlinkat: [266, 36, "make", { descriptor: 1, path: 2 }],
  bind: [49, 200, "bind", { path: 1 }],
  rmdir: [84, undefined, "remove", PATH],
  unlink: [87, undefined, "remove", PATH],
  unlinkat: [263, 35, "remove", AT],
  rename: [82, undefined, "move", PATH, { path: 1 }],
  renameat: [264, 38, "move", AT, SECOND_AT],
  renameat2: [316, 276, "move", AT, SECOND_AT],
} satisfies Record<string, [number, number | undefined, Call["effect"], ...Operand[]]>;

export const MACHINE = Deno.build.arch === "x86_64"
  ? { column: 0, auditCode: 0xc000003e, seccomp: 317n, ioctl: 16n, O_NOFOLLOW: 0o400000 } as const
  : { column: 1, auditCode: 0xc00000b7, seccomp: 277n, ioctl: 29n, O_NOFOLLOW: 0o100000 } as const;

export const TRUNCATE = TABLE.truncate[MACHINE.column];

/** By their numbers on this machine. */
export const CALLS = new Map(
  Object.values(TABLE).flatMap(([x86, arm, effect, ...operands]): [number, Call][] => {
    const number = [x86, arm][MACHINE.column];
    return number === undefined ? [] : [[number, { effect, operands }]];
  }),
);

export const [O_WRITE, O_CREAT, O_EXCL, O_TRUNC] = [0o3, 0o100, 0o200, 0o1000];
