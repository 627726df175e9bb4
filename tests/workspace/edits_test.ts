import assert from "node:assert/strict";
import { resolveEdits } from "../../src/workspace/edits.ts";
import { after, replace, resolve } from "./edit_support.ts";

const create = (path, content = "") => ({ kind: "create", path, content });
const remove = (path, expected) => ({ kind: "delete", path, expected });

Deno.test("an anchor must occur exactly as often as declared", () => {
  assert.match(after({ f: "a\na\n" }, replace("f", "a", "b")), /occurs 2 times, not 1\. It is on line 1, 2/);
  assert.deepEqual(after({ f: "aaaaa" }, replace("f", "aa", "$&", { occurrences: 2 })), { f: "$&$&a" });
  assert.match(
    after({ f: "x\nif (n <= 3) {\n" }, replace("f", "n < 3", "y")),
    /0 times[^]*f:2[^]*- n < 3\n\+ if \(n <= 3\) \{/,
  );
});

Deno.test("edits that leave every byte as it was are invalid", () => {
  assert.match(after({ f: "a" }, replace("f", "a", "b"), replace("f", "b", "a")), /every byte/);
});

Deno.test("text typed with LF fits a CRLF file, and every other byte stays", () => {
  assert.deepEqual(after({ f: "\uFEFFa\r\nb\r\nc\nd" }, replace("f", "a\nb", "1\n2\n3")), {
    f: "\uFEFF1\r\n2\r\n3\r\nc\nd",
  });
  assert.deepEqual(after({ f: "a\r\nb" }, replace("f", "\r\n", "\n")), { f: "a\nb" });
  assert.deepEqual(after({ f: "\uFEFFa\r\n" }, { kind: "delete", path: "f", expected: "a\n" }), { f: undefined });
  const [{ after: bytes }] = resolve({ f: [0xe9, 0x61, 0xff] }, replace("f", "a", "b")).changes;
  assert.deepEqual([...bytes], [0xe9, 0x62, 0xff]);
});

Deno.test("create needs an empty place, and delete the expected text", () => {
  assert.match(after({ f: "" }, { kind: "create", path: "./f", content: "x" }), /there already/);
  assert.match(after({ f: "a" }, { kind: "delete", path: "f", expected: "b" }), /does not have the text/);
  assert.match(after({}, replace("f", "a", "b")), /no file f/);
});

const REPLACEMENTS = {
  "new lines take the CRLF of their place": ["a\nb\r\nc\n", "b", "1\n2", "a\n1\r\n2\r\nc\n"],
  "new lines take the LF of their place": ["a\r\nb\nc\r\n", "b", "1\n2", "a\r\n1\n2\nc\r\n"],
  "an unfinished last line takes the end of the one before": ["a\nb\r\nc", "c", "1\n2", "a\nb\r\n1\r\n2"],
  "an anchor that starts with a line end takes all of it": ["a\r\nb\r\n", "\nb", "", "a\r\n"],
  "the file's first line end counts too": ["\na\r\n", "\na", "\n\nb", "\n\nb\r\n"],
  "text typed with CRLF fits an LF file": ["a\nb\n", "a\r\nb", "1\r\n2", "1\n2\n"],
  "a CRLF may be put into an LF file": ["a\nb\n", "a\n", "a\r\n", "a\r\nb\n"],
  "a lone CR is no line end": ["a\rb\r\n", "b\n", "c\n", "a\rc\r\n"],
  "text is UTF-8": ["é😀\r\nü", "😀\nü", "ß", "éß"],
};

for (const [rule, [text, old, fresh, expected]] of Object.entries(REPLACEMENTS)) {
  Deno.test(`replace: ${rule}`, () => assert.deepEqual(after({ f: text }, replace("f", old, fresh)), { f: expected }));
}

Deno.test("every occurrence is replaced, each with its own line end", () => {
  assert.deepEqual(after({ f: "a\nb a\r\nb." }, replace("f", "a\nb", "1\n2", { occurrences: 2 })), {
    f: "1\n2 1\r\n2.",
  });
});

Deno.test("a wrong count is shown with the first places, and the first one's line", () => {
  const reason = (f, occurrences) => after({ f }, replace("f", "a", "b", { occurrences }));
  assert.match(reason("x\n  é a \n", 2), /^f: .* 1 time, not 2\. .*line 2, .*: é a$/);
  assert.match(reason("aa\n" + "a\n".repeat(20), 1), /22 times.*line 1, 2, 3, 4, 5, 6, 7, 8, 9, first/);
  assert.ok(reason("a".repeat(5000), 1).length < 400);
});

Deno.test("edits apply in order, each to the result of the one before, and the one that fails is named", () => {
  const edits = [create("n", "é"), replace("./n", "é", "b"), remove("f", "a"), create("f", "c")];
  assert.deepEqual(after({ f: "a" }, ...edits), { n: "b", f: "c" });
  assert.match(after({ f: "x" }, ...edits), /^Edit 3: f /);
  assert.match(after({ f: "a" }, remove("f", "a"), replace("f", "a", "b")), /^Edit 2: .*no file f/);
});

Deno.test("a file that ends up as it was is no change, and a control has none", () => {
  assert.deepEqual(after({ f: "a" }, create("n"), create("m"), remove("n", ""), remove("f", "a"), create("f", "a")), {
    m: "",
  });
  assert.deepEqual(resolve({}), { changes: [] });
});

Deno.test("a change holds the bytes before and after, and leaves the mode of its file alone", () => {
  const [{ before, after, mode }] = resolve({ f: "a" }, replace("f", "a", "b")).changes;
  assert.deepEqual([String(before), String(after), mode], ["a", "b", undefined]);
});

Deno.test("a new file is neither above nor below another", () => {
  for (const [one, other] of [["d/e", "d"], ["d", "d/e"], ["d", "d/e/f"]]) {
    assert.match(after({}, create(one), create(other)), new RegExp(`${other} cannot be created`));
  }
  assert.deepEqual(after({}, create("de/f"), create("d"), create("dd/f")), { "de/f": "", d: "", "dd/f": "" });
  assert.deepEqual(after({}, create("d"), remove("d", ""), create("d/e")), { "d/e": "" });
});

Deno.test("a path names a file inside the source root", () => {
  for (const path of ["/etc/f", "..", "../f", "d/../../f"]) assert.match(after({}, create(path)), /outside the source/);
  for (const path of ["d/", ".", "d/.."]) assert.match(after({}, create(path)), /not a file's path/);
  assert.deepEqual(after({}, create("..f"), create("d../f")), { "..f": "", "d../f": "" });
});

Deno.test("what the snapshot bars is invalid, and a failure to read it is not", () => {
  const barred = { find: () => ({ kind: "barred", why: "d is a link" }) };
  assert.match(resolveEdits([create("d/f")], barred).invalid, /d\/f .*d is a link/);
  const unreadable = { find: () => Deno.readFileSync("") };
  assert.throws(() => resolveEdits([create("f")], unreadable), Deno.errors.NotFound);
});

/** The line and the diff of the passage that is offered for an anchor. */
function closest(f, old) {
  const [, header, ...diff] = after({ f }, replace("f", old, "")).split("\n");
  return [Number(/ f:(\d+) /.exec(header)[1]), ...diff];
}

Deno.test("the closest text is found by all of the anchor's lines, whatever their indentation and ends", () => {
  assert.deepEqual(closest("\uFEFFé\r\nzzz\r\né\r\n" + " ".repeat(40) + "two\r\né\r\ntwin", "\n\né\ntwo\n\n"), [
    3,
    "  é",
    "- two",
    "+ " + " ".repeat(40) + "two",
  ]);
  assert.deepEqual(closest("x\none", "one\ntwo"), [2, "  one", "- two", "+ "]);
  assert.equal(closest("limit\nlimit", "limes")[0], 1);
});

Deno.test("a line that holds nearly all of an anchor is closer than a short one, or a longer one", () => {
  assert.equal(closest("}\nreturn 1;\nif (size <= limit && isOpen) return;\n", "size < limit")[0], 3);
  assert.equal(closest("if (size <= limit) return;\nsize <= limit\n", "size < limit")[0], 2);
});

Deno.test("the closest text is short, and shows where a long anchor first differs", () => {
  const lines = Array.from({ length: 40 }, (_, index) => `line ${index + 1}`);
  const shown = (at) => closest("top\n" + lines.join("\n"), lines.with(at, "other").join("\n"));
  assert.deepEqual(shown(1).slice(0, 4), [2, "  line 1", "- other", "+ line 2"]);
  assert.deepEqual([shown(29)[0], shown(29)[1], ...shown(29).slice(-2)], [20, "  line 19", "- other", "+ line 30"]);
  assert.equal(shown(1).length, 14);
  assert.ok(closest("a".repeat(5000), "b".repeat(5000)).join("").length < 700);
});

Deno.test("a deletion that fails shows the closest text too", () => {
  assert.match(after({ f: "a\né\n" }, remove("f", "a\nè\n")), /f:1[^]*- è\n\+ é/);
});

Deno.test("a file in UTF-16 is named as such", () => {
  for (const f of [[0xff, 0xfe, 0x62, 0], [0xfe, 0xff, 0, 0x62]]) {
    assert.match(after({ f }, replace("f", "a", "")), /UTF-16/);
  }
  assert.match(after({ f: [0x62, 0xff, 0xfe] }, replace("f", "a", "")), /closest text/);
});
