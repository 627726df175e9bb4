import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { TestFilter } from "../../adapters/js/test_filter.ts";

Deno.test("a filter wants exactly what leads to a requested test, or lies inside one", () => {
  const names = fc.array(fc.constantFrom("a", "a b", "b", "", "__proto__"), { maxLength: 3 });
  const startsWith = (whole: string[], part: string[]) => part.every((name, index) => whole[index] === name);
  const property = fc.property(fc.array(names, { minLength: 1, maxLength: 4 }), names, (tests, asked) => {
    const filter = new TestFilter([{ path: "/a.js", tests }]);
    assert.equal(
      filter.wants("/a.js", asked),
      tests.some((test) => startsWith(test, asked) || startsWith(asked, test)),
    );
    assert.equal(filter.wants("/b.js", asked), false);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
