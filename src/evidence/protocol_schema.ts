// The records of heni-v1. `deno task schemas` derives `test-evidence-v1.schema.json` from them.
import { z } from "../deps/zod.ts";

const identity = {
  protocolVersion: z.literal(1),
  runId: z.string(),
  caseId: z.string(),
  stage: z.enum(["setup", "build", "test", "replay", "teardown"]),
  role: z.enum(["baseline", "candidate"]),
  attempt: z.string(),
};

const count = z.int().min(0);
const testId = z.string().min(1);
const record = <T extends string, S extends z.ZodRawShape>(kind: T, shape: S) =>
  z.object({ ...identity, sequence: count, kind: z.literal(kind), ...shape });

export const evidenceRecordSchema = z.discriminatedUnion("kind", [
  record("begin", {
    producerVersion: z.string().min(1),
    discoveredIds: z.array(testId).nullable(),
    selectedIds: z.array(testId),
  }),
  record("started", { testId }),
  record("passed", { testId }),
  record("failed", { testId, timedOut: z.boolean().optional() }),
  record("skipped", { testId }),
  record("setup-failed", { testId, message: z.string() }),
  record("setup-error", { message: z.string() }),
  record("replay", {
    replay: z.object({ token: z.string(), generator: z.string(), failures: z.array(testId) }),
    counterexample: z.array(z.string()),
  }),
  record("complete", {
    counts: z.object({
      discovered: count.nullable(),
      selected: count,
      executed: count,
      passed: count,
      failed: count,
      skipped: count,
      setupErrors: count,
    }),
  }),
  z.object({ ...identity, sequence: z.literal(-1), kind: z.literal("invalidated"), message: z.string() }),
]).meta({ description: "One line of a heni-v1 evidence file." });

export const probeSchema = z.object({ ...identity, probe: z.string() });

export type EvidenceRecord = z.infer<typeof evidenceRecordSchema>;

/** What ties evidence to one attempt. */
export type Identity = Omit<z.infer<typeof probeSchema>, "probe" | "protocolVersion">;
