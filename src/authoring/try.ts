import { RunContext } from "../campaign/context.ts";
import { Crew } from "../campaign/crew.ts";
import { observedFailure } from "../campaign/result.ts";
import { defaultChoice } from "../campaign/suite.ts";
import { judge } from "../evidence/verdict/judge.ts";
import { type CampaignSource, load } from "../manifest/load.ts";
import { describeChanges } from "../workspace/describe_changes.ts";
import { formatted, writeNew } from "./code.ts";
import { editsFor } from "./edits_for.ts";
import { isRejectedByBuild, noticingTests, type Proof, prove } from "./expectation.ts";
import { resolveFault } from "./fault_source.ts";
import { savedFaultPath, savedFaultText } from "./saved_fault.ts";
import { type Observation, Trial } from "./trial.ts";
import type { FaultSource, TryOptions, TryResult } from "./types.ts";

export async function tryFault(source: CampaignSource, fault: FaultSource, options: TryOptions): Promise<TryResult> {
  const campaign = await load(source, options);
  const { save: id } = options;
  const path = id === undefined ? undefined : savedFaultPath(campaign, id);
  const choice = defaultChoice(campaign.manifest);
  const confined = "fault" in fault || undefined;
  await using context = await RunContext.open(campaign, options, {
    hasGenerated: confined,
    names: Object.values(fault),
  });
  const { snapshot, secrets } = context;
  const suite = await context.suites.resolve({ ...choice, confined });
  const { changes, notices = [], description } = await resolveFault(context, suite, fault);
  const edits = path ? editsFor(changes, snapshot) : [];

  // Without a recorder, a crew tells of a failed teardown by a notice.
  const lateErrors: string[] = [];
  let seen: Observation;
  let proof: Proof | undefined;
  {
    await using crew = new Crew(context, 1);
    const trial = new Trial(crew, suite, id ?? "try", changes);
    context.progress({ type: "phase", description: "Running the tests without the fault, then with it" });
    seen = await trial.run({ kind: "generated", named: suite.adapter !== undefined, checksTypes: true });
    const { verdict } = judge(seen);
    if (path && (verdict === "caught" || (verdict === "unexpected-build-failure" && isRejectedByBuild(seen)))) {
      context.progress({ type: "phase", description: "Checking that the case is caught as it will be saved" });
      proof = await prove(trial, seen);
    }
    context.onNotice = (message) => lateErrors.push(message);
  }

  const result: TryResult = {
    ...conclusion({ ...seen, errors: [...seen.errors, ...lateErrors] }, (text) => secrets.mask(text)),
    description: secrets.mask(description),
    diff: secrets.mask(describeChanges(changes).diff ?? ""),
    notices: [...notices, ...snapshot.notices],
  };
  if (!proof || result.outcome === "inconclusive") return result;
  if ("error" in proof) return { ...result, saveError: secrets.mask(proof.error) };
  const saved = { id: id!, path: path!, edits, confined, ...proof };
  writeNew(saved.path, await formatted(savedFaultText(saved, result.description, snapshot), campaign.directory));
  return { ...result, outcome: "noticed", verdict: "caught", advice: undefined, saved };
}

function conclusion(seen: Observation, mask: (text: string) => string) {
  const { verdict, reason, advice } = judge(seen);
  const isCaught = verdict === "caught";
  const failures = (isCaught ? noticingTests(seen) : []).map(observedFailure).map(({ testId, kind, type, message }) => (
    { testId: mask(testId), kind, type: mask(type), message: mask(message).slice(0, 2000) }
  ));
  const outcome = isCaught
    ? "noticed"
    : seen.candidate && verdict !== "infrastructure-error"
    ? "unnoticed"
    : "inconclusive";
  const next = verdict === "unexpected-build-failure" && isRejectedByBuild(seen)
    ? "Choose a fault that still builds. If the rejection is the point, keep it with --save."
    : verdict === "unexpected-build-failure"
    ? "Choose a fault that still builds and loads."
    : advice;
  const output = isCaught && failures.length === 0 ? seen.candidate?.test?.tail : undefined;
  return { outcome, verdict, reason: mask(reason), advice: next, failures, output } satisfies Partial<TryResult>;
}
