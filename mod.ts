/**
 * Heni as a library: the builders of a config, and all that the command line does. It runs in the caller's process,
 * with the caller's permissions; {@link permissionsFor} gives the least that a campaign needs.
 *
 * ```ts ignore
 * import { command, defineConfig, diagnostic, fault, replace, run } from "@heni/cli/mod";
 *
 * const report = await run(defineConfig({
 *   test: command("make", ["check"]),
 *   cases: [
 *     fault("off-by-one", {
 *       description: "The limit is exact",
 *       edits: [replace("limit.c", "n < 3", "n <= 3")],
 *       expect: diagnostic({ exitCode: 2, outputContains: "limit ignored" }),
 *     }),
 *   ],
 * }));
 * console.log(report.result.status);
 * ```
 *
 * @module
 */
export * from "./src/config/mod.ts";
export * from "./src/authoring/mod.ts";
export { check, type CheckProblem, type CheckResult } from "./src/campaign/check.ts";
export { listCases, type ListedCase } from "./src/campaign/list_cases.ts";
export { type ListedTest, listTests } from "./src/campaign/list_tests.ts";
export type * from "./src/campaign/options.ts";
export { run } from "./src/campaign/run.ts";
export { type Permissions, permissionsFor } from "./src/launch/permissions.ts";
export { VERSION } from "./src/launch/version.ts";
export { type Campaign, type CampaignSource, compile, load, type LoadOptions } from "./src/manifest/load.ts";
export type { Case, Command, Manifest, Resource } from "./src/manifest/types.ts";
export { Refusal } from "./src/refusal.ts";
export { exitCodeOf } from "./src/report/exit_code.ts";
export { recover } from "./src/report/journal.ts";
export { merge, type MergeOptions } from "./src/report/merge.ts";
export { render, REPORT_FORMATS, type ReportFormat } from "./src/report/render.ts";
export { readReport } from "./src/report/stored.ts";
export type * from "./src/report/types.ts";
export { sweep, type SweepOptions } from "./src/sweep/sweep.ts";
