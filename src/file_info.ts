// Questions about a path. `node:fs` has these too, but loading it takes longer than starting Deno.

function unlessAbsent(ask: (path: string) => Deno.FileInfo, path: string): Deno.FileInfo | undefined {
  try {
    return ask(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

/** What is at the path itself; `undefined` if nothing is, also where a parent has become a file. */
export function inspect(path: string): Deno.FileInfo | undefined {
  return unlessAbsent(Deno.lstatSync, path);
}

/** The same for what a link leads to. */
export function inspectTarget(path: string): Deno.FileInfo | undefined {
  return unlessAbsent(Deno.statSync, path);
}

/** False also for what may not be looked at. */
export function exists(path: string): boolean {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}

/** Whether it is a file that this process may open. */
export function isReadable(path: string): boolean {
  try {
    if (!Deno.statSync(path).isFile) return false;
    Deno.openSync(path).close();
    return true;
  } catch {
    return false;
  }
}
