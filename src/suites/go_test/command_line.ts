// The user's arguments to `go test`, and the patterns that pick tests by name.

export interface CommandLine {
  /** For `go test` itself. */
  flags: string[];
  /** Packages that were given as arguments. */
  packages: string[];
  /** `-args` and all after it, which go to the test binary. */
  passed: string[];
}

const TAKES_PATH = /^--?(coverpkg|\w*profile|\w*dir|exec|o|overlay|modfile|trace|pgo|toolexec|run|skip)$/;

export function parseArguments(given: string[]): CommandLine {
  const end = given.findIndex((argument) => /^--?args$/.test(argument));
  const own = end < 0 ? given : given.slice(0, end);
  const isPackage = (argument: string, index: number) =>
    /^\.\.?(\/|$)/.test(argument) && !TAKES_PATH.test(own[index - 1] ?? "");
  return {
    flags: own.filter((argument, index) => !isPackage(argument, index)),
    packages: own.filter(isPackage),
    passed: given.slice(own.length),
  };
}

/** The last value of a flag, where the command line wins over `GOFLAGS`. */
export function flagValue(name: string, flags: string[], goFlags = ""): string | undefined {
  const all = [...goFlags.split(/\s+/), ...flags];
  const spelling = new RegExp(`^--?(?:test\\.)?${name}(?:=(.*))?$`, "s");
  const index = all.findLastIndex((flag) => spelling.test(flag));
  return index < 0 ? undefined : spelling.exec(all[index])![1] ?? all[index + 1];
}

/** Go matches each part of a name between slashes apart, even where a slash is part of a subtest's own name. */
export function namePattern(name: string, suffix = ""): string {
  return name.split("/").map((part) => `^${part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}${suffix}$`).join("/");
}
