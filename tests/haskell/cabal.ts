import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Project, REPOSITORY } from "../support/project.ts";

export const NEEDS = ["ghc", "cabal"];

/** Copies Heni's packages to `vendor/`, and returns the environment of a cabal that knows no package server. */
export function vendor(project: Project, ...packages: string[]): Record<string, string> {
  for (const name of ["heni-core", ...packages]) {
    const filter = (path: string) => basename(path) !== "dist-newstyle";
    cpSync(join(REPOSITORY, "adapters", name), project.path(`vendor/${name}`), { recursive: true, filter });
  }
  // Static linking would take most of each build.
  project.write({ "cabal.project.local": "optimization: 0\nexecutable-dynamic: True\nlibrary-vanilla: False\n" });
  const home = join(project.scratch, "cabal");
  mkdirSync(home);
  writeFileSync(join(home, "config"), "");
  return { CABAL_DIR: home };
}

/** The text of each log of a run. */
export function logs(output: string): string[] {
  return readdirSync(output, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".log"))
    .map((path) => readFileSync(join(output, path), "utf8"));
}
