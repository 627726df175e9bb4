// Looks for a test that catches one generated fault, quickest way first.
import { join } from "node:path";
import { leadingTo, runColdCandidate, runControl, runWarmCandidate } from "../campaign/candidate.ts";
import type { Role, RoleSpec, Station } from "../campaign/role.ts";
import { passed } from "../evidence/case_evidence.ts";
import { catchingTest } from "../evidence/verdict/judge.ts";
import { inspect } from "../file_info.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Fault, plainEdit } from "./faults.ts";
import { selectionOf, type TestGroup } from "./reach.ts";

const SLOWDOWN = 4;
const FLOOR_MS = { warm: 1000, cold: 2000, coldAfterWarm: 10_000, loop: 200 };
const FREE_ITERATIONS = 1000;

export class Hunt {
  /** Sets of tests that fail on unchanged source without the tests before them. */
  readonly #unsound = new Set<string>();
  /** Tests that are known to pass in a new process. */
  readonly #soundCold = new Set<string>();

  constructor(readonly spec: RoleSpec, readonly baseline: Role, readonly groups: TestGroup[]) {}

  /** The groups whose run the fault can change. */
  reaching({ file, point }: Fault): TestGroup[] {
    return this.groups.filter(({ points }) => points?.has(file.firstPoint + point) ?? true);
  }

  async run(station: Station, fault: Fault, groups: TestGroup[]): Promise<Role> {
    const point = fault.file.firstPoint + fault.point;
    const [warm, cold] = [true, false].map((wanted) => groups.filter((group) => group.warm === wanted));
    const ids = warm.flatMap(({ testsByPoint }) => testsByPoint.get(point) ?? []);
    const key = ids.join("\0");
    // Where most of the tests reach the fault, a first try with only those saves nothing.
    if (
      ids.length > 0 && 2 * ids.length <= warm.reduce((sum, { testCount }) => sum + testCount, 0) &&
      !this.#unsound.has(key)
    ) {
      const spec = { ...this.#specFor(fault, warm), selection: { kind: "tests", ids } } satisfies RoleSpec;
      const role = await runWarmCandidate(station, spec);
      if (!role) this.#unsound.add(key);
      else if (role.ranAway || role.test?.cutShort || catchingTest(this.baseline, role)) {
        return role;
      }
    }

    const roles: Role[] = [];
    for (const part of [warm, cold].filter((each) => each.length > 0)) {
      const spec = this.#specFor(fault, part);
      const role = await runWarmCandidate(station, spec) ?? await this.#runCold(station, spec);
      if (role.ranAway || role.test?.cutShort || catchingTest(this.baseline, role)) return role;
      roles.push(role);
    }
    return roles.find((role) => !passed(role)) ?? roles[0];
  }

  /** Tests that have so far passed only in a host must pass in a new process too, before their failure there counts. */
  async #runCold(station: Station, spec: RoleSpec): Promise<Role> {
    const role = await runColdCandidate(station, spec);
    const catcher = spec.warm && catchingTest(this.baseline, role);
    if (!catcher || this.#soundCold.has(catcher.id)) return role;
    if (passed(await runControl(station, { ...spec, warm: false }, leadingTo(role, spec)))) {
      this.#soundCold.add(catcher.id);
    } else role.errors.push(`${catcher.id} fails in a new process even on unchanged source.`);
    return role;
  }

  #specFor(fault: Fault, groups: TestGroup[]): RoleSpec {
    const durationMs = groups.reduce((sum, group) => sum + group.durationMs, 0);
    const slowestMs = groups.reduce((most, group) => Math.max(most, group.durationMs), 0);
    const warm = groups.every((group) => group.warm);
    // Tests that cannot stand instrumented source cannot stand a guard either.
    const isGuarded = groups.every(({ points }) => points !== undefined);
    const markerOf = (workspace: Workspace) => join(workspace.scratch, "ran-away");
    return {
      ...this.spec,
      caseId: fault.id,
      role: "candidate",
      selection: selectionOf(groups),
      warm,
      bail: isGuarded,
      budget: {
        warmMs: FLOOR_MS.warm + SLOWDOWN * durationMs,
        coldMs: SLOWDOWN * durationMs + (warm ? FLOOR_MS.coldAfterWarm + 1000 * groups.length : FLOOR_MS.cold),
      },
      changes(workspace) {
        if (!isGuarded) return [plainEdit(fault)];
        if (inspect(markerOf(workspace))) Deno.removeSync(markerOf(workspace));
        const options = {
          markerFile: markerOf(workspace),
          iterations: FREE_ITERATIONS,
          graceMs: Math.max(FLOOR_MS.loop, 2 * slowestMs),
        };
        return [fault.file.changeTo(fault.file.analysis.guarded(fault, options))];
      },
      after(role, workspace) {
        role.ranAway = isGuarded && inspect(markerOf(workspace)) !== undefined;
      },
    };
  }
}
