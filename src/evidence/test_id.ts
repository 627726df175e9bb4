/** Writes one group or test name as it stands in a test ID. */
export function escapeName(name: string): string {
  return name.replaceAll("~", "~0").replaceAll("/", "~1");
}

export function unescapeName(part: string): string {
  return part.replaceAll("~1", "/").replaceAll("~0", "~");
}

/**
 * The ID of a test: its file's path from the source root, then its groups and its name.
 *
 * @example
 * ```ts
 * import { testId } from "@heni/cli/config";
 * import assert from "node:assert/strict";
 *
 * assert.equal(testId("test/a.test.ts", "limit", "refuses a/b"), "test/a.test.ts/limit/refuses a~1b");
 * ```
 */
export function testId(file: string, ...names: string[]): string {
  // Go's root package has no folder.
  const path = file.replace(/^(\.(\/|$))+/, "");
  return [...path ? [path] : [], ...names.map(escapeName)].join("/");
}

/** Numbers repeated IDs from the second on (`twin`, `twin~2`), in the order given. */
export function numberRepeats<T extends { id: string }>(tests: readonly T[]): T[] {
  const taken = new Set(tests.map((test) => test.id));
  const lastNumber = new Map<string, number>();
  return tests.map((test) => {
    let number = (lastNumber.get(test.id) ?? 0) + 1;
    // `twin~10` also spells a test named `twin/0`.
    while (number > 1 && taken.has(`${test.id}~${number}`)) number++;
    lastNumber.set(test.id, number);
    return number === 1 ? test : { ...test, id: `${test.id}~${number}` };
  });
}

/** The lists of names that the parts of an ID may stand for: a trailing `~N` is a repeat's number, or an escape. */
export function possibleNames(parts: readonly string[]): string[][] {
  const last = parts.at(-1) ?? "";
  const spellings = new Set([last.replace(/~([2-9]|[1-9]\d+)$/, "")]);
  if (!/~[2-9]/.test(last)) spellings.add(last);
  return [...spellings].map((name) => [...parts.slice(0, -1), name].map(unescapeName));
}
