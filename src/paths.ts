// Questions about absolute, normalised paths. The barrier's entry starts before each command, so this imports nothing.

/** A directory and those above it, nearest first. */
export function ancestors(directory: string): string[] {
  return directory === "/" ? ["/"] : [directory, ...ancestors(directory.replace(/\/[^/]*$/, "") || "/")];
}

export function isInside(path: string, directory: string): boolean {
  return path === directory || path.startsWith(directory === "/" ? "/" : directory + "/");
}

/** Whether either holds the other. */
export function overlap(one: string, other: string): boolean {
  return isInside(one, other) || isInside(other, one);
}
