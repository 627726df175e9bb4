import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../refusal.ts";
import type { Installation } from "../adapter.ts";

export interface InstalledPackage {
  /** A real path. */
  directory: string;
  version: string;
}

/** The npm package `name` that `program` belongs to, be the program a link into it or a shim beside it. */
export function packageOf(program: string, name: string): InstalledPackage | undefined {
  const candidates = [join(dirname(program), "..", name)];
  for (let path = Deno.realPathSync(program); path !== dirname(path); path = dirname(path)) {
    if (path.endsWith(`/node_modules/${name}`)) candidates.unshift(path);
  }
  const directory = candidates.find((path) => existsSync(join(path, "package.json")));
  if (!directory) return undefined;
  const { version } = JSON.parse(Deno.readTextFileSync(join(directory, "package.json")));
  return { directory: Deno.realPathSync(directory), version };
}

/** An adapter's `verify` for a framework that is an npm package. */
export function requireMajor(name: string, least: number): (installation: Installation) => void {
  return ({ program }) => {
    const version = packageOf(program, name)?.version;
    if (version !== undefined && parseInt(version) < least) {
      throw new Refusal(
        `Heni needs ${name} ${least} or later, and this project has ${version}. Run: npm install --save-dev ${name}@latest`,
      );
    }
  };
}
