// One role from start to end: a clean workspace, the edits, the build, the tests, the replay.
import { isConfining } from "../barrier/rules.ts";
import { exitedCleanly, passed, type RoleEvidence } from "../evidence/case_evidence.ts";
import { type Claim, isBuildRejection } from "../evidence/expectation.ts";
import { messageOf } from "../refusal.ts";
import type { Selection } from "../suites/adapter.ts";
import type { Change } from "../workspace/draft.ts";
import { temporaryError } from "../workspace/temporary.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Stage } from "./attempt.ts";
import { buildInputId, runBuild } from "./build_stage.ts";
import { reviewDenials } from "./denied.ts";
import { runReplay } from "./replay_stage.ts";
import type { Lease } from "./resources.ts";
import type { Suite } from "./suite.ts";
import { runCold, runInHost, type TestSpec } from "./test_stage.ts";
import type { Worker } from "./worker.ts";

export interface Role extends RoleEvidence {
  build?: Stage;
  test?: Stage;
  replay?: Stage;
  /** Whether another role ran at the same time. */
  overlapped?: boolean;
}

/** A worker, with the resources of the case that it is running. */
export interface Station {
  worker: Worker;
  lease: Lease;
  /** Whoever sets this must verify the worker's workspace before believing a role, and end a host that grows large. */
  inBatch?: boolean;
}

export interface RoleSpec {
  caseId: string;
  role: "baseline" | "candidate";
  claim: Claim;
  suite: Suite;
  selection: Selection;
  selector?: string;
  /** The edits, which may depend on the workspace that they go into. */
  changes: (workspace: Workspace) => readonly Change[];
  witnesses?: Iterable<string>;
  /** Whether a warm host may run the tests. */
  warm: boolean;
  /** Where the host gives up, the role has no test stage, in place of one in a new process. */
  warmOnly?: boolean;
  alone?: boolean;
  bail?: boolean;
  reach?: boolean;
  /** A candidate's own budgets, where more is known than its command's slowest baseline. */
  budget?: { warmMs: number; coldMs: number };
  /** A small part of the selection, enough to start a host with. */
  primer?: Selection;
  /** Awaited just before the tests, or at the end if they are not reached. */
  beforeTest?: () => Promise<void>;
  /** Sees the finished role in its workspace, before any other role may start in its place. */
  after?: (role: Role, workspace: Workspace) => void;
}

export const UNCHANGED = (): Change[] => [];

/** What a build changes is not known file by file, so no host could be told. */
export function hasHost({ build, adapter }: Suite): boolean {
  return !build && adapter?.builtIn?.host !== undefined;
}

export function mayRunWarm({ worker }: Station, { warm, suite, changes }: RoleSpec): boolean {
  const { options, experience } = worker.context;
  return warm && !options.fresh && hasHost(suite) && !experience.cold.has(suite.key) &&
    changes(worker.workspace).every((change) => isReloadable(change, suite) && !experience.cold.has(change.path));
}

export async function performRole(station: Station, spec: RoleSpec): Promise<Role> {
  const { worker } = station;
  const { gate, experience, options, signal } = worker.context;
  const alone = () => spec.alone || experience.colliding.has(spec.suite.test?.name ?? "");
  const { value, overlapped } = await gate.pass(alone, async () => {
    let role: Role = { errors: [] };
    try {
      // A candidate's budget has no room for the start of a new host.
      for (let next = spec;; next = { ...spec, warm: spec.warm && spec.role === "baseline" }) {
        if (worker.isOutdated) await worker.discardWorkspace();
        await performStages(station, next, role = { errors: [] });
        if (!await reviewDenials(worker.context, worker.workspace, spec, role)) break;
      }
      spec.after?.(role, worker.workspace);
    } catch (error) {
      if (!signal.aborted) role.errors.push(temporaryError(error, worker.context.temporary));
      else role.test ??= cancelledStage(spec);
    }
    await worker.endDetached().catch((error) => role.errors.push(messageOf(error)));
    if (options.fresh || role.errors.length > 0) {
      await worker.discardWorkspace().catch((error) =>
        role.errors.push(`Its workspace could not be removed: ${messageOf(error)}`)
      );
    }
    if (!role.test) await spec.beforeTest?.();
    return role;
  });
  return { ...value, overlapped };
}

