import { join, resolve } from "node:path";
import { exists } from "../../file_info.ts";
import { isInside } from "../../paths.ts";
import { childPath } from "../../workspace/entry.ts";
import { SourcePolicy } from "../../workspace/policy.ts";

/** The files that a run would copy, and the links that it would refuse since they leave `top`. */
export function survey(root: string, top: string): { files: string[]; escapes: string[] } {
  const policy = new SourcePolicy({ includes: [], excludes: [], follow: [] });
  const [files, escapes, folders]: string[][] = [[], [], [""]];
  for (const folder of folders) {
    for (const { name, isDirectory, isSymlink } of Deno.readDirSync(join(root, folder))) {
      const path = childPath(folder, name);
      const absolute = join(root, path);
      if (
        name === "node_modules" ||
        policy.leavesOut(path, absolute, isDirectory ? "directory" : isSymlink ? "link" : "file")
      ) {
        continue;
      }
      if (!isDirectory && !isSymlink) files.push(path);
      else if (exists(join(absolute, "pyvenv.cfg"))) continue;
      else if (isDirectory) folders.push(path);
      else if (!isInside(targetOf(absolute), top)) escapes.push(path);
    }
  }
  return { files: files.sort(), escapes: escapes.sort() };
}

function targetOf(link: string): string {
  return exists(link) ? Deno.realPathSync(link) : resolve(link, "..", Deno.readLinkSync(link));
}
