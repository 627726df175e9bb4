// Pieces of manifests, and a way to run them in this process.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../mod.ts";
import { digest } from "./project.ts";

export const sh = (script, more = {}) => ({ executable: "sh", arguments: ["-c", script], ...more });
export const swap = (path, old, text, more = {}) => ({ kind: "replace", path, old, new: text, ...more });
export const prints = (outputContains, exitCode = 1) => ({ kind: "diagnostic", exitCode, outputContains });
export const aCase = (id, edits, expect, more = {}) => ({ id, description: id, test: "test", edits, expect, ...more });

/** Passes while the file `state` says "sound". */
export const CHECK_STATE = "grep -q sound state || { echo STATE BROKEN; exit 1; }";
export const breakState = (id, more = {}, text = "broken") =>
  aCase(id, [swap("state", "sound", text)], prints("STATE BROKEN"), more);

let runs = 0;

/** Runs a project's heni.json through the library, which is quicker than the command line. */
export async function runHere(project, options = {}) {
  const output = join(project.scratch, `library-${++runs}`);
  return { output, ...digest(JSON.stringify(await run(project.path("heni.json"), { output, ...options }))) };
}

/** A file outside the project that commands append lines to. */
export function eventLog(project, name = "events") {
  const path = join(project.outside, name);
  Deno.writeTextFileSync(path, "");
  return {
    path,
    note: (text) => `echo "${text}" >> '${path}'`,
    lines: () => readFileSync(path, "utf8").split("\n").slice(0, -1),
  };
}
