import assert from "node:assert/strict";
import { isAmong, narrow } from "../../src/evidence/narrow.ts";
import { fail, pass, ran } from "./support.ts";

Deno.test("a test that nobody asked for is not judged, nor the exit code that it causes", () => {
  const { suite } = ran([pass("a"), fail("b")]);
  const narrowed = narrow(suite, 1, ({ id }) => id === "a");
  assert.deepEqual([narrowed.exitCode, narrowed.suite.tests], [0, [pass("a")]]);
  assert.equal(narrow({ ...suite, problems: [{ kind: "stray", message: "" }] }, 1, ({ id }) => id === "a").exitCode, 1);
});

Deno.test("an exit code stays unless other tests' failures alone explain it", () => {
  const exitOf = (tests, exitCode) => narrow(ran(tests).suite, exitCode, ({ id }) => id !== "other").exitCode;
  assert.equal(exitOf([pass("a"), fail("b"), fail("other")], 1), 1);
  assert.equal(exitOf([pass("a"), pass("other")], 7), 7);
  assert.equal(exitOf([pass("a"), fail("other")], null), null);
});

Deno.test("some of the tests left out are kept, to offer in place of a misspelt ID", () => {
  const others = (tests) => narrow(ran(tests).suite, 0, ({ id }) => id === "a").suite.unselectedIds;
  assert.deepEqual(others([pass("a"), pass("b")]), ["b"]);
  assert.equal(others(Array.from({ length: 1001 }, (_, index) => pass(`t${index}`))).length, 1000);
});

Deno.test("a selected test brings its subtests, and no test whose name only starts the same", () => {
  const ids = ["f/a", "f/a/b/c", "f/ab", "f", "g/f/a", "/f/a"];
  assert.deepEqual(ids.filter((id) => isAmong(id, new Set(["f/a"]))), ["f/a", "f/a/b/c"]);
});
