import fc from "npm:fast-check@4.11.0";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { evidenceOfReports } from "../../src/suites/junit/evidence.ts";
import { readJUnit } from "../../src/suites/junit/reader.ts";

const evidenceOf = (xml: string | Uint8Array) => evidenceOfReports([readJUnit(Buffer.from(xml))!], "/work space");
const outcomes = (xml: string | Uint8Array) =>
  evidenceOf(xml).tests.map((t) => `${t.id}: ${t.failure?.kind ?? t.status}`);
const suite = (body: string) => `<testsuite name="S">${body}</testsuite>`;

Deno.test("junit reader: IDs come from the class or the nearest suite, and repeats are numbered", () => {
  const xml = `<testsuites><testsuite name="outer"><testsuite name="inner">
    <testcase name="a/b"/><testcase classname="p.C" name="twin"/><testcase classname="p.C" name="twin"><skipped/></testcase>
    </testsuite><testcase classname="/work space/t.js" name="x" status="notrun"/></testsuite><testcase name="bare"/></testsuites>`;
  assert.deepEqual(outcomes(xml), [
    "inner/a~1b: passed",
    "p.C/twin: passed",
    "p.C/twin~2: skipped",
    "t.js/x: skipped",
    "bare: passed",
  ]);
});

Deno.test("junit reader: only the first try counts", () => {
  const tries = suite(`
    <testcase name="flaky"><flakyError type="java.io.IOException"><stackTrace>lost</stackTrace></flakyError>
      <flakyFailure type="java.lang.AssertionError"/></testcase>
    <testcase name="rerun"><failure type="java.lang.AssertionError"/><rerunError type="java.io.IOException"/></testcase>`);
  assert.deepEqual(outcomes(tries), ["S/flaky: error", "S/rerun: assertion"]);
  assert.equal(evidenceOf(tries).tests[0].failure?.message, "lost");
});

Deno.test("junit reader: a failure is an assertion unless it shows an exception or a signal", () => {
  const kinds = {
    assertion: [
      "<failure/>",
      '<failure type="org.opentest4j.AssertionFailedError" message="Unexpected exception thrown: java.io.IOException"/>',
      '<failure type="org.junit.ComparisonFailure"/>',
      '<failure type="PHPUnit\\Framework\\ExpectationFailedException"/>',
      '<failure message="expected TypeError, or SIGABRT"/>',
      '<failure message="Error count was 3"/>',
      '<failure message="signal strength was 3"/>',
      '<failure message="Illegal moves must be refused"/>',
      '<failure message="config.Limit: got 3, want 4" type="FAIL">limit_test.c:3</failure>',
      '<failure message="assert 1 == 2">E  assert 1 == 2\n\ntest_a.py:3: AssertionError</failure>',
      '<failure message="Failed: DID NOT RAISE">test_a.py:3: Failed</failure>',
      "<failure><![CDATA[Error: expect(received).toBe(expected)]]></failure>",
      '<failure type="testCodeFailure" message="1 == 2">[Error [ERR_TEST_FAILURE]: 1 == 2] {\n  cause: AssertionError [ERR_ASSERTION]: 1 == 2</failure>',
    ],
    error: [
      '<error type="java.lang.AssertionError"/>',
      '<failure type="java.lang.NullPointerException" message="expected a value"/>',
      '<failure type="java.lang.IllegalStateException" message="assertion failed"/>',
      '<failure type="com.acme.assertions.ParseException"/>',
      '<failure type="com.acme.Refused"/>',
      '<failure type="TypeError" message="x is not a function"/>',
      "<failure message=\"NameError: name 'x' is not defined\"/>",
      '<failure message="shop.Refused: no">test_a.py:3: Refused</failure>',
      '<failure message="Uncaught RangeError: no"/>',
      '<failure message="System.NullReferenceException : Object reference not set"/>',
      "<failure>TypeError: x is not a function\n    at a.js:1:1</failure>",
      '<failure type="testCodeFailure" message="x is not defined">[Error [ERR_TEST_FAILURE]: x] {\n  cause: ReferenceError [Error]: x</failure>',
      '<failure message="Failed">=== RUN TestA\npanic: runtime error: index out of range</failure>',
      '<failure message="unknown file&#10;C++ exception with description &quot;no&quot; thrown in the test body."/>',
      '<failure type="test abort" message="process aborted with signal 6"/>',
      '<failure type="SIGSEGV"/>',
      '<failure message="SEGFAULT"/>',
      '<failure message="Received signal 11 (Segmentation fault)"/>',
      '<failure message="the test died: SIGABRT"/>',
      '<failure message="signal: killed"/>',
    ],
    timeout: [
      '<error type="java.util.concurrent.TimeoutException" message="slow() timed out after 1 second"/>',
      '<error type="org.junit.runners.model.TestTimedOutException"/>',
      '<failure type="testTimeoutFailure"/>',
    ],
    hook: ['<error message="failed on setup with &quot;assert 0&quot;"/>', '<failure type="hookFailed"/>'],
  };
  for (const [kind, elements] of Object.entries(kinds)) {
    for (const element of elements) {
      assert.deepEqual(outcomes(suite(`<testcase name="t">${element}</testcase>`)), [`S/t: ${kind}`], element);
    }
  }
});

