// A project's files, as `init` looks at them.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { projectJson, projectText } from "../../project_file.ts";
import { childPath } from "../../workspace/entry.ts";
import { SourcePolicy } from "../../workspace/policy.ts";
import { isInside } from "../../workspace/surroundings.ts";

/** The parts of a `package.json` or a `deno.json` that tell of tests. */
export interface PackageFile {
  scripts?: Record<string, unknown>;
  tasks?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
  packageManager?: unknown;
  workspace?: unknown;
  jest?: unknown;
  mocha?: unknown;
}

export class Folder {
  /** `files` are from `path`. `above` is the top of the monorepo that this is a package of. */
  constructor(readonly path: string, readonly files: string[], readonly above?: Folder) {}

  has(...names: string[]): string | undefined {
    return names.find((name) => existsSync(join(this.path, name)));
  }

  /** Empty if there is no such file. */
  text(name: string): string {
    return projectText(join(this.path, name));
  }

  json(name: string): PackageFile {
    return projectJson<PackageFile>(join(this.path, name));
  }

  dependsOn(name: string): boolean {
    const { dependencies, devDependencies } = this.json("package.json");
    return name in { ...dependencies, ...devDependencies } || (this.above?.dependsOn(name) ?? false);
  }

  get packageManager(): string {
    const stated = /^(npm|pnpm|yarn|bun)@/.exec(String(this.json("package.json").packageManager))?.[1];
    const locked = this.has("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb");
    return stated ?? locked?.split(/[-.]/)[0].replace("package", "npm") ?? this.above?.packageManager ?? "npm";
  }

  without(folders: string[]): Folder {
    const files = this.files.filter((file) => !folders.some((folder) => file.startsWith(`${folder}/`)));
    return new Folder(this.path, files, this.above);
  }

  child(name: string): Folder {
    const files = this.files.filter((file) => file.startsWith(`${name}/`)).map((file) => file.slice(name.length + 1));
    return new Folder(join(this.path, name), files, this.above ?? this);
  }
}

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
      else if (existsSync(join(absolute, "pyvenv.cfg"))) continue;
      else if (isDirectory) folders.push(path);
      else if (!isInside(targetOf(absolute), top)) escapes.push(path);
    }
  }
  return { files: files.sort(), escapes: escapes.sort() };
}

function targetOf(link: string): string {
  return existsSync(link) ? Deno.realPathSync(link) : resolve(link, "..", Deno.readLinkSync(link));
}
