import type { SuiteEvidence } from "./suite_evidence.ts";

/** The most bytes that one attempt's evidence may take. */
export const EVIDENCE_LIMIT = 256 * 2 ** 20;

export function oversizedEvidence(): SuiteEvidence {
  const message = "The evidence file is larger than the limit of 256 MiB. Split the suite over several commands.";
  return { tests: [], problems: [{ kind: "protocol", message }] };
}
