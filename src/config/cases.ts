import type { CaseSpec, Config, ControlOptions, FaultOptions, ResourceOptions, ResourceSpec } from "./types.ts";

/**
 * The default export of a `heni.config.ts`.
 *
 * @example
 * ```ts
 * import { defineConfig, failsTests, fault, replace, testId, vitest } from "@heni/cli/config";
 *
 * export default defineConfig({
 *   test: vitest(),
 *   cases: [
 *     fault("limit-off-by-one", {
 *       description: "A full queue must refuse the next job",
 *       edits: [replace("src/queue.ts", "size < limit", "size <= limit")],
 *       expect: failsTests(testId("test/queue.test.ts", "queue", "refuses when full")),
 *     }),
 *   ],
 * });
 * ```
 */
export function defineConfig(config: Config): Config {
  return config;
}

/** A deliberate fault, and the failure that it must cause. */
export function fault(id: string, options: FaultOptions): CaseSpec {
  return { id, ...options };
}

/** A case with no fault: the unchanged source must pass a second time. */
export function control(id: string, options: ControlOptions & { edits?: never }): CaseSpec {
  return { id, edits: [], ...options, expect: { kind: "control" } };
}

/** Something outside the workspace that tests need, such as a database. A case claims it by this value. */
export function resource(name: string, options: ResourceOptions = {}): ResourceSpec {
  return { name, ...options };
}
