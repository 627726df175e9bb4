import { failedTests } from "../evidence/case_evidence.ts";
import type { Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import type { ReplayPlan } from "./options.ts";
import { observedFailure } from "./result.ts";
import { runCold, type TestSpec } from "./test_stage.ts";

/** Runs a failed property again from its record, in the same edited workspace. Nothing runs without one record. */
export async function runReplay(
  context: RunContext,
  spec: TestSpec,
  test: Stage,
  declared: string[],
): Promise<Stage | undefined> {
  if (failedTests(test).length === 0 || test.cutShort || test.signal) return undefined;
  const extra = await askBuilder(context, test, "test");
  const records = test.suite?.replays ?? [];
  if (records.length !== 1) return undefined;
  const [{ token, generator }] = records;
  const replay = await runCold(context, {
    ...spec,
    stage: "replay",
    extra,
    plan: {
      ...spec.plan,
      selection: { kind: "tests", ids: declared },
      replay: extra ? undefined : { testId: declared[0], token, generator },
    },
    variables: { ...spec.variables, HENI_REPLAY_TOKEN: token, HENI_REPLAY_GENERATOR: generator },
  });
  if (extra && failedTests(replay).length > 0) await askBuilder(context, replay, "replay");
  return replay;
}

/** The builder's answer takes the place of the stage's own records. */
async function askBuilder(
  { options }: RunContext,
  run: Stage,
  stage: "test" | "replay",
): Promise<ReplayPlan | undefined> {
  if (!options.replayBuilder) return undefined;
  const failures = failedTests(run).map(observedFailure);
  const [stdout, stderr] = [run.output!.stdout.text(), run.output!.stderr.text()];
  const plan = await options.replayBuilder({ caseId: run.caseId!, stage, failures, stdout, stderr });
  if (!plan) return undefined;
  const { token, generator, counterexample = [] } = plan;
  run.suite!.replays = [{ token, generator, counterexample, failures: failures.map(({ testId }) => testId) }];
  return plan;
}
