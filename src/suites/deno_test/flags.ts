// The command line of `deno test`, as far as Heni must understand it.

export interface Flag {
  /** The long name, without its dashes. */
  name: string;
  value?: string;
}

export interface CommandLine {
  flags: Flag[];
  paths: string[];
  /** What follows `--`. */
  scriptArguments: string[];
}

const LONG_NAMES: Record<string, string> = {
  A: "allow-all",
  E: "allow-env",
  I: "allow-import",
  N: "allow-net",
  P: "permission-set",
  R: "allow-read",
  S: "allow-sys",
  W: "allow-write",
  L: "log-level",
  c: "config",
  q: "quiet",
  r: "reload",
  u: "update-snapshots",
};

/** Flags whose value may be the next argument. All others take theirs after `=`. */
const TAKES_VALUE = new Set(
  `cert conditions config coverage-threshold ext filter import-map inspect-publish-uid junit-path location log-level
   min-dep-age minimum-dependency-age node-modules-linker preload related repeats reporter require retry seed shard`
    .split(/\s+/),
);

export function parseCommandLine(words: readonly string[]): CommandLine {
  const line: CommandLine = { flags: [], paths: [], scriptArguments: [] };
  for (let index = 0; index < words.length; index++) {
    if (words[index] === "--") return { ...line, scriptArguments: words.slice(index + 1) };
    const [, dashes, letters, value] = /^(--?)([^=]+)(?:=(.*))?$/s.exec(words[index]) ?? [];
    if (!dashes) {
      line.paths.push(words[index]);
      continue;
    }
    const names = dashes === "--" ? [letters] : [...letters].map((letter) => LONG_NAMES[letter] ?? letter);
    const name = names.pop()!;
    const takesNext = TAKES_VALUE.has(name) || (name === "lock" && /^[^-]/.test(words[index + 1] ?? ""));
    line.flags.push(...names.map((name) => ({ name })), {
      name,
      value: value ?? (takesNext ? words[++index] : undefined),
    });
  }
  return line;
}

export function spell({ name, value }: Flag): string {
  return (name.length === 1 ? "-" : "--") + name + (value === undefined ? "" : `=${value}`);
}

export function isPermission({ name }: Flag): boolean {
  return /^(permission-set|(allow|deny)-(all|env|ffi|import|net|read|run|sys|write)|ignore-(env|read))$/.test(name);
}
