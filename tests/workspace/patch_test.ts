import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fc from "npm:fast-check@4.11.0";
import { createTwoFilesPatch } from "npm:diff@10.0.1";
import { describeChanges } from "../../src/workspace/describe_changes.ts";
import { after, patch, resolve } from "./edit_support.ts";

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

/** A test for each row: the files, the patch, and the changed files or facts of the reason. */
function rules(subject, rows) {
  for (const [rule, [files, content, expected]] of Object.entries(rows)) {
    Deno.test(`${subject}: ${rule}`, () =>
      (expected instanceof RegExp ? assert.match : assert.deepEqual)(after(files, patch(content)), expected));
  }
}

const NO_END = "\\ No newline at end of file\n";
const A_TO_B = "@@ -1 +1 @@\n-a\n+b\n";
const ADDS = "@@ -0,0 +1 @@\n+n\n";
const REMOVES = "@@ -1 +0,0 @@\n-a\n";
const plain = (from, to, hunks) => `--- ${from}\n+++ ${to}\n${hunks}`;
const onF = (hunks) => plain("a/f", "b/f", hunks);
const git = (from, to, ...lines) => [`diff --git ${from} ${to}`, ...lines].join("\n");
const gitChange = (from, to) => git(from, to, plain(from, to, A_TO_B));
const gitNew = (from, to, hunks = ADDS, mode = "100644") =>
  git(from, to, `new file mode ${mode}`, plain("/dev/null", to, hunks));
const moved = (how, from, to) => git(`a/${from}`, `b/${to}`, `${how} from ${from}`, `${how} to ${to}`, "");
const hunk = (
  text,
  hunks,
  expected,
) => [{ f: text }, onF(hunks), expected instanceof RegExp ? expected : { f: expected }];

rules("a hunk's place", {
  "the stated line wins": hunk("a\na\na\n", "@@ -2 +2 @@\n-a\n+b\n", "a\nb\na\n"),
  "else the nearest, before it": hunk("a\nx\nx\na\n", "@@ -2 +2 @@\n-a\n+b\n", "b\nx\nx\na\n"),
  "else the nearest, after it": hunk("a\nx\nx\na\n", "@@ -3 +3 @@\n-a\n+b\n", "a\nx\nx\nb\n"),
  "however far off the line is": hunk("a\nx\n", "@@ -90 +90 @@\n-a\n+b\n", "b\nx\n"),
  "a later hunk drifts with the one before": hunk(
    "x\nx\nx\nm\na\nx\na\n",
    "@@ -2 +2 @@\n-m\n+M\n@@ -5 +5 @@\n-a\n+b\n",
    "x\nx\nx\nM\na\nx\nb\n",
  ),
  "hunks out of order go to their own lines": hunk(
    "a\nm\na\n",
    "@@ -2 +2 @@\n-m\n+M\n" + A_TO_B,
    "b\nM\na\n",
  ),
  "no two hunks take the same line": hunk("a\nx\n", A_TO_B + A_TO_B, /^f: .*line 1 matches 0 times.*overlaps/),
  "one without context goes where it says": hunk("a\nb\n", "@@ -1,0 +2 @@\n+n\n", "a\nn\nb\n"),
  "one without context drifts only with others": hunk("x\na\ny\n", A_TO_B + "@@ -2,0 +3 @@\n+n\n", "x\nb\ny\nn\n"),
  "one without context has no place past the end": hunk("a\n", "@@ -2,0 +3 @@\n+n\n", /line 3 matches 0 times/),
  "nothing is added to an unfinished line": hunk("a", "@@ -1,0 +2 @@\n+n\n", /how the file ends/),
  "an unfinished line is not added before another": hunk("a\nc\n", A_TO_B + NO_END, /how the file ends/),
  "nor before the line that it replaces": hunk("a\nc\n", `@@ -1 +1 @@\n+b\n${NO_END}-a\n`, /how the file ends/),
  "it goes to the end instead": hunk("a\nc\na\n", A_TO_B + NO_END, "a\nc\nb"),
  "a missing last line end must be stated": hunk("a", A_TO_B, /only in white space/),
  "white space counts": hunk("x\na \t\ny\n", A_TO_B, /only in white space[^]*f:2/),
  "other text is shown": hunk("xa\nax\n", A_TO_B, /0 times\.\nThe closest text is at f:1[^]*- a\n\+ xa/),
  "several lines are shown": hunk("a\nc\n", "@@ -1,2 +1 @@\n a\n-b\n", /times\.\n.*\n {2}a\n- b\n\+ c$/),
});

