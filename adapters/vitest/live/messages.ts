// What a host and its live workers add to the messages of Vitest's own pools.
import type { FetchResult, Plan } from "../types.ts";

export type ToWorker =
  | { heni: "environment"; variables: Record<string, string | undefined> }
  | { heni: "fetched"; id: number; result?: FetchResult; error?: { name: string; message: string; code?: string } };

export type ToHost =
  | { heni: "fetch"; id: number; parameters: unknown[] }
  /** The run left something that cannot be undone. */
  | { heni: "spent" };

/** A request of Vitest's pool, or a worker's answer. */
export interface PoolMessage {
  heni?: undefined;
  type?: string;
  __vitest_worker_request__?: true;
  __vitest_worker_response__?: true;
  error?: unknown;
  context?: { files: { filepath: string }[]; providedContext: { heni: Plan } };
}