async function performStages(station: Station, spec: RoleSpec, role: Role): Promise<void> {
  const { worker, lease } = station;
  const { context, workspace } = worker;
  const { experience } = context;
  const { suite, claim, caseId } = spec;
  const isCandidate = spec.role === "candidate";
  context.signal.throwIfAborted();
  if (spec.warmOnly && !spec.warm) return;
  const changes = spec.changes(workspace);
  await (station.inBatch ? workspace.restoreInHaste(suite.retention, changes) : workspace.restore(suite.retention));
  await workspace.apply(changes);
  await lease.reset(caseId, spec.role);

  const variables = {
    HENI_SELECTOR: spec.selector,
    HENI_BUILD_INPUT_ID: suite.build && buildInputId(context, changes),
  };
  const { confined } = suite;
  const common = {
    caseId,
    role: spec.role,
    workspace,
    variables,
    confined,
    bound: lease.environment,
    witnesses: spec.witnesses,
  };
  const rules = context.protection.rulesFor(workspace, confined);
  role.mayBeDeniedUnseen = rules && isConfining(rules) && !rules.watchesCalls;
  if (suite.build) {
    const limits = experience.limits(suite.build, isCandidate ? "build" : undefined);
    role.build = await runBuild(context, { ...common, stage: "build", tool: suite.build, limits }, changes);
    if (!isCandidate) experience.noteBaseline(suite.build, role.build);
  }
  if (suite.test && (!role.build || exitedCleanly(role.build)) && !(isCandidate && isBuildRejection(claim))) {
    const replayed = isCandidate && claim.kind === "named-tests" && claim.replayRequired ? claim.failures : undefined;
    const limits = (budgetMs?: number) => experience.limits(suite.test!, isCandidate ? "test" : undefined, budgetMs);
    const test: TestSpec = {
      ...common,
      stage: "test",
      tool: suite.test,
      limits: limits(spec.budget?.coldMs),
      suite,
      selector: spec.selector,
      ignoreTypes: claim.kind === "generated" && !claim.checksTypes,
      anyFailureDecides: isCandidate && claim.kind === "generated",
      keepsLargeHost: station.inBatch,
      readsProbe: claim.kind === "crash",
      plan: {
        selection: spec.selection,
        bail: spec.bail ?? false,
        reach: spec.reach ?? false,
        replay: replayed && { testId: replayed[0] },
        edited: changes.map(({ path }) => path),
      },
    };
    await spec.beforeTest?.();
    if (mayRunWarm(station, { ...spec, changes: () => changes })) {
      role.test = await runInHost(worker, test, limits(spec.budget?.warmMs));
      // The host may have run some of the tests before it gave up.
      if (!role.test) return await performStages(station, { ...spec, warm: false, beforeTest: undefined }, role);
    }
    if (!role.test && spec.warmOnly) return;
    role.test ??= await runCold(context, test);
    if (!isCandidate) experience.noteBaseline(suite.test, role.test);
    if (replayed) role.replay = await runReplay(context, test, role.test, replayed);
  }

  // A stage that was killed may have left half a file among those retained.
  const builder = role.build ?? role.test;
  if (builder && (builder.cutShort || builder.signal || builder.errors.length > 0)) workspace.discardRetained();
  if (isCandidate && passed(role)) {
    role.unread = workspace.unread(changes);
    role.overwritten = workspace.overwritten(changes);
  }
}

const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
const CONFIGURATION = /(^|\/)(\.[^/]*rc|[^/]*\.(config|workspace)(\.[^/]+)?)\.[cm]?[jt]s$/;

/** A host can reload a module; a new, a missing or another kind of file may change what it has already worked out. */
function isReloadable({ path, before, after }: Change, { adapter }: Suite): boolean {
  const hosted = adapter?.builtIn?.hostedFiles ?? SOURCE_FILE;
  return Boolean(before && after) && hosted.test(path) && !CONFIGURATION.test(path);
}

function cancelledStage({ caseId, role, suite }: RoleSpec): Stage {
  const command = (suite.test ?? suite.build)!.name;
  const ending = { exitCode: null, signal: null, cutShort: "cancelled", durationMs: 0, peakMb: 0 } as const;
  return {
    caseId,
    role,
    stage: "test",
    command,
    ...ending,
    errors: [],
    witnessed: [],
    tail: "",
    limits: { timeoutMs: 0, memoryMb: 0 },
  };
}
