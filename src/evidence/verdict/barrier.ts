// What is said of a role that ran into the write barrier.
import { type RoleEvidence, stagesOf } from "../case_evidence.ts";
import { type Finding, list } from "./wording.ts";

function deniedIn(role: RoleEvidence | undefined): { paths: string; cures: string[] } | undefined {
  if (!stagesOf(role).some(({ denied }) => denied)) return undefined;
  const denied = stagesOf(role).flatMap((stage) => stage.denied ?? []);
  const cures = [...new Set(denied.flatMap(({ cure }) => cure ?? []))];
  return {
    paths: list([...new Set(denied.map(({ path }) => path))], 3) || "a file",
    cures: cures.filter((cure) => !cures.some((other) => cure.startsWith(`${other}/`))),
  };
}

/** What the barrier kept from a failed baseline, and the cure. */
export function deniedBaseline(baseline: RoleEvidence | undefined): string | undefined {
  const denied = deniedIn(baseline);
  if (!denied) return undefined;
  const line = `writable: [${denied.cures.map((cure) => JSON.stringify(cure)).join(", ") || '"FOLDER"'}]`;
  const cure = denied.cures.length > 0 || denied.paths === "a file"
    ? `If they need that, and a fault may delete what is there, add to the config: ${line}`
    : "Allowing that would lay the project open, so have them use a relative path or their TMPDIR.";
  return `The write barrier kept the tests from changing ${denied.paths}. ${cure}`;
}

export function failedBaselineAdvice(baseline: RoleEvidence): string {
  const advice = "Make the tests pass on unchanged source; until then no fault can be judged.";
  if (!baseline.mayBeDeniedUnseen || deniedIn(baseline)) return advice;
  return `${advice} If they pass by hand, they may need to write outside the project: name the folder in the config, ` +
    'as in writable: ["/var/cache/app"].';
}

/** Without the barrier the write would have gone through, and the tests might have passed. */
export function deniedCandidate(candidate: RoleEvidence): Finding | undefined {
  const denied = deniedIn(candidate);
  return denied && {
    reason:
      `The fault tried to change ${denied.paths}, which the write barrier denied. The tests may have failed by that alone.`,
    advice: "See that a test would notice this code reaching outside the project before the harm is done.",
  };
}
