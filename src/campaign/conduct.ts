// The frame that `run` and `sweep` share: from a loaded campaign to a stored report.
import { join } from "node:path";
import { breathe } from "../breathe.ts";
import type { CaseEvidence } from "../evidence/case_evidence.ts";
import { newRunId } from "../launch/run_id.ts";
import type { Campaign } from "../manifest/load.ts";
import { messageOf } from "../refusal.ts";
import { DEFAULT_OUTPUT, newOutputPath } from "../report/output_directory.ts";
import type { CaseOutline } from "../report/schema.ts";
import type { Report } from "../report/types.ts";
import { requireCount, RunContext, type Work } from "./context.ts";
import { Crew } from "./crew.ts";
import type { ReportingOptions } from "./options.ts";
import { Recorder, type RunFacts } from "./recorder.ts";
import type { Station } from "./role.ts";

export interface Plan {
  facts: Omit<RunFacts, "workers">;
  selection: CaseOutline[];
  notices?: string[];
  carryOut(crew: Crew, recorder: Recorder): Promise<void>;
}

/** `plan` may still refuse: nothing is written until it has returned. */
export async function conduct(
  campaign: Campaign,
  options: ReportingOptions,
  work: Work,
  plan: (context: RunContext) => Promise<Plan>,
): Promise<Report> {
  requireCount("confirm", options.confirm, 0, 1000);
  const runId = options.runId ?? newRunId();
  const output = newOutputPath(options.output ?? join(campaign.directory, DEFAULT_OUTPUT, runId));
  await using context = await RunContext.open(campaign, { ...options, runId }, work);
  // The barrier is proven by other processes, while this one plans.
  const isProtected = Promise.allSettled([context.protection.prepare()]);
  const { facts, selection, notices = [], carryOut } = await plan(context).finally(() => isProtected);
  await context.protection.prepare();
  await breathe(options.signal);
  const workers = Math.max(1, Math.min(context.workers, selection.length));
  const recorder = new Recorder(context, output, { ...facts, workers }, selection);
  notices.forEach((message) => context.notice(message));

  const distrust = (what: string) => (error: unknown) => recorder.distrust(`${what}: ${messageOf(error)}`, []);
  const crew = new Crew(context, workers, recorder);
  await carryOut(crew, recorder).catch(distrust("The run could not go on"));
  await crew[Symbol.asyncDispose]().catch(distrust("Cleanup failed"));
  await context[Symbol.asyncDispose]().catch(distrust("Cleanup failed"));
  return await recorder.finish();
}

type Round = NonNullable<CaseEvidence["repeats"]>[number];

/** For `--confirm`: both roles again, as often as was asked. */
export async function repeatRoles(times: number | undefined, once: () => Promise<Round>): Promise<Round[]> {
  const repeats = [];
  for (let round = 0; round < (times ?? 0); round++) repeats.push(await once());
  return repeats;
}

/** The errors of a case's resources. A setup that the user interrupted is none. */
export async function releaseLease({ lease, worker }: Station): Promise<string[]> {
  return [...worker.context.signal.aborted ? [] : lease.errors, ...await lease.release()];
}
