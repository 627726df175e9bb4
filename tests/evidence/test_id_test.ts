import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { numberRepeats, possibleNames, testId } from "../../src/evidence/test_id.ts";

Deno.test("an ID is the file's path from the root and the escaped names", () => {
  assert.equal(testId("test/a.js", "a~1", "b/c"), "test/a.js/a~01/b~1c");
  assert.equal(testId("././test/a.js", "b"), "test/a.js/b");
  assert.equal(testId(".hidden/v1./a.js", "b"), ".hidden/v1./a.js/b");
  for (const root of [".", "./", ""]) assert.equal(testId(root, "TestA"), "TestA");
});

Deno.test("repeats are numbered from the second on, past any ID that a test has already", () => {
  const numbered = (...ids) => numberRepeats(ids.map((id) => ({ id }))).map(({ id }) => id);
  assert.deepEqual(numbered("twin", "other", "twin", "twin"), ["twin", "other", "twin~2", "twin~3"]);
  assert.deepEqual(numbered("twin", "twin~1"), ["twin", "twin~1"]);
  assert.deepEqual(numbered(...Array(10).fill("twin"), "twin~10").slice(-2), ["twin~11", "twin~10"]);
});

Deno.test("only a number at the end of an ID is a repeat's, and it may be an escape too", () => {
  assert.deepEqual(possibleNames(["a~1b", "c", "twin~2"]), [["a/b", "c", "twin"]]);
  assert.deepEqual(possibleNames(["twin~234"]), [["twin"]]);
  assert.deepEqual(possibleNames(["twin~10"]), [["twin"], ["twin/0"]]);
  assert.deepEqual(possibleNames(["a~10b"]), [["a/0b"]]);
  assert.deepEqual(possibleNames(["a~02"]), [["a~2"]]);
});

Deno.test("property: an ID leads back to its names, and repeats get IDs of their own", () => {
  const name = fc.string({ unit: fc.constantFrom("a", "/", "~", "0", "1", "2"), maxLength: 4 });
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 30 }), (names) => {
      const tests = numberRepeats(names.map((each) => ({ id: testId("f", each), each })));
      assert.equal(new Set(tests.map(({ id }) => id)).size, names.length);
      for (const { id, each } of tests) {
        assert.ok(possibleNames(id.split("/").slice(1)).some(([found]) => found === each));
      }
    }),
    { seed: 12, numRuns: 1000 },
  );
});