rules("a patch's bytes", {
  "each new line takes the end of the one it replaces": hunk(
    "x\na\r\ny\r\nc\n",
    "@@ -1,4 +1,4 @@\n x\n-a\n+b\n y\n-c\n+d\n",
    "x\nb\r\ny\r\nd\n",
  ),
  "a new first line takes that of the next": hunk("a\r\n", ADDS, "n\r\na\r\n"),
  "new last lines take that of the last finished one": hunk(
    "x\r\na",
    `@@ -2 +2,2 @@\n-a\n${NO_END}+b\n+c\n${NO_END}`,
    "x\r\nb\r\nc",
  ),
  "a file with no line end gets LF": hunk("", ADDS, "n\n"),
  "the byte-order mark stays first": hunk("\uFEFFa\n", "@@ -1 +1,2 @@\n+n\n a\n", "\uFEFFn\na\n"),
  "a patch may show the mark and CRLF": hunk("\uFEFFa\r\n", "@@ -1 +1 @@\n-\uFEFFa\r\n+\uFEFFb\r\n", "\uFEFFb\r\n"),
  "a patch of such a file fits one without them": hunk("a\n", "@@ -1 +1 @@\n-\uFEFFa\r\n+\uFEFFb\r\n", "b\n"),
  "a new file has the mark and the ends that the patch shows": [
    {},
    gitNew("a/n", "b/n", `@@ -0,0 +1,3 @@\n+\uFEFFé\r\n+b\n+c\n${NO_END}`),
    { n: "\uFEFFé\r\nb\nc" },
  ],
  "a patch saved with CRLF and a mark is the same patch": [
    { f: "a\n", old: "m" },
    "\uFEFF" +
    (gitChange("a/f", "b/f") + gitNew("a/n", "b/n") + moved("rename", "old", "new")).replaceAll("\n", "\r\n"),
    { f: "b\n", n: "n\n", old: undefined, new: "m" },
  ],
  "also one without a hunk": [
    { old: "m" },
    "\uFEFF" + moved("rename", "old", "new").replaceAll("\n", "\r\n"),
    { old: undefined, new: "m" },
  ],
  "a terminal's colours are dropped": [{ f: "a\n" }, onF(A_TO_B).replace(/.+/g, "\x1b[1;31m$&\x1b[m"), { f: "b\n" }],
  "a file's own colours are text": hunk("a\n", "@@ -1 +1 @@\n-a\n+\x1b[1m@@ b\n", "\x1b[1m@@ b\n"),
  "blank context may have lost its space": hunk("\na\n", "@@ -1,2 +1,2 @@\n\n-a\n+b\n", "\nb\n"),
  "blank context at the end may be gone": hunk("a\n\n\n\n", "@@ -1,4 +1,4 @@\n-a\n+b ", "b \n\n\n\n"),
  "blank lines may follow": hunk("a\n", A_TO_B + "  \n", "b\n"),
});

const DATE = "\t2020-02-02 10:00:00.000000000 +0100";
const NEVER = "\t1969-12-31 19:00:00.000000000 -0500";

