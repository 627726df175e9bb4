import builtIns from "../../../adapters/js/isolation/built_ins.ts" with { type: "text" };
import compileCache from "../../../adapters/js/isolation/compile_cache.ts" with { type: "text" };
import internals from "../../../adapters/js/isolation/internals.ts" with { type: "text" };
import moduleReset from "../../../adapters/js/isolation/module_reset.ts" with { type: "text" };
import processSnapshot from "../../../adapters/js/isolation/process_snapshot.ts" with { type: "text" };
import propertySnapshot from "../../../adapters/js/isolation/property_snapshot.ts" with { type: "text" };
import stallWatch from "../../../adapters/js/isolation/stall_watch.ts" with { type: "text" };
import stateGuard from "../../../adapters/js/isolation/state_guard.ts" with { type: "text" };
import textCache from "../../../adapters/js/isolation/text_cache.ts" with { type: "text" };
import timerTracker from "../../../adapters/js/isolation/timer_tracker.ts" with { type: "text" };
import v8Settings from "../../../adapters/js/isolation/v8_settings.ts" with { type: "text" };
import type {} from "../../../adapters/js/isolation/module_reset.ts";
import type {} from "../../../adapters/js/isolation/state_guard.ts";
import type { Assets } from "../adapter.ts";

/** What lets a warm host run tests again as if in a new process. */
export const ISOLATION_ASSETS: Assets = {
  "js/isolation/built_ins.ts": builtIns,
  "js/isolation/compile_cache.ts": compileCache,
  "js/isolation/internals.ts": internals,
  "js/isolation/module_reset.ts": moduleReset,
  "js/isolation/process_snapshot.ts": processSnapshot,
  "js/isolation/property_snapshot.ts": propertySnapshot,
  "js/isolation/stall_watch.ts": stallWatch,
  "js/isolation/state_guard.ts": stateGuard,
  "js/isolation/text_cache.ts": textCache,
  "js/isolation/timer_tracker.ts": timerTracker,
  "js/isolation/v8_settings.ts": v8Settings,
};

/** The flags that Node needs, before the script or as a worker's `execArgv`, to run `ModuleReset`. */
export const ISOLATION_ARGUMENTS: string[] = ["--expose-internals"];
