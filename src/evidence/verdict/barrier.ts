// What is said of a role that ran into the write barrier.
import { type RoleEvidence, stagesOf } from "../case_evidence.ts";
import { type Finding, list } from "./wording.ts";

function deniedIn(role: RoleEvidence | undefined): { paths: string; line?: string } | undefined {
  const denied = stagesOf(role).flatMap((stage) => stage.denied ?? []);
  const cures = [...new Set(denied.flatMap(({ cure }) => cure ?? []))].map((cure) => JSON.stringify(cure));
  if (denied.length === 0) return undefined;
  const paths = list([...new Set(denied.map(({ path }) => path))], 3);
  return { paths, line: cures.length > 0 ? `writable: [${cures.join(", ")}]` : undefined };
}

/** Why the barrier failed a baseline, and the cure. */
export function deniedBaseline(baseline: RoleEvidence | undefined): string | undefined {
  const denied = deniedIn(baseline);
  if (!denied) return undefined;
  const cure = denied.line
    ? `If a fault may change or delete all that is there, add to the config: ${denied.line}`
    : "That cannot be allowed without laying the project open. Have them use a relative path, or their TMPDIR.";
  return `The tests write ${denied.paths}, which the write barrier denies to generated faults. ${cure}`;
}

export function failedBaselineAdvice(baseline: RoleEvidence): string {
  const advice = "Make the tests pass on unchanged source; until then no fault can be judged.";
  if (!baseline.confined || deniedIn(baseline)) return advice;
  return `${advice} If they pass by hand, they may need to write outside the project: name the folder in the config, ` +
    'as in writable: ["/var/cache/app"].';
}

/** Without the barrier the write would have gone through, and the tests might have passed. */
export function deniedCandidate(candidate: RoleEvidence): Finding | undefined {
  const denied = deniedIn(candidate);
  return denied && {
    reason:
      `The fault tried to change ${denied.paths}, which the write barrier denied. That failure is not the tests' own.`,
    advice: "See that a test would notice this code reaching outside the project before the harm is done.",
  };
}
