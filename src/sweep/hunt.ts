// Looks for a test that catches one generated fault, quickest way first.
import { join } from "node:path";
import { hostVouches, leadingTo, runColdCandidate, runControl, runWarmCandidate } from "../campaign/candidate.ts";
import type { Role, RoleSpec, Station } from "../campaign/role.ts";
import { failedTests, passed } from "../evidence/case_evidence.ts";
import { catchingTest } from "../evidence/verdict/judge.ts";
import { inspect } from "../file_info.ts";
import type { Change } from "../workspace/draft.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Fault, plainEdit } from "./faults.ts";
import { LONG_ROUNDS } from "./generate/loop_guard.ts";
import { selectionOf, type TestGroup } from "./reach.ts";

const SLOWDOWN = 4;
const FLOOR_MS = { warm: 1000, cold: 2000, coldAfterWarm: 10_000, loop: 200 };
/** Test files this quick are mostly their imports, which a run of fewer tests would load all the same. */
const QUICK_FILE_MS = 60;

export class Hunt {
  /** Lists of tests that are known to pass, or to fail, on unchanged source without the others of their files. */
  readonly #standAlone = new Set<string>();
  readonly #needOthers = new Set<string>();
  /** Tests that are known to pass in a new process. */
  readonly #soundCold = new Set<string>();

  constructor(readonly spec: RoleSpec, readonly baseline: Role, readonly groups: TestGroup[]) {}

  /** The groups whose run the fault can change. */
  #reaching({ file, point }: Fault): TestGroup[] {
    // Instrumenting the copy shows nothing of a file that the tests load from the checkout.
    if (this.baseline.test?.suite?.loadedFromCheckout?.includes(file.original)) return this.groups;
    return this.groups.filter(({ points }) => points?.has(file.firstPoint + point) ?? true);
  }

  /** The tests that were seen to run the fault's code. */
  reachingTests({ file, point }: Fault, groups = this.groups): string[] {
    return groups.flatMap(({ testsByPoint }) => testsByPoint.get(file.firstPoint + point) ?? []);
  }

  /** Whether a test failed in a way that decides the verdict, once a host has vouched for it. */
  isDecisive(role: Role): boolean {
    return catchingTest(this.baseline, role) !== undefined ||
      failedTests(role.test).some(({ failure }) => failure?.kind === "timeout");
  }

  /** `undefined` if no test reaches the fault. */
  async run(station: Station, fault: Fault, postpone?: (role: Role) => boolean): Promise<Role | undefined> {
    const groups = this.#reaching(fault);
    if (groups.length === 0) return undefined;
    const [warm, cold] = [true, false].map((wanted) => groups.filter((group) => group.warm === wanted));
    const isFinal = (role: Role) => role.ranAway || role.test?.cutShort || this.isDecisive(role);
    const first = await this.#tryReachingTests(station, fault, warm, postpone);
    if (first && isFinal(first)) return first;

    const roles: Role[] = [];
    for (const part of [warm, cold].filter((each) => each.length > 0)) {
      const spec = this.#specFor(fault, part);
      const role = await runWarmCandidate(station, spec, postpone) ?? await this.#runCold(station, spec);
      if (isFinal(role)) return role;
      roles.push(role);
    }
    return roles.find((role) => !passed(role)) ?? roles[0];
  }

  /** A first try with only the tests that reach the fault, where that can save time. */
  async #tryReachingTests(station: Station, fault: Fault, groups: TestGroup[], postpone?: (role: Role) => boolean) {
    const ids = this.reachingTests(fault, groups);
    const areFew = ids.length > 0 && 2 * ids.length <= groups.reduce((sum, { testCount }) => sum + testCount, 0);
    const isAllImports = groups.length > 1 && groups.every(({ durationMs }) => durationMs < QUICK_FILE_MS);
    if (!areFew || isAllImports || this.#needOthers.has(ids.join("\0"))) return undefined;

    const spec: RoleSpec = { ...this.#specFor(fault, groups), selection: { kind: "tests", ids } };
    // If these tests fail on unchanged source too, the choice of them is to blame sooner than the host.
    const role = await runWarmCandidate(station, spec, () => true);
    if (!role || role.ranAway || role.test?.cutShort || !this.isDecisive(role)) return role;
    const ran = leadingTo(role, spec).join("\0");
    if (this.#standAlone.has(ran) && postpone?.(role)) return role;
    const isSound = await hostVouches(station, spec, [role]);
    if (isSound) this.#standAlone.add(ran);
    else this.#needOthers.add(ids.join("\0"));
    return isSound ? role : undefined;
  }

  /** Tests that have so far passed only in a host must pass in a new process too, before their failure there counts. */
  async #runCold(station: Station, spec: RoleSpec): Promise<Role> {
    const role = await runColdCandidate(station, spec);
    const catcher = spec.warm && catchingTest(this.baseline, role);
    if (!catcher || this.#soundCold.has(catcher.id)) return role;
    if (passed(await runControl(station, { ...spec, warm: false }, { kind: "tests", ids: leadingTo(role, spec) }))) {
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
    const guarded = new WeakMap<Workspace, Change[]>();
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
        const options = {
          markerFile: markerOf(workspace),
          iterations: LONG_ROUNDS,
          graceMs: Math.max(FLOOR_MS.loop, 2 * slowestMs),
          ranLong: (point: number) => groups.some(({ points }) => points!.has(fault.file.firstPoint + point)),
        };
        return guarded.getOrInsertComputed(
          workspace,
          () => [fault.file.changeTo(fault.file.analysis.guarded(fault, options))],
        );
      },
      after(role, workspace) {
        role.ranAway = isGuarded && inspect(markerOf(workspace)) !== undefined;
        if (role.ranAway) Deno.removeSync(markerOf(workspace));
      },
    };
  }
}
