import type { Expectation } from "../manifest/types.ts";
import type { Detection } from "../report/types.ts";

/** What a case must show. Nothing was declared for a generated fault: any test may catch it. */
export type Claim = Expectation | { kind: "generated"; named: boolean; checksTypes?: boolean };

type BuildRejection = Claim & ({ kind: "build-rejection" } | { kind: "diagnostic"; stage: "build" });

export function isBuildRejection(claim: Claim): claim is BuildRejection {
  return claim.kind === "build-rejection" || (claim.kind === "diagnostic" && claim.stage === "build");
}

export function declaredTests(claim: Claim): string[] {
  return claim.kind === "named-tests" ? claim.failures : [];
}

export function detectionOf(claim: Claim): Detection {
  if (isBuildRejection(claim)) return "expected-build-rejection";
  if (claim.kind === "crash") return "explicit-crash";
  if (claim.kind === "control") return "control-passed";
  const named = claim.kind === "named-tests" || (claim.kind === "generated" && claim.named);
  return named ? "semantic-named" : "generic-diagnostic";
}
