// One fault, run as often as it takes to see what it does and to prove a case for it.
import { join } from "node:path";
import type { Stage } from "../campaign/attempt.ts";
import { runBaseline } from "../campaign/baselines.ts";
import { runRoles } from "../campaign/candidate.ts";
import { releaseLease } from "../campaign/conduct.ts";
import type { Crew } from "../campaign/crew.ts";
import { type Role, type RoleSpec, UNCHANGED } from "../campaign/role.ts";
import type { Suite } from "../campaign/suite.ts";
import type { CaseEvidence } from "../evidence/case_evidence.ts";
import type { Claim } from "../evidence/expectation.ts";
import type { Selection } from "../suites/adapter.ts";
import type { Change } from "../workspace/draft.ts";

export interface Observation extends CaseEvidence {
  baseline?: Role;
  candidate?: Role;
}

export function outputOf(stage: Stage | undefined): string {
  return Object.values(stage?.output ?? {}).map((capture) => capture.text()).join("\n");
}

export class Trial {
  constructor(readonly crew: Crew, readonly suite: Suite, readonly caseId: string, readonly changes: Change[]) {}

  /** Both roles, as a case with this claim would run them. */
  async run(claim: Claim, selection: Selection = { kind: "all" }, witnesses: string[] = []): Promise<Observation> {
    const { crew, suite, caseId, changes } = this;
    const { snapshot, manifest, signal } = crew.context;
    const spec: RoleSpec = {
      caseId,
      role: "baseline",
      claim,
      suite,
      selection,
      witnesses,
      changes: UNCHANGED,
      // Only a new process shows its output.
      warm: witnesses.length === 0,
    };
    const seen: Observation = {
      claim,
      errors: [],
      editedOriginals: changes.map(({ path }) => join(snapshot.root, path)),
      requiredProducer: manifest.execution.baselineReuse?.adapter ?? undefined,
    };
    await crew.run([{
      suite,
      caseId,
      async run(station) {
        const roles = { baseline: spec, fault: { changes: () => changes } };
        if (station.lease.errors.length === 0) await runRoles(station, seen, roles, runBaseline);
        seen.errors = await releaseLease(station);
      },
    }]);
    signal.throwIfAborted();
    return seen;
  }
}
