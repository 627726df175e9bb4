// Turns "run these tests in this workspace" into evidence, by a plain command, heni-v1, an adapter or its warm host.
import type { StageEvidence } from "../evidence/case_evidence.ts";
import { isAmong, narrow } from "../evidence/narrow.ts";
import type { SuiteEvidence } from "../evidence/suite_evidence.ts";
import type { Limits } from "../process/execution.ts";
import type { Attempt, TestPlan } from "../suites/adapter.ts";
import { type AttemptSpec, CommandAttempt, type Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import type { ReplayPlan } from "./options.ts";
import type { Suite } from "./suite.ts";
import { runWarm } from "./warm.ts";
import type { Worker } from "./worker.ts";

export interface TestSpec extends AttemptSpec {
  suite: Suite;
  plan: TestPlan;
  selector?: string;
  ignoreTypes: boolean;
  readsProbe: boolean;
  /** Whether one failed test gives the verdict, whatever else goes wrong. */
  anyFailureDecides: boolean;
  /** The caller will end a host that has grown large. */
  keepsLargeHost?: boolean;
  /** What a replay builder adds to the command. */
  extra?: Pick<ReplayPlan, "arguments" | "environment">;
}

export function runCold(context: RunContext, spec: TestSpec): Promise<Stage> {
  const attempt = new CommandAttempt(context, {
    ...spec,
    variables: { ...spec.variables, ...spec.extra?.environment },
  });
  const { adapter } = spec.suite;
  return attempt.perform(async () => {
    let found: Partial<StageEvidence> = {};
    if (adapter?.builtIn) found = judgedPart(await adapter.builtIn.run(adapterAttempt(attempt, spec)), attempt, spec);
    else await attempt.exec({ arguments: argumentsOf(spec) });
    if (adapter?.name === "heni-v1") {
      found.suite = (await import("../evidence/heni_v1.ts")).readEvidenceFile(attempt.evidenceFile, attempt.identity);
    }
    if (spec.readsProbe) {
      found.probe = (await import("../evidence/probe.ts")).readProbe(attempt.directory, attempt.identity);
    }
    return found;
  });
}

/** `undefined` if the worker's host cannot vouch for the attempt, which must then run cold. */
export async function runInHost(worker: Worker, given: TestSpec, limits: Limits): Promise<Stage | undefined> {
  const spec = { ...given, limits, coldMs: given.limits.timeoutMs };
  const attempt = new CommandAttempt(worker.context, spec);
  const stage = await attempt.perform(async () => {
    const suite = await runWarm(worker, spec, attempt, adapterAttempt(attempt, spec));
    return suite && { ...judgedPart(suite, attempt, spec), warm: true };
  });
  if (stage.errors.length > 0) await worker.endHost();
  return stage.warm && stage.errors.length === 0 ? stage : undefined;
}

function argumentsOf({ tool, extra }: TestSpec): string[] {
  return [...tool.command.arguments, ...extra?.arguments ?? []];
}

function adapterAttempt(attempt: CommandAttempt, spec: TestSpec): Attempt {
  const { context: { assets, snapshot }, cwd, directory } = attempt;
  const { files = [], reports = [] } = spec.suite.adapter!;
  return {
    ...spec.plan,
    program: attempt.program(),
    arguments: argumentsOf(spec),
    files,
    reports,
    root: spec.workspace.root,
    checkout: snapshot.root,
    cwd,
    environment: attempt.environment,
    scratch: spec.workspace.scratch,
    ignoreTypes: spec.ignoreTypes,
    directory,
    install: (texts) => assets.install(texts),
    exec: (options) => attempt.exec(options),
  };
}

function judgedPart(
  evidence: SuiteEvidence,
  attempt: CommandAttempt,
  { plan, selector }: TestSpec,
): Partial<StageEvidence> {
  const { selection } = plan;
  if (selection.kind === "all" && !selector) return { suite: evidence };
  const wanted = new Set(
    selection.kind === "tests" ? selection.ids : selection.kind === "files" ? selection.files : [],
  );
  return narrow(evidence, attempt.execution.ending.code, ({ id, file }) =>
    id.includes(selector ?? "") &&
    (selection.kind === "all" || (selection.kind === "tests" ? isAmong(id, wanted) : wanted.has(file!))));
}
