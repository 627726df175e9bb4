import { delimiter, resolve } from "node:path";

export function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (mode! & 0o111) !== 0;
  } catch {
    return false;
  }
}

export function searchPath(environment: Record<string, string | undefined>): string[] {
  return (environment.PATH ?? "").split(delimiter).filter(Boolean);
}

/** The first executable of that name in the directories, which may be relative to `cwd`. */
export function findProgram(name: string, directories: string[], cwd: string): string | undefined {
  return directories.map((directory) => resolve(cwd, directory, name)).find(isExecutable);
}
