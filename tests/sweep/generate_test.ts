import assert from "node:assert/strict";
import { Refusal } from "../../src/refusal.ts";
import { analyse } from "../../src/sweep/generate/mod.ts";
import { edit } from "./programs.ts";

const edits = (source, operator, path = "a.ts") =>
  analyse(path, source).faults.filter((fault) => !operator || fault.operator === operator)
    .map((fault) => edit(source, fault));

const OPERATORS = {
  ArithmeticOperator: {
    "a + b": ["a - b"],
    "(a) /* + */ % b": ["(a) /* + */ * b"],
    "a+-b": ["a- -b"],
    "a*/* c */b": ["a/ /* c */b"],
    'a + "b" + c': [],
  },
  ArrayDeclaration: {
    "x = [1]": ["x = []"],
    "x = []": ['x = ["Stryker was here"]'],
    "new Array(1, 2)": ["new Array()"],
    "Array()": ["Array([])"],
  },
  ArrowFunction: { "f = async (a) => a": ["f = () => undefined"], "f = () => undefined": [] },
  AssignmentOperator: { "a <<= 1": ["a >>= 1"], 'a ??= "b"': ['a &&= "b"'], 'a += "b"': [] },
  BlockStatement: {
    "if (a) { b } else {}": ["if (a) {} else {}"],
    "class A extends B { constructor(public a) { super() } }": [],
  },
  BooleanLiteral: {
    "x = true": ["x = false"],
    "x = !(a, b)": ["x = (a, b)"],
    "function f() { return!a }": ["function f() { return a }"],
    "function f() { return !\na }": ["function f() { return a }"],
    "!function () {}()": ["(function () {}())"],
    "a\n![b].c": ["a\n;[b].c"],
    "if (a) ![b].c": ["if (a) [b].c"],
  },
  CallExpression: { "if (a) f(b); else g(1 + 2);": ["if (a) ; else g(1 + 2);"], "throw new A(b);": [";"] },
  ConditionalExpression: {
    "if (a) b": ["if (true) b", "if (false) b"],
    "while (a < b) c": ["while (false) c"],
    "for (;;) a": ["for (; false;) a"],
    "for (a = (1);;) a": ["for (a = (1); false;) a"],
    "x = a < b || c": ["x = true", "x = false", "x = false || c"],
    "switch (a) { case (1): case 2: b; break; default: c }": [
      "switch (a) { case (1): case 2: default: c }",
      "switch (a) { case (1): case 2: b; break; default: }",
    ],
    "x = a < b++\n(c)": ["x = true;\n(c)", "x = false;\n(c)"],
    "while (false) a": [],
  },
  EqualityOperator: { "a < b": ["a <= b", "a >= b"], "a !== b": ["a === b"], "a<=!--b": ["a< !--b", "a>!--b"] },
  LogicalOperator: {
    "a && b && c": ["a && b || c", "(a || b) && c"],
    "a || b || c": ["(a || b) && c", "a && b || c"],
    "a ?? b ?? c ?? d": ["(a ?? b ?? c) && d", "((a ?? b) && c) ?? d", "(a && b) ?? c ?? d"],
    "x\na && b && c": ["x\na && b || c", "x\n;(a || b) && c"],
    "x;\na && b && c": ["x;\na && b || c", "x;\n(a || b) && c"],
    "x // y;\na && b && c": ["x // y;\na && b || c", "x // y;\n;(a || b) && c"],
  },
  MethodExpression: {
    "x = (a || b) // c\n  .filter(d).e": ["x = (a || b) // c\n  .e"],
    "x = a\n.trim() as B": ["x = a as B"],
    "x = a?.some(b)": ["x = a?.every(b)"],
    "x = (a.trim)()": ["x = (a)"],
    "x = a[trim]()": [],
    "x = { f() { super.trim() } }": [],
  },
  ObjectLiteral: { "f(() => ({ a }))": ["f(() => ({}))"], "const { a } = b": [] },
  OptionalChaining: { "a?.b?.[c]?.()": ["a?.b?.[c]()", "a?.b[c]?.()", "a.b?.[c]?.()"] },
  Regex: {
    "/^a+?$/g": ["/a+?$/g", "/^a$/g", "/^a+?/g"],
    "/[^\\d](?<!a)/": ["/[\\d](?<!a)/", "/[^\\D](?<!a)/", "/[^\\d](?<=a)/"],
    "/(^|,)\\p{L}/u": ["/(,)\\p{L}/u", "/(^|,)\\P{L}/u"],
    "/[\\q{ab}]/v": [],
    "/^/": [],
    "new RegExp('\\\\s')": ['new RegExp("\\\\S")'],
    "new RegExp('(')": [],
  },
  StringLiteral: {
    "x = 'a'": ["x = ''"],
    'x = ""': ['x = "Stryker was here!"'],
    "x = t`a${b}`": ["x = t``"],
    "x = { 'a': Symbol('b') }": [],
  },
  UnaryOperator: { "x = -a": ["x = +a"], "x = a-~-b": ["x = a- -b", "x = a-~+b"], "x = a+-b": ["x = a+ +b"] },
  UpdateOperator: { "a++": ["a--"], "a+--b": ["a+ ++b"] },
};

for (const [operator, cases] of Object.entries(OPERATORS)) {
  Deno.test(`${operator} makes exactly its edits`, () => {
    for (const [source, expected] of Object.entries(cases)) assert.deepEqual(edits(source, operator), expected, source);
  });
}

