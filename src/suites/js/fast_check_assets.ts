import replay from "../../../adapters/js/fast_check.ts" with { type: "text" };
import preload from "../../../adapters/js/fast_check_preload.ts" with { type: "text" };
import type {} from "../../../adapters/js/fast_check.ts";
import type {} from "../../../adapters/js/fast_check_preload.ts";
import type { Assets } from "../adapter.ts";

/** Goes with `COMMON_ASSETS`. `adapters/js/fast_check.ts` says how to use them. */
export const FAST_CHECK_ASSETS: Assets = { "js/fast_check.ts": replay, "js/fast_check_preload.ts": preload };
