import { join } from "node:path";
import type { StageEvidence } from "./case_evidence.ts";
import { type Identity, probeSchema } from "./protocol_schema.ts";

/** The crash probe in an attempt's directory. One that cannot be read is as good as none. */
export function readProbe(directory: string, identity: Identity): StageEvidence["probe"] {
  try {
    const text = new TextDecoder().decode(Deno.readFileSync(join(directory, "probe.json")));
    const record = probeSchema.parse(JSON.parse(text));
    const stale = Object.entries(identity).some(([field, value]) => record[field as keyof Identity] !== value);
    return { name: record.probe, stale };
  } catch {
    return undefined;
  }
}
