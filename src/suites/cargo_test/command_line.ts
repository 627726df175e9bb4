// The user's arguments to `cargo test`, without those that would change what Heni reads.

export interface CommandLine {
  /** Before `--`, each flag with its value. */
  cargo: string[][];
  /** After `--`. */
  harness: string[];
  /** The user's own flags choose packages or their features, targets, or tests by name. */
  chooses: { packages: boolean; targets: boolean; names: boolean };
}

const CARGO_VALUE = new RegExp(
  "^(-[pFjZ]|--(package|exclude|bin|example|test|bench|features|jobs|profile|target|target-dir|manifest-path|" +
    "lockfile-path|message-format|color|config))$",
);
const CARGO_OVERRIDDEN = /^(-q|-v+|--(quiet|verbose|no-fail-fast|color|message-format|target-dir))(=|$)/;
const HARNESS_VALUE = /^(-Z|--(skip|test-threads|format|color|logfile|shuffle-seed))$/;
const HARNESS_OVERRIDDEN = /^(-q|--(quiet|no-?capture|show-output|format|color|fail-fast))(=|$)/;

export function parseArguments(given: string[]): CommandLine {
  const end = given.includes("--") ? given.indexOf("--") : given.length;
  const cargo = withValues(given.slice(0, end), CARGO_VALUE).filter(([flag]) => !CARGO_OVERRIDDEN.test(flag));
  const harness = withValues(given.slice(end + 1), HARNESS_VALUE).filter(([flag]) => !HARNESS_OVERRIDDEN.test(flag));
  const has = (flags: string[][], pattern: RegExp) => flags.some(([flag]) => pattern.test(flag));
  return {
    cargo,
    harness: harness.flat(),
    chooses: {
      packages: has(cargo, /^(-[pF]|--(package|exclude|features)(=|$))/),
      targets: has(cargo, /^--(lib|doc|all-targets|(bin|example|test)s?|bench(es)?)(=|$)/),
      names: has(cargo, /^[^-]/) || has(harness, /^([^-]|--skip)/),
    },
  };
}

function withValues(words: string[], takesValue: RegExp): string[][] {
  const flags: string[][] = [];
  for (let index = 0; index < words.length; index += flags.at(-1)!.length) {
    flags.push(words.slice(index, index + (takesValue.test(words[index]) ? 2 : 1)));
  }
  return flags;
}