Deno.test("types, imports, module paths, directives, enums and decorators are left alone", () => {
  const source = `"use strict";
    import a from "a" with { type: "json" };
    import b = require("b");
    export { c as "d" } from "c";
    export * from "e";
    require("f");
    const g = await import("g", { with: { type: "json" } }), h = require(\`h\`);
    type I = "i" | true | -1 | \`j\${string}\`;
    interface K { "l": false }
    declare const m = "m";
    const enum N { O = 1 + 2, P = "p" }
    @q({ r: true }) class S<T = "t"> extends U<"u"> implements V<"v"> { declare w: "w"; x(@y("y") z: "z"): "z" {} }
    const aa = bb<"b">(cc as "c", <"d"> dd, ee satisfies "e");`;
  assert.deepEqual(edits(source), []);
  assert.deepEqual(edits('vi.mock("a", () => b);', "StringLiteral"), []);
});

Deno.test("each dialect parses", () => {
  const sources = {
    "a.jsx": 'x = <a b="c" d={1 + 2}>e</a>',
    "a.js": "function f(a: number): string { return <a>{1 + 2}</a> }",
    "a.tsx": "x = <T,>(a: T) => <A<T> {...(1 + 2)} />",
    "a.mts": "export @d class A { accessor b = <number> (1 + 2) }",
    "a.cjs": "with (a) b = 010; return 1 + 2",
    "a.mjs": "\uFEFF#!/usr/bin/env node\nawait using a = import.meta.b(1 + 2)",
  };
  for (const [path, source] of Object.entries(sources)) {
    assert.deepEqual(edits(source, "ArithmeticOperator", path), [source.replace("1 + 2", "1 - 2")], path);
  }
});

Deno.test("a file that does not parse is refused by name and line", () => {
  const refused = (pattern) => (error) => error instanceof Refusal && pattern.test(error.message);
  assert.throws(() => analyse("src/é a.ts", "let a;\r\n\r\nlet b = (;"), refused(/^src\/é a\.ts:3:10 does not parse/));
  assert.throws(() => analyse("a.js", "(".repeat(1e5)), refused(/^a\.js:1 is nested too deeply/));
});

Deno.test("locations count from 1, in the text as it is", () => {
  const [first, second] = analyse("a.js", "\uFEFFa + b;\r\n'😀', [\r\n1];").faults.filter((f) =>
    f.replacement !== "''"
  );
  assert.deepEqual(first.location, { start: { line: 1, column: 4 }, end: { line: 1, column: 5 } });
  assert.deepEqual(second.location, { start: { line: 2, column: 7 }, end: { line: 3, column: 3 } });
});

Deno.test("comments exclude code", () => {
  const kept = (source) =>
    analyse("a.ts", source).faults.map((fault) => `${fault.location.start.line} ${fault.operator}`);
  assert.deepEqual(
    kept(`// heni-ignore: a reason
      function f() {
        return 1 + 2;
      }
      a = 1 + 2; // heni-ignore
      class A {
        /* heni-ignore */
        // more words
        b() { return -1 }
        c = -1;
      }
      d = e
        // heni-ignore
        .trim()
        .slice(1);
      g = "// heni-ignore"; // heni-ignored`),
    ["10 UnaryOperator", "15 MethodExpression", "16 StringLiteral"],
  );
  assert.deepEqual(
    kept(`// Stryker disable next-line all: a reason
      a = -1;
      // Stryker disable UnaryOperator, booleanliteral
      a = -1 + !b;
      // Stryker restore next-line UnaryOperator
      a = -1;
      /* Stryker disable all */
      a = 1 + 2;
      // Stryker restore BooleanLiteral
      a = -1 + !b;
      // Stryker restore all
      a = -1;`),
    ["4 ArithmeticOperator", "6 UnaryOperator", "10 BooleanLiteral", "12 UnaryOperator"],
  );
});

Deno.test("IDs are unique, and survive edits elsewhere, other layout and other line ends", () => {
  const kept = "function f(a) {\n  if (a < 1) return true;\n  g(true);\n  g(true);\n}\n";
  const ids = (source, path = "src/é b.js") => analyse(path, source).faults.map(({ id }) => id);
  const before = ids(kept);
  for (const id of before) assert.match(id, /^[A-Za-z0-9_][A-Za-z0-9_.-]{1,30}$/);
  assert.equal(new Set([...before, ...ids(kept, "lib/é b.js")]).size, 2 * before.length);
  assert.deepEqual(ids(kept.replaceAll("\n", "\r\n\t")), before);
  assert.deepEqual(ids(kept.replace("f(", "h(") + kept).slice(before.length), before);
  const grown = ids(kept.replace("  if", "  h(true);\n  if"));
  assert.deepEqual(grown.slice(2), before.slice(1));
});

Deno.test("ten times the source is about ten times the output", () => {
  const size = (count) => {
    const line = (_, i) => `function f${i}(a) { while (a < ${i} && /^b+/.test(a)) a += [1].length; }\n`;
    const file = analyse("a.js", Array.from({ length: count }, line).join("") + `x = 1${" + 1".repeat(count)};`);
    return JSON.stringify(file.faults).length + file.instrument({ firstPoint: 0, traceFile: "t" }).length;
  };
  assert.ok(size(1000) < 11 * size(100));
});
