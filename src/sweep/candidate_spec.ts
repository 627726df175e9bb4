// How one generated fault is run against some groups of tests: its edit, its guard and its time.
import { join } from "node:path";
import type { RoleSpec } from "../campaign/role.ts";
import { inspect } from "../file_info.ts";
import type { Change } from "../workspace/draft.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Fault, plainEdit } from "./faults.ts";
import { type GuardOptions, LONG_ROUNDS } from "./generate/loop_guard.ts";
import { selectionOf, type TestGroup } from "./reach.ts";

const SLOWDOWN = 4;
const FLOOR_MS = { warm: 1000, cold: 2000, coldAfterWarm: 10_000, loop: 200, nearingLoop: 800 };

export function candidateSpec(base: RoleSpec, fault: Fault, groups: TestGroup[]): RoleSpec {
  const durationMs = groups.reduce((sum, group) => sum + group.durationMs, 0);
  const slowestMs = groups.reduce((most, group) => Math.max(most, group.durationMs), 0);
  const warm = groups.every((group) => group.warm);
  const [firstTest] = groups[0].tests.keys();
  const plain: RoleSpec = {
    ...base,
    caseId: fault.id,
    role: "candidate",
    selection: selectionOf(groups),
    primer: firstTest === undefined ? undefined : { kind: "tests", ids: [firstTest] },
    warm,
    budget: {
      warmMs: FLOOR_MS.warm + SLOWDOWN * durationMs,
      coldMs: SLOWDOWN * durationMs + (warm ? FLOOR_MS.coldAfterWarm + 1000 * groups.length : FLOOR_MS.cold),
    },
    changes: () => [plainEdit(fault)],
  };
  // Tests that cannot stand instrumented source cannot stand a guard either.
  if (groups.some(({ points }) => points === undefined)) return plain;
  const ranLong = (point: number) => groups.some(({ points }) => points!.has(fault.file.firstPoint + point));
  const graceMs = Math.max(FLOOR_MS.loop, 2 * slowestMs);
  const patientMs = Math.max(FLOOR_MS.nearingLoop, SLOWDOWN * slowestMs);
  return { ...withGuard(plain, fault, { graceMs, patientMs, ranLong }), bail: true };
}

export function withGuard(
  spec: RoleSpec,
  fault: Fault,
  limits: Omit<GuardOptions, "markerFile" | "iterations">,
): RoleSpec {
  const markerOf = (workspace: Workspace) => join(workspace.scratch, "ran-away");
  const guarded = new WeakMap<Workspace, Change[]>();
  return {
    ...spec,
    changes: (workspace) =>
      guarded.getOrInsertComputed(workspace, () => {
        const options = { markerFile: markerOf(workspace), iterations: LONG_ROUNDS, ...limits };
        return [fault.file.changeTo(fault.file.analysis.guarded(fault, options))];
      }),
    after(role, workspace) {
      role.ranAway = inspect(markerOf(workspace)) !== undefined;
      if (role.ranAway) Deno.removeSync(markerOf(workspace));
    },
  };
}