Deno.test("junit reader: a trace that shows a set-up method is a hook's", () => {
  const java = (...methods: string[]) => methods.map((method) => `\n\tat ${method}(A.java:1)`).join("");
  const invoked = (method: string) => java("p.Checks.same", method, "java.base/java.lang.reflect.Method.invoke");
  const python = (...names: string[]) =>
    `Traceback (most recent call last):${names.map((name) => `\n  File "t.py", line 1, in ${name}\n    x`).join("")}`;
  const rows = [
    ["fits()", invoked("p.C.openBox"), "hook"],
    ["fits(int)[2]", invoked("p.Base.setUp"), "hook"],
    ["fits", invoked("p.C.tearDown"), "hook"],
    ["fits", java("p.C.open", "org.junit.internal.runners.statements.RunBefores.invokeMethod"), "hook"],
    ["fits", java("_callCircusHook "), "hook"],
    ["test_fits", python("setUp", "check"), "hook"],
    ["fits()", invoked("p.C.fits"), "assertion"],
    ["fits()", java("p.C.setUp") + invoked("p.C.fits"), "assertion"],
    ["fits()", invoked("p.C.callback") + invoked("p.C.fits"), "assertion"],
    ["starts empty", invoked("p.C.initialState"), "assertion"],
    ["fits", java("p.C.fits", "org.junit.internal.runners.statements.RunBefores.evaluate"), "assertion"],
    ["test_fits", python("test_fits", "setUp"), "assertion"],
  ];
  for (const [name, trace, kind] of rows) {
    const failure = `<failure type="AssertionError" message="no">${trace}</failure>`;
    const xml = suite(`<testcase classname="p.C" name="${name}">${failure}</testcase>`);
    assert.deepEqual(outcomes(xml), [`p.C/${name}: ${kind}`], trace);
  }
});

Deno.test("junit reader: a hook with an entry of its own taints the failures beside it", () => {
  const entry = (group: string, name: string, body = "<failure/>") =>
    `<testcase classname="${group}" name='${name}'>${body}</testcase>`;
  const xml = suite([
    entry("py", "a"),
    entry("py", "a", '<error message="failed on teardown with &quot;assert 0&quot;"/>'),
    entry("py", "b"),
    entry("js", "a"),
    entry("js", "b", ""),
    entry("js", '"after all" hook'),
  ].join(""));
  assert.deepEqual(outcomes(xml), [
    "py/a: hook",
    "py/a~2: hook",
    "py/b: assertion",
    "js/a: hook",
    "js/b: passed",
    'js/"after all" hook: hook',
  ]);
});

Deno.test("junit reader: what fails outside a test is a problem", () => {
  const { tests, problems } = evidenceOf(
    suite(
      '<error message="boom"/><testcase name="test_a"><error message="collection failure">SyntaxError</error></testcase>',
    ),
  );
  assert.deepEqual([tests, problems.map(({ kind }) => kind)], [[], ["load", "stray"]]);
  assert.equal(readJUnit(Buffer.from("<project/>")), undefined);
});

Deno.test("junit reader: encodings, line ends and colours change nothing", () => {
  const body = suite('\n<testcase name="café"><failure message="\x1b[31mno&#27;[0m"/></testcase>\n');
  const declared = (name: string) => `<?xml version="1.0" encoding="${name}"?>\n${body}`;
  const utf16 = Buffer.from(`\ufeff${declared("UTF-16")}`, "utf16le");
  const forms = [
    `\ufeff${declared("UTF-8")}`.replaceAll("\n", "\r\n"),
    `\n${declared("utf-8")}`,
    declared("UTF-16"),
    Buffer.from(declared("ISO-8859-1"), "latin1"),
    utf16,
    Buffer.from(utf16).swap16(),
  ];
  for (const form of forms) assert.deepEqual(outcomes(form), ["S/café: assertion"]);
});

Deno.test("junit reader: any name comes back, and no cut-off report is read", () => {
  const escaped = (text: string) => text.replace(/[<>&"\t\n\r]/g, (char) => `&#${char.charCodeAt(0)};`);
  const name = fc.string({ unit: fc.oneof(fc.constantFrom(...'<>&"\t\n\r ]'), fc.string({ unit: "grapheme" })) });
  const property = fc.property(fc.array(name, { maxLength: 4 }), fc.nat(), (names, cut) => {
    const bytes = Buffer.from(suite(names.map((each) => `<testcase name="${escaped(each)}"/>`).join("")));
    assert.deepEqual(readJUnit(bytes)?.cases.map((each) => each.name), names);
    assert.throws(() => readJUnit(bytes.subarray(0, cut % bytes.length)));
  });
  fc.assert(property, { seed: 1 });
});
