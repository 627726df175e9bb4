// Where the frameworks that the tests drive are installed. `install.ts` fills in the npm ones; `.ci/run` the rest.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

export const TOOLS = Deno.env.get("HENI_TEST_TOOLS") ?? join(homedir(), ".cache", "heni-test-tools");

/** Sets of npm packages, each installed in a folder of its own. */
export const PACKAGE_SETS = {
  current: [
    "vitest@5.1.2",
    "happy-dom@21",
    "@testing-library/dom@10",
    "jest@30.5.2",
    "jest-environment-jsdom@30",
    "ts-jest@29",
    "typescript@5",
    "mocha@12.0.3",
    "chai@6",
    "tsx@4",
    "fast-check@4.11.0",
    "bun@1.5.0",
  ],
  managers: ["pnpm@10.18.0", "@yarnpkg/cli-dist@4.10.3"],
  oldest: [
    "vitest@4",
    "jest@29",
    "fast-check@3",
    "mocha@9",
    "chai@4",
    "ts-node@10",
    "typescript@5",
  ],
};

export type PackageSet = keyof typeof PACKAGE_SETS;

export const nodeModules = (set: PackageSet = "current") => join(TOOLS, set, "node_modules");

/** `PATH` with the programs that `.ci/run` installs in front. */
export const PATH = [join(TOOLS, "conda", "bin"), Deno.env.get("PATH")].join(delimiter);

/** A second conda environment: pytest 7, its common plug-ins, and Python's build back ends. */
export const PYTEST_7 = join(TOOLS, "pytest-7", "bin");

/** A need is a program on `PATH`, an absolute path, `npm:SET`, or `node>=MAJOR`. */
export function isPresent(need: string): boolean {
  if (need.startsWith("/")) return existsSync(need);
  if (need.startsWith("npm:")) return isPresent("node") && existsSync(join(TOOLS, need.slice(4), ".ready"));
  if (need.startsWith("node>=")) {
    if (!isPresent("node")) return false;
    const { stdout } = new Deno.Command("node", { args: ["-p", "process.versions.node"], env: { PATH } }).outputSync();
    return parseInt(new TextDecoder().decode(stdout)) >= Number(need.slice(6));
  }
  return PATH.split(delimiter).some((directory) => existsSync(join(directory, need)));
}
