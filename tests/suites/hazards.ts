// A campaign written as a table: each row is one fault, what it declares, and the verdict that it must get.
import assert from "node:assert/strict";
import { assertVerdicts, type Project } from "../support/project.ts";

export interface Hazard {
  edit: [path: string, old: string, text: string];
  fails: string | string[];
  options?: { throws?: string; message?: string; replay?: boolean };
  /** Run the whole suite, and not only the declared tests. */
  all?: boolean;
  /** Another suite, as config text. */
  suite?: string;
  verdict: string;
  reason?: RegExp;
}

/** The argument of `defineConfig`, as text. */
export function configOf(suite: string, table: Record<string, Omit<Hazard, "verdict">>): string {
  const json = JSON.stringify;
  const cases = Object.entries(table).map(([id, row]) =>
    `h.fault("${id}", {
      description: "${id}",
      edits: [h.replace(...${json(row.edit)})],
      expect: h.failsTests(${json(row.fails)}, ${json(row.options ?? {})}),
      select: "${row.all ? "all" : "expected"}",
      test: ${row.suite ?? suite},
    })`
  );
  return `{ test: ${suite}, cases: [${cases}] }`;
}

export async function assertHazards(
  project: Project,
  suite: string,
  table: Record<string, Hazard>,
  args: string[] = [],
  environment?: Record<string, string>,
) {
  const run = await project.config(configOf(suite, table)).run(args, environment);
  assertVerdicts(run, Object.fromEntries(Object.entries(table).map(([id, row]) => [id, row.verdict])));
  for (const [id, { reason }] of Object.entries(table)) if (reason) assert.match(run.reasons[id], reason);
  return run;
}

export async function listedTests(project: Project, environment?: Record<string, string>): Promise<string[]> {
  const { stdout, stderr } = await project.heni(["tests", "--json"], environment);
  assert.match(stdout, /^\{/, stderr);
  return JSON.parse(stdout).tests.map((test: { id: string }) => test.id).sort();
}
