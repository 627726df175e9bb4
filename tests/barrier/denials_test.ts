import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { denialsIn } from "../../src/barrier/denials.ts";

const MESSAGES = {
  node: (path) => `Error: EACCES: permission denied, open '${path}'\n    at Object.openSync (node:fs:573:18)`,
  "node's rm": (path) => `Error: EACCES, Permission denied: ${path} '${path}'`,
  macOS: (path) => `Error: EPERM: operation not permitted, mkdir '${path}'`,
  deno: (path) => `PermissionDenied: Permission denied (os error 13): writefile '${path}'`,
  json: (path) => JSON.stringify({ message: `EACCES: permission denied, rm '${path}'`, file: "a" }),
  python: (path) => `E       PermissionError: [Errno 13] Permission denied: '${path}'`,
  dash: (path) => `/bin/sh: 1: cannot create ${path}: Permission denied`,
  bash: (path) => `./run.sh: line 3: ${path}: Permission denied`,
  coreutils: (path) => `mkdir: cannot create directory ‘${path}’: Permission denied`,
  busybox: (path) => `rm: can't remove '${path}': Permission denied`,
  go: (path) => `    a_test.go:9: open ${path}: permission denied`,
  cargo: (path) => `error: failed to open \`${path}\`\n\nCaused by:\n  Permission denied (os error 13)`,
  java: (path) => `java.io.FileNotFoundException: ${path} (Permission denied)`,
  "java's nio": (path) => `java.nio.file.AccessDeniedException: ${path}`,
  haskell: (path) => `spec: ${path}: withFile: permission denied (Permission denied)`,
  coloured: (path) => `\x1b[31mEACCES: permission denied, open \x1b[1m'${path}'\x1b[0m`,
};

Deno.test("property: the path of a denial is found in each program's words, among any other lines", () => {
  const path = fc.array(fc.stringMatching(/^[\w.é-]([\w. é-]{0,8}[\w.é-])?$/), { minLength: 1, maxLength: 4 })
    .map((names) => `/${names.join("/")}`);
  const noise = fc.array(fc.constantFrom("ok 1", "", "at /other/file.js:1", "'quoted'")).map((lines) =>
    lines.join("\n")
  );
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(MESSAGES)), path, noise, (name, path, noise) => {
      const denials = denialsIn(`${noise}\n\n${MESSAGES[name](path)}\n${noise}`);
      assert.deepEqual(denials.map((paths) => paths.filter((each) => each.startsWith("/"))), [[path]]);
    }),
    { seed: 12, numRuns: 1000 },
  );
});

Deno.test("a denial may name no path, or a relative one, and other lines are none", () => {
  assert.deepEqual(denialsIn('Os { code: 13, kind: PermissionDenied, message: "Permission denied" }'), [[]]);
  assert.deepEqual(denialsIn("sh: 1: cannot create node_modules/a/b: Permission denied"), [["node_modules/a/b"]]);
  assert.deepEqual(denialsIn("Error: Permission denied"), []);
  assert.deepEqual(denialsIn("Error: ENOENT: no such file or directory, open '/a'"), []);
});
