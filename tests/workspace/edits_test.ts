import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fc from "npm:fast-check@4.11.0";
import { createTwoFilesPatch } from "npm:diff@10.0.1";
import { describeChanges } from "../../src/workspace/describe_changes.ts";
import { resolveEdits } from "../../src/workspace/edits.ts";
import { swap } from "../support/campaigns.ts";

const sourceOf = (files) => ({
  find: (path) => path in files ? { kind: "file", bytes: Buffer.from(files[path]) } : { kind: "nothing" },
});
const resolve = (files, ...edits) => resolveEdits(edits.map((edit) => ({ occurrences: 1, ...edit })), sourceOf(files));
const after = (files, ...edits) => {
  const { changes, invalid } = resolve(files, ...edits);
  return invalid ??
    Object.fromEntries(changes.map(({ path, after }) => [path, after && Buffer.from(after).toString()]));
};
const patch = (content) => ({ kind: "patch", content });

Deno.test("an anchor must occur exactly as often as declared", () => {
  assert.match(after({ f: "a\na\n" }, swap("f", "a", "b")), /occurs 2 times, not 1\. It is on line 1, 2/);
  assert.deepEqual(after({ f: "aaaaa" }, swap("f", "aa", "$&", { occurrences: 2 })), { f: "$&$&a" });
  assert.match(
    after({ f: "x\nif (n <= 3) {\n" }, swap("f", "n < 3", "y")),
    /0 times[^]*f:2[^]*- n < 3\n\+ if \(n <= 3\) \{/,
  );
});

Deno.test("edits that leave every byte as it was are invalid", () => {
  assert.match(after({ f: "a" }, swap("f", "a", "b"), swap("f", "b", "a")), /every byte/);
});

Deno.test("text typed with LF fits a CRLF file, and every other byte stays", () => {
  assert.deepEqual(after({ f: "\uFEFFa\r\nb\r\nc\nd" }, swap("f", "a\nb", "1\n2\n3")), {
    f: "\uFEFF1\r\n2\r\n3\r\nc\nd",
  });
  assert.deepEqual(after({ f: "a\r\nb" }, swap("f", "\r\n", "\n")), { f: "a\nb" });
  assert.deepEqual(after({ f: "\uFEFFa\r\n" }, { kind: "delete", path: "f", expected: "a\n" }), { f: undefined });
  const [{ after: bytes }] = resolve({ f: [0xe9, 0x61, 0xff] }, swap("f", "a", "b")).changes;
  assert.deepEqual([...bytes], [0xe9, 0x62, 0xff]);
});

Deno.test("create needs an empty place, and delete the expected text", () => {
  assert.match(after({ f: "" }, { kind: "create", path: "./f", content: "x" }), /there already/);
  assert.match(after({ f: "a" }, { kind: "delete", path: "f", expected: "b" }), /does not have the text/);
  assert.match(after({}, swap("f", "a", "b")), /no file f/);
});

Deno.test("a git diff may create, delete and rename, drift in its line numbers, and never leave the root", () => {
  const diff = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n a\n-b\n+B\n" +
    "diff --git a/new b/new\nnew file mode 100644\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+n\n" +
    "diff --git a/old b/old\ndeleted file mode 100644\n--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-o\n" +
    "diff --git a/from b/to\nsimilarity index 100%\nrename from from\nrename to to\n";
  const files = { f: "x\r\nx\r\na\r\nb\r\n", old: "o\n", from: "m\n" };
  assert.deepEqual(after(files, patch(diff)), {
    f: "x\r\nx\r\na\r\nB\r\n",
    new: "n\n",
    old: undefined,
    from: undefined,
    to: "m\n",
  });
  assert.match(after({ ...files, f: "a\nc\n" }, patch(diff)), /hunk at line 1/);
  assert.match(after({}, patch("--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+n\n")), /outside the source root/);
});

Deno.test("property: the diff of two texts, a library's or Heni's own, turns one into the other", () => {
  const text = fc.array(fc.constantFrom("a\n", "b\n", "é\n", "\n", "-- c\n", "d"), { maxLength: 14 }).map((parts) =>
    parts.join("")
  );
  fc.assert(
    fc.property(text, text, fc.nat(3), (one, other, context) => {
      fc.pre(one !== other);
      assert.deepEqual(after({ f: one }, patch(createTwoFilesPatch("a/f", "b/f", one, other, "", "", { context }))), {
        f: other,
      });
      const { diff } = describeChanges([{ path: "f", before: Buffer.from(one), after: Buffer.from(other) }]);
      assert.deepEqual(after({ f: one }, patch(diff)), { f: other });
    }),
    { seed: 15, numRuns: 1500 },
  );
});
