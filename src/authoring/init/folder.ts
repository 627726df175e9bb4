// A project's files, as `init` looks at them.
import { join } from "node:path";
import { exists } from "../../file_info.ts";
import { projectJson, projectText } from "../../project_file.ts";

/** The parts of a `package.json` or a `deno.json` that tell of tests. */
export interface PackageFile {
  main?: unknown;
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
    return names.find((name) => exists(join(this.path, name)));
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
