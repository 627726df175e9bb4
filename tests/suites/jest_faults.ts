// A campaign from a table of faults, for the tests of the Jest adapter.
import { configOf as hazardsConfig } from "./hazards.ts";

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
  const rows = faults.map(({ id, path = source, old, text, test, options, all }) => [
    id,
    { edit: [path, old, text], fails: test, options, all },
  ]);
  return hazardsConfig(suite, Object.fromEntries(rows));
}

export function verdictsOf(faults: Fault[]): Record<string, string> {
  return Object.fromEntries(faults.map(({ id, verdict }) => [id, verdict]));
}
