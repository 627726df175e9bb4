import hooks from "../../../adapters/bun_test/hooks.ts" with { type: "text" };
import preload from "../../../adapters/bun_test/preload.ts" with { type: "text" };
import checkout from "../../../adapters/js/checkout.ts" with { type: "text" };
import hookWatch from "../../../adapters/js/hook_watch.ts" with { type: "text" };
import type {} from "../../../adapters/bun_test/preload.ts";
import type { Assets } from "../adapter.ts";
import { COMMON_ASSETS } from "../js/assets.ts";
import { FAST_CHECK_ASSETS } from "../js/fast_check_assets.ts";

export const ASSETS: Assets = {
  ...COMMON_ASSETS,
  ...FAST_CHECK_ASSETS,
  "js/checkout.ts": checkout,
  "js/hook_watch.ts": hookWatch,
  "bun_test/hooks.ts": hooks,
  "bun_test/preload.ts": preload,
};
