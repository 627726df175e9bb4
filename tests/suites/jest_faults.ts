// A campaign from a table of faults, for the tests of the Jest adapter.

export interface Fault {
  id: string;
  /** Where it is not the campaign's source file. */
  path?: string;
  old: string;
  text: string;
  test: string;
  options?: object;
  /** Whether the whole suite runs, and not only `test`. */
  all?: boolean;
  verdict: string;
}

export function configOf(suite: string, source: string, faults: Fault[]): string {
  const json = JSON.stringify;
  const cases = faults.map(({ id, path = source, old, text, test, options = {}, all }) =>
    `h.fault("${id}", {
      description: "${id}",
      edits: [h.replace(...${json([path, old, text])})],
      expect: h.failsTests(${json(test)}, ${json(options)}),
      select: "${all ? "all" : "expected"}",
    })`
  );
  return `{ test: ${suite}, cases: [${cases}] }`;
}

export function verdictsOf(faults: Fault[]): Record<string, string> {
  return Object.fromEntries(faults.map(({ id, verdict }) => [id, verdict]));
}
