import assert from "node:assert/strict";
import type { Files, Project } from "../support/project.ts";

export function git(project: Project, ...args: string[]): string {
  const { success, stdout, stderr } = new Deno.Command("git", {
    args: ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false", ...args],
    cwd: project.root,
  }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

/** Writes the files and commits all that there is, in a new repository if need be. */
export function commit(project: Project, files: Files, message = "Change"): void {
  project.write(files);
  git(project, "init", "--quiet", "--initial-branch=main");
  git(project, "add", "--all");
  git(project, "commit", "--quiet", "--allow-empty", "--message", message);
}

/** A node:test file: `tests` are bodies by name. */
export function nodeTests(head: string, tests: Record<string, string>): string {
  const lines = Object.entries(tests).map(([name, body]) => `test(${JSON.stringify(name)}, () => { ${body}; });\n`);
  return `import assert from "node:assert/strict";\nimport test from "node:test";\n${head}\n${lines.join("")}`;
}

export const LIMIT = "export function admits(size, limit) {\n  return size < limit;\n}\n";

export const LIMIT_PROJECT = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "src/limit.js": LIMIT,
  "test/limit.test.js": nodeTests('import { admits } from "../src/limit.js";', {
    "admits one": "assert.equal(admits(1, 3), true)",
    "refuses when full": "assert.equal(admits(3, 3), false)",
  }),
};
