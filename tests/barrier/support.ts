// A destructive test deletes only through `wipe`, which refuses any path outside the test's own scratch directory, and
// runs with a stand-in home. So it does no harm even where the barrier fails.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { finished, heni } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";

export const wipeModule = (project) =>
  `const fs = require("node:fs"), { resolve } = require("node:path");
  exports.within = (path) => {
    if (!resolve(path).startsWith(${JSON.stringify(`${project.scratch}/`)})) throw new Error("not the test's: " + path);
    return resolve(path);
  };
  exports.wipe = (path) => fs.rmSync(exports.within(path), { recursive: true, force: true });`;

let denoDirectory;

/** Makes a home with these files, and gives the variables that select it. Heni's own packages stay where they are. */
export function standInHome(project, files = {}) {
  const HOME = join(project.scratch, "home");
  fs.mkdirSync(HOME, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(HOME, path)), { recursive: true });
    fs.writeFileSync(join(HOME, path), text);
  }
  denoDirectory ??= JSON.parse(
    new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
  ).denoDir;
  const unset = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map((name) => [name, ""]);
  return { HOME, DENO_DIR: denoDirectory, ...Object.fromEntries(unset) };
}

/** A project whose one generated fault changes nothing, and whose test is this shell script. */
export function shellProject(project, script, more = "") {
  return project.write({ "code.js": "exports.on = true;", "test.sh": script })
    .config(`{ test: h.command("sh", ["test.sh"]), ${more} }`);
}

export const LINUX = Deno.build.os === "linux" ? [] : ["Linux"];

/** Runs Heni on a system where a call of this number does nothing, and fails with `errno` or else seems to work. */
export function withBrokenCall(project, number, errno, args, env = {}) {
  const seccomp = import.meta.resolve("../../src/barrier/seccomp.ts");
  const script = `const { filterCalls } = await import(${JSON.stringify(seccomp)});
    const { libc } = await import(${JSON.stringify(new URL("libc.ts", seccomp))});
    libc.prctl(38, 1n, 0n, 0n, 0n);
    filterCalls([${number}], ${0x50000 | errno});
    const [program, ...args] = Deno.args;
    Deno.exit((await new Deno.Command(program, { args }).spawn().status).code);`;
  const path = join(project.scratch, "broken-call.js");
  fs.writeFileSync(path, script);
  return finished(
    new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--no-config", path, ...heni(...args)],
      cwd: project.root,
      env: { PATH, NO_COLOR: "1", ...env },
      stdout: "piped",
      stderr: "piped",
    }).spawn(),
  );
}
