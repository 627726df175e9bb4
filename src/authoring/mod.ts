// The public face of authoring. Its code is loaded only when it is called, since every command imports this.
import type { CampaignSource } from "../manifest/load.ts";
import type { InitOptions, InitResult } from "./init/types.ts";
import type { FaultSource, TryOptions, TryResult } from "./types.ts";

export type * from "./init/types.ts";
export type * from "./types.ts";

/**
 * Finds a project's test framework and writes a `heni.config.ts` for it. Refuses if there is a config already, or no
 * way to run tests.
 *
 * @example
 * ```ts ignore
 * import { init } from "@heni/cli/mod";
 *
 * const { path, framework } = await init({ directory: "packages/queue" });
 * console.log(`${path} runs ${framework}`);
 * ```
 */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  return await (await import("./init/init.ts")).init(options);
}

/**
 * Runs the campaign's own suite without one fault and with it, in copies of the project, and tells which tests
 * noticed. A fault that does not apply, or an ID that cannot be saved, is thrown as a `Refusal` before any test runs.
 *
 * @example
 * ```ts ignore
 * import { tryFault } from "@heni/cli/mod";
 *
 * const { outcome, failures } = await tryFault("heni.config.ts", { revert: "HEAD" }, { save: "queue-overflow" });
 * console.log(outcome, failures.map(({ testId }) => testId));
 * ```
 */
export async function tryFault(
  source: CampaignSource,
  fault: FaultSource,
  options: TryOptions = {},
): Promise<TryResult> {
  return await (await import("./try.ts")).tryFault(source, fault, options);
}
