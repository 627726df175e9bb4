import assert from "node:assert/strict";
import { errorFacts } from "../../adapters/js/error_facts.ts";
import { factsOf } from "../../adapters/vitest/errors.ts";

Deno.test("SuperTest's checks are assertions, and an error in a callback of the test's is not", () => {
  const thrown = (name: string, method: string) => ({
    name,
    message: "no",
    stack: `${name}: no${"\n    at /app/a.test.js:1:1".repeat(20)}\n----
    at Test.${method} (/app/node_modules/supertest/lib/test.js:535:14)`,
  });
  for (const describe of [errorFacts, factsOf]) {
    assert.ok(describe(thrown("Error", "_assertStatus")).assertion);
    assert.ok(!describe(thrown("Error", "_assertFunction")).assertion);
    assert.ok(!describe(thrown("TypeError", "_assertBody")).assertion);
  }
});
