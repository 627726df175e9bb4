import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Project, REPOSITORY } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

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
  // Builds are counted from what cabal itself prints, whichever logs Heni keeps.
  const shim = '#!/usr/bin/env bash\nset -o pipefail\nPATH=${PATH#*:} cabal "$@" | tee -a "$CABAL_DIR/output"\n';
  writeFileSync(join(home, "cabal"), shim, { mode: 0o755 });
  return { CABAL_DIR: home, PATH: `${home}:${PATH}` };
}

/** How often heni-core, which no fault edits, was compiled since the last call. */
export function coldBuilds(project: Project): number {
  const path = join(project.scratch, "cabal", "output");
  const output = readFileSync(path, "utf8");
  writeFileSync(path, "");
  return output.split("Compiling Test.Heni.Attempt").length - 1;
}

/** The text of each log of a run. */
export function logs(output: string): string[] {
  return readdirSync(output, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".log"))
    .map((path) => readFileSync(join(output, path), "utf8"));
}
