// Vitest sets up a fixture within the test's own function, so each is wrapped as it is defined.
import { watched } from "../js/hook_watch.ts";
import type { SerializedError } from "./types.ts";

const FIXTURE_FRAME = /^\s*at (async )?resolveFixtureFunction /m;

/** Vitest keeps only a copy of an error, with its properties. */
const markFromFixture = (thrown: unknown) => void Reflect.set(Object(thrown), "inFixture", true);

/** Where nothing was wrapped, as in a browser, the stack tells up to the fixture's first `await`. */
export const isFromFixture = (error: SerializedError): boolean =>
  error.inFixture === true || FIXTURE_FRAME.test(String(error.stack));

/** Watches the fixtures that are defined through Vitest's `test`, and through each `test` that extends it. */
export function watchFixtures(test: object): void {
  // A fixture is a function, or a function and its options.
  const fixture = (value: unknown) =>
    Array.isArray(value) && typeof value[0] === "function" && Object.keys(value[1] ?? {}).some(isFixtureOption)
      ? value.with(0, watched(value[0], markFromFixture))
      : watched(value, markFromFixture);
  for (const method of ["extend", "override", "scoped"]) {
    const define: unknown = Reflect.get(test, method);
    if (typeof define !== "function") continue;
    Reflect.set(test, method, function (this: unknown, first: object | string, ...rest: unknown[]) {
      const parameters = typeof first === "string"
        ? [first, ...rest.map((each) => watched(each, markFromFixture))]
        : [Object.fromEntries(Object.entries(first).map(([name, value]) => [name, fixture(value)])), ...rest];
      const result: unknown = Reflect.apply(define, this, parameters);
      if (method === "extend" && typeof result === "function") watchFixtures(result);
      return result;
    });
  }
}

const isFixtureOption = (key: string) => key === "auto" || key === "injected" || key === "scope";
