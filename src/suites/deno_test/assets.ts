import definition from "../../../adapters/deno_test/definition.ts" with { type: "text" };
import observe from "../../../adapters/deno_test/observe.ts" with { type: "text" };
import recorder from "../../../adapters/deno_test/recorder.ts" with { type: "text" };
import type {} from "../../../adapters/deno_test/observe.ts";
import type { Assets } from "../adapter.ts";
import { COMMON_ASSETS } from "../js/assets.ts";
import { FAST_CHECK_ASSETS } from "../js/fast_check_assets.ts";

export const ASSETS: Assets = {
  ...COMMON_ASSETS,
  ...FAST_CHECK_ASSETS,
  "deno_test/definition.ts": definition,
  "deno_test/observe.ts": observe,
  "deno_test/recorder.ts": recorder,
};
