import assert from "node:assert/strict";
import { assertVerdicts, type digest, type Project } from "../support/project.ts";
import { configOf } from "./hazards.ts";

export const CURRENT = ["npm:current", "node>=22"];
export const OLDEST = ["npm:oldest"];

export interface Row {
  id: string;
  /** The file, the old text and the new. */
  edit: [string, string, string];
  /** One ID or more. */
  fails: string | string[];
  verdict: string;
  options?: object;
  select?: "all" | "expected";
}

/** Writes a config with one fault for each row, and gives the verdicts to expect. */
export function declare(project: Project, rows: Row[], suite = "h.vitest()"): Record<string, string> {
  const table = Object.fromEntries(rows.map((row) => [row.id, { ...row, all: row.select === "all" }]));
  project.write({ "package.json": '{"type":"module"}' }).config(configOf(suite, table));
  return Object.fromEntries(rows.map((row) => [row.id, row.verdict]));
}

export const only = (...ids: string[]) => ids.flatMap((id) => ["--case", id]);

export const pick = (verdicts: Record<string, string>, ...ids: string[]) =>
  Object.fromEntries(ids.map((id) => [id, verdicts[id]]));

/** A host that fails falls back to new processes, and so to the right verdicts: this tells that it did not. */
export function assertWarm(run: ReturnType<typeof digest>, expected: Record<string, string>, but: string[] = []): void {
  assertVerdicts(run, expected);
  const cold = run.results.filter(({ caseId, stages }) =>
    !but.includes(caseId) && stages?.some((stage) => !stage.warm)
  );
  assert.deepEqual(cold.map((result) => result.caseId), []);
}
