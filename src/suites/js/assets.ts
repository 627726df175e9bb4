import errorFacts from "../../../adapters/js/error_facts.ts" with { type: "text" };
import events from "../../../adapters/js/events.ts" with { type: "text" };
import reach from "../../../adapters/js/reach.ts" with { type: "text" };
import serve from "../../../adapters/js/serve.ts" with { type: "text" };
// `deno pack` ships a TypeScript asset under the right name only if it is in the module graph as well.
import type {} from "../../../adapters/js/error_facts.ts";
import type {} from "../../../adapters/js/events.ts";
import type {} from "../../../adapters/js/reach.ts";
import type {} from "../../../adapters/js/serve.ts";
import type { Assets } from "../adapter.ts";

/** What every JavaScript reporter and host builds on. */
export const COMMON_ASSETS: Assets = {
  "js/error_facts.ts": errorFacts,
  "js/events.ts": events,
  "js/reach.ts": reach,
  "js/serve.ts": serve,
};
