import { dirname, relative } from "node:path";

/**
 * A Deno flag that allows these absolute paths to a process started in `cwd`. The flag cannot hold a comma, so such a
 * path is given from `cwd` and, if it still has one, as the folder above the name that does.
 */
export function pathFlag(kind: "read" | "write", paths: readonly string[], cwd: string): string {
  const spell = (path: string): string => {
    if (!path.includes(",")) return path;
    const near = relative(cwd, path) || ".";
    return near.includes(",") ? spell(dirname(path)) : near;
  };
  return `--allow-${kind}=${[...new Set(paths.map(spell))].join(",")}`;
}
