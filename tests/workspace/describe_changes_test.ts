import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fc from "npm:fast-check@4.11.0";
import { structuredPatch } from "npm:diff@10.0.1";
import { describeChanges } from "../../src/workspace/describe_changes.ts";

const change = (before, after, path = "f") => ({
  path,
  before: before && Buffer.from(before),
  after: after && Buffer.from(after),
});
const numbers = (count, prefix = "") => Array.from({ length: count }, (_, index) => `${prefix}${index + 1}\n`);

Deno.test("a change is shown with two lines of context, and without line ends or a byte-order mark", () => {
  const text = "\uFEFF" + numbers(9).join("").replaceAll("\n", "\r\n");
  assert.deepEqual(describeChanges([change(text, text.replace("5", "5é"))]), {
    diff: "--- a/f\n+++ b/f\n@@ -3,5 +3,5 @@\n 3\n 4\n-5\n+5é\n 6\n 7\n",
    line: 5,
  });
  assert.match(describeChanges([change(text, text.replace("1", "0"))]).diff, /@@\n-1\n\+0\n 2\n 3\n$/);
});

Deno.test("new and deleted files follow each other, and the line is the first file's", () => {
  assert.deepEqual(describeChanges([change(undefined, "a\n", "new"), change("b\n", undefined, "old")]), {
    diff: "--- /dev/null\n+++ b/new\n@@ -0,0 +1,1 @@\n+a\n--- a/old\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-b\n",
    line: 1,
  });
});

Deno.test("one of many equal lines may come or go", () => {
  const [fewer, more] = [19, 20].map((count) => "a\n".repeat(count));
  assert.match(describeChanges([change(more, fewer)]).diff, /@@ -18,3 \+18,2 @@\n a\n a\n-a\n$/);
  assert.match(describeChanges([change(fewer, more)]).diff, /@@ -18,2 \+18,3 @@\n a\n a\n\+a\n$/);
  assert.match(describeChanges([change(more + "z\n", fewer + "z\n")]).diff, /@@\n a\n a\n-a\n z\n$/);
});

Deno.test("no change has no diff", () => {
  assert.deepEqual(describeChanges([]), { diff: undefined, line: undefined });
});

Deno.test("a long diff is cut, and one that is too costly to find only names its file", () => {
  const { diff } = describeChanges([change("a\n", "b".repeat(30_000))]);
  assert.match(diff, /^--- a\/f[^]{19000,20000}\n\[\.\.\.\]\n$/);
  assert.equal(describeChanges([change("a\n", numbers(2001).join(""))]).diff, "--- a/f\n+++ b/f\n");
});

Deno.test("property: a change to one line is shown as a diff of the whole files would show it", () => {
  const edit = fc.constantFrom(
    () => "",
    (line) => "x" + line,
    (line) => line.replace("\n", "x\n"),
    (line) => "x\n" + line,
  );
  fc.assert(
    fc.property(fc.nat(8), fc.constantFrom("", "\n"), edit, (index, top, edited) => {
      const lines = numbers(9);
      const [one, other] = [lines, lines.with(index, edited(lines[index]))].map((each) => top + each.join(""));
      const [hunk] = structuredPatch("", "", one, other, "", "", { context: 2 }).hunks;
      const { diff, line } = describeChanges([change(one, other)]);
      assert.deepEqual(diff.split("\n").slice(3, -1), hunk.lines);
      assert.equal(line, index + 1 + top.length);
    }),
    { seed: 16, numRuns: 300 },
  );
});