rules("a patch's files", {
  "names may be bare": [{ "a/f": "a\n", f: "a\n" }, plain("a/f", "a/f", A_TO_B), { "a/f": "b\n" }],
  "a bare name may be new": [{}, plain("/dev/null", "c/n", ADDS), { "c/n": "n\n" }],
  "a bare name may be gone": [{ "c/f": "\uFEFFa\r\n" }, plain("c/f", "/dev/null", REMOVES), { "c/f": undefined }],
  "a/ and b/ are dropped": [
    { f: "a\n" },
    plain("a/f", "/dev/null", REMOVES) + plain("/dev/null", "b/n", ADDS),
    { f: undefined, n: "n\n" },
  ],
  "git's other prefixes are dropped": [
    { f: "a\n", g: "a\n" },
    gitChange("i/f", "w/f") + gitChange("1/g", "2/g") + gitNew("c/n", "i/n"),
    { f: "b\n", g: "b\n", n: "n\n" },
  ],
  "git diff -R": [{ f: "a\n" }, gitChange("b/f", "a/f") + gitNew("b/n", "a/n"), { f: "b\n", n: "n\n" }],
  "git diff --no-prefix": [
    { "a/f": "a\n", old: "m" },
    gitChange("a/f", "a/f") + gitNew("b/n", "b/n") + git("old", "new", "rename from old", "rename to new"),
    { "a/f": "b\n", "b/n": "n\n", old: undefined, new: "m" },
  ],
  "a rename under --no-prefix": [
    { "lib/f": "a\n" },
    git("lib/f", "c/g", "rename from lib/f", "rename to c/g", plain("lib/f", "c/g", A_TO_B)),
    { "lib/f": undefined, "c/g": "b\n" },
  ],
  "a rename under --no-prefix, in a folder named like a prefix": [
    { "c/f": "a\n" },
    git("c/f", "c/g", "rename from c/f", "rename to c/g", plain("c/f", "c/g", A_TO_B)),
    { "c/f": undefined, "c/g": "b\n" },
  ],
  "a diff that a new file holds is only text": [
    {},
    gitNew("a/n", "b/n", "@@ -0,0 +1,2 @@\n+diff --git f f\n+GIT binary patch\n"),
    { n: "diff --git f f\nGIT binary patch\n" },
  ],
  "git diff --no-index renames nothing": [{ f: "a\n" }, gitChange("a/f", "b/tmp/copy"), { f: "b\n" }],
  "diff -u f.orig f": [{ f: "a\n", "f.orig": "a\n" }, plain("f.orig" + DATE, "f" + DATE, A_TO_B), { f: "b\n" }],
  "diff -u f /tmp/f": [{ "d/f": "a\n" }, plain("d/f", "/tmp/g", A_TO_B), { "d/f": "b\n" }],
  "diff -ru ../old new": [{ "d/f": "a\n" }, plain("../old/d/f", "new/d/f", A_TO_B), { "d/f": "b\n" }],
  "diff -N creates and deletes": [
    { f: "a\n" },
    plain("a/f" + DATE, "b/f" + NEVER, REMOVES) + plain("a/n" + NEVER, "b/n" + DATE, ADDS),
    { f: undefined, n: "n\n" },
  ],
  "diff -N does not guess where a new file goes": [{}, plain("old/n" + NEVER, "new/n" + DATE, ADDS), /no file new\/n/],
  "a file may be emptied": [{ f: "a\n" }, plain("f" + DATE, "f" + DATE, REMOVES), { f: "" }],
  "a file may really be of 1970": [
    { f: "a\nx\na\n" },
    plain("f" + NEVER, "f" + NEVER, REMOVES + "@@ -3 +2 @@\n-a\n+b\n"),
    { f: "x\nb\n" },
  ],
  "quoted names": [{ "é f": "a\n" }, gitChange('"a/\\303\\251 f"', '"b/\\303\\251 f"'), { "é f": "b\n" }],
  "empty files come and go": [
    { f: "" },
    git("a/f", "b/f", "deleted file mode 100644", git("a/n", "b/n", "new file mode 100644")),
    { f: undefined, n: "" },
  ],
  "a copy is of the file as it was before the patch": [
    { f: "a\n" },
    gitChange("a/f", "b/f") + moved("copy", "f", "g"),
    { f: "b\n", g: "a\n" },
  ],
  "a series changes one file again and again": [
    { f: "a\n" },
    `Subject: one\n\n${gitChange("a/f", "b/f")}-- \n2.40\n\nSubject: two\n\n${moved("rename", "f", "g")}`,
    { f: undefined, g: "b\n" },
  ],
});

rules("a patch is invalid", {
  "without a hunk": [{ f: "a\n" }, "change a to b\n", /no hunk/],
  "without a file": [{ f: "a\n" }, A_TO_B, /names no file/],
  "without line numbers": hunk("a\n", A_TO_B + onF(A_TO_B + "@@ @@\n-a\n+b\n"), /without line numbers/),
  "with wrong counts": hunk("a\n", A_TO_B + "+c\n", /cannot be read: .*line 3/),
  "with CR line ends": [{ f: "a\n" }, onF(A_TO_B).replaceAll("\n", "\r"), /CR alone/],
  "for a missing file": [{ f: "a\n" }, plain("a/d/f", "b/d/f", A_TO_B), /no file d\/f/],
  "for a new file that is there": [{ n: "" }, gitNew("a/n", "b/n"), /n cannot be created/],
  "for a new file with old lines": [{}, gitNew("a/n", "b/n", A_TO_B), /creates n, yet expects/],
  "for a rename onto a file": [{ f: "", g: "" }, moved("rename", "f", "g"), /g cannot be created/],
  "for a deletion that leaves lines": [{ f: "a\nb\n" }, plain("f", "/dev/null", REMOVES), /deletes f, .*more lines/],
  "for a binary file": [{ f: "a\n" }, "Binary files a/x and b/x differ\n" + onF(A_TO_B), /binary file.*b\/x/],
  "for git's binary data": [{}, git("a/x", "b/x", "new file mode 100644", "GIT binary patch"), /binary file/],
  "for a change of mode": [{ f: "" }, git("a/f", "b/f", "old mode 100644", "new mode 100755"), /mode of f/],
  "for a link": [{}, gitNew("a/n", "b/n", ADDS, "120000"), /n a link/],
});

Deno.test("a file keeps its mode when it is renamed or copied, and a new one has the stated mode", () => {
  const content = moved("copy", "f", "g") + moved("rename", "f", "h") + gitNew("a/n", "b/n", ADDS, "100755");
  const modes = resolve({ f: "" }, patch(content)).changes.map(({ path, mode }) => [path, mode]);
  assert.deepEqual(modes, [["f", undefined], ["g", 0o750], ["h", 0o750], ["n", 0o755]]);
});
