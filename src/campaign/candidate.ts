// Runs a candidate until its evidence is as good as a new process's would be.
import { executedIds, failedTests, passed, stagesOf } from "../evidence/case_evidence.ts";
import type { Selection } from "../suites/adapter.ts";
import { mayRunWarm, performRole, type Role, type RoleSpec, type Station, UNCHANGED } from "./role.ts";

export async function runCandidate(station: Station, spec: RoleSpec): Promise<Role> {
  const warm = mayRunWarm(station, spec) ? await runWarmCandidate(station, spec) : undefined;
  if (warm) return warm;
  const cold = { ...spec, warm: false };
  const role = await performRole(station, cold);
  return ranOutOfTime(role) && role.overlapped ? await performRole(station, { ...cold, alone: true }) : role;
}

/**
 * What a host says is believed only if the same host passes the same tests on unchanged source. `undefined` means that
 * it does not, even when new: the tests need a process of their own, or other tests before them.
 */
export async function runWarmCandidate(station: Station, spec: RoleSpec): Promise<Role | undefined> {
  const { worker, lease } = station;
  const control = (selection: Selection) =>
    performRole(station, {
      ...spec,
      role: "baseline",
      changes: UNCHANGED,
      selection,
      bail: false,
      budget: undefined,
      after: undefined,
    });

  for (let [retried, doubted] = [false, false];;) {
    // A new host's start must not come out of a candidate's budget.
    if (!worker.hostFor(spec.suite, lease.environment)) {
      const primed = await control(spec.selection);
      if (!passed(primed) || !primed.test?.warm) return undefined;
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
    if (!role.test?.warm || role.test.cutShort || role.ranAway) return role;
    // Either nothing loads the edited file, or the host kept an old copy; only a new process can tell.
    if (role.unread) return undefined;
    const failed = failedTests(role.test);
    if (failed.length === 0) return role;

    const check = await control(leadingTo(role, spec));
    const executed = executedIds(check.test);
    if (passed(check) && failed.every(({ id }) => executed.has(id))) return role;
    await worker.endHost();
    if (doubted) return undefined;
    doubted = true;
  }
}

/** The failed tests, and those that ran in the same modules. */
function leadingTo({ test }: Role, { suite }: RoleSpec): Selection {
  const files = new Set(failedTests(test).map(({ file }) => file));
  const isolated = suite.adapter?.builtIn?.isolatesFiles;
  const ran = test!.suite!.tests.filter(({ status, file }) => status !== "skipped" && (!isolated || files.has(file)));
  return { kind: "tests", ids: ran.map(({ id }) => id) };
}

/** A busy machine can use up Heni's budget, or the framework's. */
function ranOutOfTime(role: Role): boolean {
  const stages = stagesOf({ ...role, replay: undefined });
  const failed = failedTests(role.test);
  return !role.ranAway &&
    (stages.some(({ cutShort }) => cutShort === "timeout") ||
      (failed.length > 0 && failed.every(({ failure }) => failure?.kind === "timeout")));
}
