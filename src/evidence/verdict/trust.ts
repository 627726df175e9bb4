// Whether the evidence can be believed at all.
import {
  allStages,
  type CaseEvidence,
  failedTests,
  type RoleEvidence,
  type StageEvidence,
  stagesOf,
} from "../case_evidence.ts";
import { brief, ending, errorText, list } from "./wording.ts";

/** Every reason to distrust a case's evidence, the primary one first. */
export function trustErrors(evidence: CaseEvidence): string[] {
  const { baseline, candidate, repeats = [] } = evidence;
  const errors = [
    ...[evidence, ...repeats].flatMap((round) => [
      ...roleErrors(round.baseline, "baseline", true),
      // Nothing was declared for a generated fault, so a hook that it breaks has noticed it.
      ...roleErrors(round.candidate, "candidate", evidence.claim.kind !== "generated"),
    ]),
    ...producerErrors(allStages(evidence), evidence.requiredProducer),
    ...repeats.flatMap((repeat) => [
      ...disagreement(baseline, repeat.baseline, "baseline", false),
      ...disagreement(candidate, repeat.candidate, "candidate", evidence.claim.kind === "generated"),
    ]),
    ...evidence.errors,
  ];
  return [...new Set(errors)];
}

function roleErrors(role: RoleEvidence | undefined, name: string, hooksCount: boolean): string[] {
  const stageErrors = (stage: StageEvidence) => {
    const cutOff = stage.cutShort !== undefined || stage.signal !== null;
    const problems =
      stage.suite?.problems.filter(({ kind }) =>
        kind === "hook" || kind === "breach" || (kind === "protocol" && !cutOff)
      ) ??
        [];
    const hooked = hooksCount ? failedTests(stage).filter((test) => test.failure?.kind === "hook") : [];
    return [
      ...stage.errors,
      ...problems.map(({ message }) => brief(message)),
      ...hooked.slice(0, 1).map(({ failure }) =>
        `A hook of ${list(hooked.map(({ id }) => id), 3)} failed: ${errorText(failure!)}`
      ),
    ];
  };
  return [...role?.errors ?? [], ...stagesOf(role).flatMap(stageErrors)].map((error) => `In the ${name}: ${error}`);
}

function producerErrors(stages: StageEvidence[], requiredProducer: string | undefined): string[] {
  const versions = stages.flatMap((stage) => stage.suite?.producerVersion ?? []);
  const expected = requiredProducer ?? versions[0];
  const source = requiredProducer === undefined ? "the baseline's came from" : "execution.baselineReuse.adapter says";
  return versions.filter((version) => version !== expected).map((version) =>
    `Evidence came from ${version}, but ${source} ${expected}.`
  );
}

/** `isPartial` roles may each have run other tests, as those of a generated fault do. */
function disagreement(
  first: RoleEvidence | undefined,
  again: RoleEvidence | undefined,
  name: string,
  isPartial: boolean,
): string[] {
  if (!first || !again || [...stagesOf(first), ...stagesOf(again)].some((stage) => stage.cutShort === "cancelled")) {
    return [];
  }
  const outcomes = (role: RoleEvidence) =>
    new Map(role.test?.suite?.tests.map(({ id, status, failure }) => [id, status + (failure?.kind ?? "")]));
  const [before, after] = [outcomes(first), outcomes(again)];
  const differs = (id: string) =>
    before.get(id) !== after.get(id) &&
    !(isPartial && [before, after].some((each) => (each.get(id) ?? "skipped") === "skipped"));
  const flaky = [...new Set([...before.keys(), ...after.keys()])].filter(differs);
  if (flaky.length > 0) return [`Flaky: ${list(flaky)} ended differently when the ${name} was repeated.`];
  const summary = (role: RoleEvidence) =>
    stagesOf(role).map((stage) =>
      ending(stage).replace(/ of [\d.]+ \w+$/, "") +
      (stage.witnessed.length > 0 ? ` and printed ${list(stage.witnessed.toSorted())}` : "")
    ).join(", then ");
  if (isPartial || summary(first) === summary(again)) return [];
  return [`Flaky: the ${name}'s command ${summary(first)}, and when repeated ${summary(again)}.`];
}
