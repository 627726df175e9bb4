import { passed, stagesOf } from "../evidence/case_evidence.ts";
import { baselineFailure } from "../evidence/verdict/baseline.ts";
import type { Crew } from "./crew.ts";
import { DATA, PACKAGES } from "./protection.ts";
import { performRole, type Role, type RoleSpec, type Station } from "./role.ts";
import { mostAtOnce } from "./schedule.ts";

/** Equal for the baselines that prove the same thing. */
export function baselineKey({ suite, selection, selector, warm }: RoleSpec): string {
  return JSON.stringify([suite.key, selection, selector, warm]);
}

/** Only an `epoch` promises that a resource is the same for every case. */
export function isShareable({ suite }: RoleSpec, fresh = false): boolean {
  return !fresh && suite.resources.every(({ epoch }) => epoch != null);
}

function isFailed(role: Role, { claim }: RoleSpec): boolean {
  const cancelled = stagesOf(role).some((stage) => stage.cutShort === "cancelled");
  return !cancelled && role.errors.length === 0 && baselineFailure(role, claim) !== undefined;
}

/** Runs a baseline. One that fails is not blamed on the project until it has failed alone, in a new process, and in a copy that links to nothing. */
export async function runBaseline(station: Station, spec: RoleSpec, first?: Role): Promise<Role> {
  const { context } = station.worker;
  const { experience } = context;
  const name = spec.suite.test?.name;
  let role = first ?? await performRole(station, spec);
  const retry = (change: Partial<RoleSpec>, learned: Set<string>, key: string, lesson: string) =>
    performRole(station, {
      ...spec,
      ...change,
      after(again, workspace) {
        spec.after?.(again, workspace);
        if (!passed(again) || learned.has(key)) return;
        learned.add(key);
        context.notice(lesson);
      },
    });

  if (name && isFailed(role, spec) && role.overlapped) {
    await station.worker.endHost();
    const lesson =
      `The command "${name}" failed beside another copy of itself and passed alone, so its cases run one ` +
      "at a time. Look for a fixed port, or a file outside the project.";
    role = await retry({ alone: true }, experience.colliding, name, lesson);
  }
  if (isFailed(role, spec) && role.test?.warm) {
    await station.worker.endHost();
    const lesson = `The tests of the command "${name}" pass only in a new process, so each case gets one.`;
    role = await retry({ alone: true, warm: false }, experience.cold, spec.suite.key, lesson);
  }
  const isExplained = stagesOf(role).some(({ denied }) => denied?.some(({ isTold }) => isTold));
  if (!isFailed(role, spec) || isExplained) return role;
  return await passesWithCopies(station, spec) ? await runBaseline(station, spec) : role;
}

/** Tests can fail by a link with no word of why. If copies mend that, every workspace has them from now on. */
async function passesWithCopies(station: Station, spec: RoleSpec): Promise<boolean> {
  const { worker } = station;
  const { protection, notice } = worker.context;
  if (worker.isOutdated) return true;
  const passes = async () =>
    !isFailed(await performRole({ ...station, worker: worker.probe }, { ...spec, alone: true, warm: false }), spec);
  const tell = (what: string) =>
    notice(`The tests pass only where the copy of the project has ${what} too, so each now does.`);
  if (protection.linksPackages && await passes()) {
    if (protection.copyPackages()) tell(PACKAGES);
    return true;
  }
  // Data can only be tried by taking it into the snapshot for good.
  if (!await protection.copyData() || !await passes()) return false;
  tell(DATA);
  return true;
}

/** Runs a suite's first baseline on several workers at the same moment, to find tests that disturb their own copies. */
export async function rehearse(crew: Crew, spec: RoleSpec, cases: number): Promise<Role | undefined> {
  const copies = mostAtOnce(spec.suite.resources, Math.min(crew.size, cases));
  const [started, finished] = [barrier(copies, crew.context.signal), barrier(copies, crew.context.signal)];
  const roles: Role[] = [];
  const { edition } = crew.context.protection;
  let outcome: Role | undefined;
  await crew.run(Array.from({ length: copies }, (_, copy) => ({
    suite: spec.suite,
    caseId: spec.caseId,
    async run(station) {
      const { errors } = station.lease;
      if (errors.length > 0) started(copy);
      roles[copy] = errors.length > 0
        ? { errors }
        : await performRole(station, { ...spec, beforeTest: () => started(copy) });
      await finished(copy);
      const worst = Math.max(0, roles.findIndex((role) => isFailed(role, spec)));
      if (copy === worst) outcome = await runBaseline(station, spec, roles[copy]);
    },
  })));
  if (crew.context.signal.aborted) return undefined;
  // Copies that ran into the barrier never met.
  const isSpoilt = copies > 1 && edition !== crew.context.protection.edition && outcome && passed(outcome);
  return isSpoilt ? await rehearse(crew, spec, cases) : outcome;
}

/** Each party may arrive more than once. Once the run is stopped, some never will. */
function barrier(parties: number, signal: AbortSignal): (party: number) => Promise<void> {
  const arrived = new Set<number>();
  const { promise, resolve } = Promise.withResolvers<void>();
  const open = () => {
    signal.removeEventListener("abort", open);
    resolve();
  };
  signal.addEventListener("abort", open);
  return (party) => {
    if (arrived.add(party).size === parties) open();
    return promise;
  };
}

/** The baselines of one run, each made by the first case that needs it. */
export class Baselines {
  readonly #known = new Map<string, Promise<Role>>();

  add(spec: RoleSpec, role: Role): void {
    this.#known.set(baselineKey(spec), Promise.resolve(role));
  }

  async get(station: Station, spec: RoleSpec): Promise<Role> {
    if (!isShareable(spec, station.worker.context.options.fresh)) return await runBaseline(station, spec);
    const key = baselineKey(spec);
    const shared = this.#known.has(key) && await this.#known.get(key)!;
    // Another case's broken workspace or resource says nothing about this one.
    if (shared && shared.errors.length === 0) return shared;
    const role = runBaseline(station, spec);
    this.#known.set(key, role);
    return await role;
  }
}
