// The flags of `node --test` that Heni overrides or must know of.

const OVERRIDDEN = /^--(test|watch|watch-preserve-output|test-update-snapshots|experimental-test-coverage)$/;
const OVERRIDDEN_WITH_VALUE = /^--(watch-path|test-reporter(-destination)?|test-coverage-\w+|test-rerun-failures)(=|$)/;

/** The user's flags, without those that would falsify evidence. */
export function keptFlags(flags: string[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < flags.length; index++) {
    const match = OVERRIDDEN_WITH_VALUE.exec(flags[index]);
    if (match) index += match.at(-1) === "=" ? 0 : 1;
    else if (!OVERRIDDEN.test(flags[index])) kept.push(flags[index]);
  }
  return kept;
}

export function valueOf(flags: string[], name: string): string | undefined {
  const index = flags.findLastIndex((flag) => flag === name || flag.startsWith(`${name}=`));
  return index < 0 ? undefined : flags[index] === name ? flags[index + 1] : flags[index].slice(name.length + 1);
}

/** Whether what a file does, or whether it runs at all, depends on which other files are named with it. */
export function needsAllFiles(flags: string[]): boolean {
  const isolation = valueOf(flags, "--test-isolation") ?? valueOf(flags, "--experimental-test-isolation");
  return isolation === "none" || valueOf(flags, "--test-shard") !== undefined;
}

/** Whether the flags ask for something that only the parent process of `node --test`, or a new process, can do. */
export function needsNewProcess(flags: string[]): boolean {
  const features =
    /^--(test-global-setup|test-random|experimental-(test-module-mocks|.*config-file)|inspect|permission)/;
  return needsAllFiles(flags) || flags.some((flag) => features.test(flag));
}
