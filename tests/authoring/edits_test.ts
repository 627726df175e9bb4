import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fc from "npm:fast-check@4.11.0";
import { editsFor } from "../../src/authoring/edits_for.ts";
import { witnessesIn } from "../../src/authoring/witness.ts";
import { resolveEdits } from "../../src/workspace/edits.ts";

function derive(old: string, fresh: string) {
  const [before, after] = [Buffer.from(old), Buffer.from(fresh)];
  const source = { find: () => ({ kind: "file", bytes: before } as const) };
  const edits = editsFor([{ path: "a.js", before, after }], source);
  assert.deepEqual(resolveEdits(edits, source).changes?.[0].after, after);
  return edits.map((edit) => edit.kind === "replace" ? [edit.old, edit.new] : edit.kind);
}

Deno.test("a new program is saved with the right to run it", () => {
  const source = { find: () => ({ kind: "nothing" } as const) };
  const change = { path: "bin/é x", before: undefined, after: Buffer.from("#!/bin/sh\nexit"), mode: 0o755 };
  assert.deepEqual(resolveEdits(editsFor([change], source), source).changes, [change]);
});

Deno.test("an anchor is as short as is unique and readable", () => {
  const text = "function f(a, b) {\n  if (a < b) return 10;\n  if (b && a < b) return 10;\n  return a + b;\n}\n";
  const anchors = (old: string, fresh: string) => derive(text, text.replace(old, fresh));
  assert.deepEqual(anchors("return a + b;", "return a - b;"), [["a + b", "a - b"]]);
  assert.deepEqual(anchors("if (a < b)", "if (a <= b)"), [["(a < b", "(a <= b"]]);
  assert.deepEqual(derive("const most = 3;\n", "const most = 4;\n"), [["most = 3", "most = 4"]]);
  assert.deepEqual(derive("\uFEFFa + b\r\nx\r\nc * d\r\n", "\uFEFFa - b\r\nx\r\nc / d\r\n"), [
    ["a + b", "a - b"],
    ["c * d", "c / d"],
  ]);
});

Deno.test("derived edits give exactly the changed bytes", () => {
  const piece = fc.constantFrom("a", "b", "ab", " ", "\n", "\n", "\r\n", "<", "=", "(", "é", "😀", "😁", "\uFEFF");
  const text = fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, text, text, text, text, (head, old, fresh, middle, more) => {
      fc.pre(old + middle !== fresh + middle + more);
      derive(head + old + middle, head + fresh + middle + more);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("a witness names the failure, and has nothing that changes between runs", () => {
  const failed = "starting\n    at /tmp/w1/a.js:3:1\n\x1b[31mFAIL limit is exact (12.5ms)\x1b[0m\nnpm error code 1\n";
  assert.equal(witnessesIn(failed, "starting\n")[0], "FAIL limit is exact");
  assert.equal(
    witnessesIn("t: /tmp/a b/t.c:9: main: Assertion `n < 3' failed.", "")[0],
    "main: Assertion `n < 3' failed.",
  );
  assert.deepEqual(witnessesIn("ran in 3 ms\n", "ran in 4 ms\n"), []);
});

Deno.test("a patch applies as editors, shells and terminals leave it", () => {
  const source = { find: () => ({ kind: "file", bytes: Buffer.from("a\nb\n\n\nc\n") } as const) };
  const apply = (content: string) => resolveEdits([{ kind: "patch", content }], source);
  const patch = "--- a/f\n+++ b/f\n@@ -1,4 +1,4 @@\n a\n-b\n+d \n \n \n";
  const colored = patch.replace(/^[-+@].*/gm, "\x1b[31m$&\x1b[m");
  for (const content of [patch.slice(0, -5), `${patch}   \n\n`, colored]) {
    assert.equal(String(apply(content).changes?.[0].after), "a\nd \n\n\nc\n", JSON.stringify(content));
  }
  assert.match(apply(patch.replaceAll("\n", " \n")).invalid!, /white space at the ends of lines/);
  assert.match(apply(patch.replaceAll("\n", "\r")).invalid!, /end in CR alone/);
});
