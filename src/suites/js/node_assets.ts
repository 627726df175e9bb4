import checkout from "../../../adapters/js/checkout.ts" with { type: "text" };
import preloads from "../../../adapters/js/isolation/preloads.ts" with { type: "text" };
import requireHooks from "../../../adapters/js/isolation/require_hooks.ts" with { type: "text" };
import reusedProcess from "../../../adapters/js/isolation/reused_process.ts" with { type: "text" };
import connections from "../../../adapters/js/isolation/connections.ts" with { type: "text" };
import problem from "../../../adapters/js/problem.ts" with { type: "text" };
import testFilter from "../../../adapters/js/test_filter.ts" with { type: "text" };
import type {} from "../../../adapters/js/checkout.ts";
import type {} from "../../../adapters/js/isolation/preloads.ts";
import type {} from "../../../adapters/js/isolation/reused_process.ts";
import type {} from "../../../adapters/js/problem.ts";
import type {} from "../../../adapters/js/test_filter.ts";
import type { Assets } from "../adapter.ts";
import { COMMON_ASSETS } from "./assets.ts";
import { FAST_CHECK_ASSETS } from "./fast_check_assets.ts";
import { ISOLATION_ARGUMENTS, ISOLATION_ASSETS } from "./isolation_assets.ts";

/** What Mocha and node:test share, as frameworks that leave the loading of modules to Node. */
export const NODE_ASSETS: Assets = {
  ...COMMON_ASSETS,
  ...FAST_CHECK_ASSETS,
  ...ISOLATION_ASSETS,
  "js/checkout.ts": checkout,
  "js/isolation/preloads.ts": preloads,
  "js/isolation/require_hooks.ts": requireHooks,
  "js/isolation/reused_process.ts": reusedProcess,
  "js/isolation/connections.ts": connections,
  "js/problem.ts": problem,
  "js/test_filter.ts": testFilter,
};

/** Node's flags for their hosts. Recent versions let the young heap take 100 MB more than this, for no gain. */
export const HOST_ARGUMENTS: string[] = [...ISOLATION_ARGUMENTS, "--max-semi-space-size=16"];
