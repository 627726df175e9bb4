// Runs a candidate until its evidence is as good as a new process's would be.
import { type CaseEvidence, executedIds, failedTests, passed, stagesOf } from "../evidence/case_evidence.ts";
import { judge, STOPPED } from "../evidence/verdict/judge.ts";
import type { Selection } from "../suites/adapter.ts";
import { mayRunWarm, performRole, type Role, type RoleSpec, type Station, UNCHANGED } from "./role.ts";

/**
 * Fills in a case's roles. The candidate runs only if nothing is wrong with the baseline or the edits, and one that
 * needs a new process is compared with a baseline that had one too.
 */
export async function runRoles(
  station: Station,
  evidence: CaseEvidence,
  { baseline, fault }: { baseline: RoleSpec; fault: Pick<RoleSpec, "changes" | "witnesses"> },
  baselineOf: (station: Station, spec: RoleSpec) => Promise<Role>,
): Promise<void> {
  const candidate: RoleSpec = { ...baseline, ...fault, role: "candidate" };
  evidence.baseline = await baselineOf(station, baseline);
  if (evidence.baseline.test?.warm && judge(evidence) === STOPPED) {
    evidence.candidate = await runWarmCandidate(station, candidate);
    if (evidence.candidate) return;
    evidence.baseline = await baselineOf(station, { ...baseline, warm: false });
  }
  if (judge(evidence) === STOPPED) evidence.candidate = await runColdCandidate(station, candidate);
}

export async function runColdCandidate(station: Station, spec: RoleSpec): Promise<Role> {
  const cold = { ...spec, warm: false };
  const role = await performRole(station, cold);
  return ranOutOfTime(role) && role.overlapped ? await performRole(station, { ...cold, alone: true }) : role;
}

/** The unchanged source, or `changes` that keep its behaviour, under the conditions of a candidate. */
export function runControl(
  station: Station,
  spec: RoleSpec,
  selection: Selection,
  changes: RoleSpec["changes"] = UNCHANGED,
): Promise<Role> {
  const plain = { changes, bail: false, budget: undefined, after: undefined };
  return performRole(station, { ...spec, ...plain, role: "baseline", selection });
}

/**
 * What a host says is believed only if the same host passes the same tests on unchanged source. `undefined` means that
 * no host can vouch for this fault: it needs a process of its own, or its tests need others before them.
 * `postpone` may take over the duty to call `hostVouches` for a failure.
 */
export async function runWarmCandidate(
  station: Station,
  given: RoleSpec,
  postpone?: (role: Role) => boolean,
): Promise<Role | undefined> {
  const { worker, lease } = station;
  if (!mayRunWarm(station, given)) return undefined;
  const spec = { ...given, warmOnly: true };
  if (!station.inBatch && worker.live?.host.isBloated) await worker.endHost();

  for (let [retried, doubted] = [false, false];;) {
    // A new host's start must not come out of a candidate's budget.
    if (!worker.hostFor(spec.suite, lease.environment)) {
      const primed = await runControl({ ...station, inBatch: false }, spec, !retried && spec.primer || spec.selection);
      // Vite, for one, writes beside the project as it starts, which must not spoil a batch.
      worker.workspace.expectWrites();
      if (!primed.test || !passed(primed)) return undefined;
    }
    // A host that its first run left spent starts again within this budget, so it gets that of a new process.
    const isStarting = !worker.hostFor(spec.suite, lease.environment);
    const budget = spec.budget && (retried || isStarting)
      ? { ...spec.budget, warmMs: isStarting ? spec.budget.coldMs : 2 * spec.budget.warmMs }
      : spec.budget;
    const role = await performRole(station, { ...spec, budget, alone: retried });
    if (ranOutOfTime(role) && !retried && (role.overlapped || spec.budget)) {
      retried = true;
      continue;
    }
    if (role.errors.length > 0 || role.test?.cutShort || role.ranAway) return role;
    if (!role.test) return undefined;
    // Either nothing loads the edited file, or the host kept an old copy; only a new process can tell.
    if (role.unread) return undefined;
    if (passed(role) || postpone?.(role) || await hostVouches(station, spec, [role])) return role;
    await worker.endHost();
    if (doubted) return undefined;
    doubted = true;
  }
}

/** Whether the worker's host passes, on unchanged source, what failed in these roles. */
export async function hostVouches(station: Station, spec: RoleSpec, roles: Role[]): Promise<boolean> {
  const failed = roles.flatMap(({ test }) => failedTests(test));
  const ids = [...new Set(roles.flatMap((role) => leadingTo(role, spec)))];
  // Where all files share one process, each is loaded whichever tests run.
  const onlyLoaded = ids.length === 0 && !spec.suite.adapter?.builtIn?.isolatesFiles &&
    roles.every(({ test }) => test!.suite!.problems.some(({ kind }) => kind === "load"));
  const selection: Selection = failed.length > 0 ? { kind: "tests", ids } : onlyLoaded && spec.primer || spec.selection;
  const check = await runControl(station, { ...spec, warmOnly: true }, selection);
  const executed = executedIds(check.test);
  return check.test !== undefined && passed(check) && failed.every(({ id }) => executed.has(id));
}

/** The IDs of the failed tests, and of those that ran in the same modules. */
export function leadingTo({ test }: Role, { suite }: RoleSpec): string[] {
  const files = new Set(failedTests(test).map(({ file }) => file));
  const isolated = suite.adapter?.builtIn?.isolatesFiles;
  const ran = test!.suite!.tests.filter(({ status, file }) => status !== "skipped" && (!isolated || files.has(file)));
  return ran.map(({ id }) => id);
}

/** A busy machine can use up Heni's budget, or the framework's. */
function ranOutOfTime(role: Role): boolean {
  const stages = stagesOf({ ...role, replay: undefined });
  const failed = failedTests(role.test);
  return !role.ranAway && !role.test?.suite?.stalled &&
    (stages.some(({ cutShort }) => cutShort === "timeout") ||
      (failed.length > 0 && failed.every(({ failure }) => failure?.kind === "timeout")));
}
