import diskCache from "../../../adapters/jest/disk_cache.ts" with { type: "text" };
import failure from "../../../adapters/jest/failure.ts" with { type: "text" };
import fileRunner from "../../../adapters/jest/file_runner.ts" with { type: "text" };
import globalHooks from "../../../adapters/jest/global_hooks.ts" with { type: "text" };
import heldModules from "../../../adapters/jest/held_modules.ts" with { type: "text" };
import host from "../../../adapters/jest/host.ts" with { type: "text" };
import hostSequencer from "../../../adapters/jest/host_sequencer.ts" with { type: "text" };
import installation from "../../../adapters/jest/installation.ts" with { type: "text" };
import observer from "../../../adapters/jest/observer.ts" with { type: "text" };
import realmSnapshot from "../../../adapters/jest/realm_snapshot.ts" with { type: "text" };
import reporter from "../../../adapters/jest/reporter.ts" with { type: "text" };
import run from "../../../adapters/jest/run.ts" with { type: "text" };
import runtime from "../../../adapters/jest/runtime.ts" with { type: "text" };
import sandbox from "../../../adapters/jest/sandbox.ts" with { type: "text" };
import scriptCache from "../../../adapters/jest/script_cache.ts" with { type: "text" };
import sequencer from "../../../adapters/jest/sequencer.ts" with { type: "text" };
import stackTrace from "../../../adapters/jest/stack_trace.ts" with { type: "text" };
import suite from "../../../adapters/jest/suite.ts" with { type: "text" };
import transformCache from "../../../adapters/jest/transform_cache.ts" with { type: "text" };
import tsJest from "../../../adapters/jest/ts_jest.ts" with { type: "text" };
import warmSuite from "../../../adapters/jest/warm_suite.ts" with { type: "text" };
import type {} from "../../../adapters/jest/host_sequencer.ts";
import type {} from "../../../adapters/jest/reporter.ts";
import type {} from "../../../adapters/jest/sequencer.ts";
import type { Assets } from "../adapter.ts";
import { COMMON_ASSETS } from "../js/assets.ts";
import { FAST_CHECK_ASSETS } from "../js/fast_check_assets.ts";
import { ISOLATION_ASSETS } from "../js/isolation_assets.ts";

export const RUN_ASSETS: Assets = {
  ...COMMON_ASSETS,
  ...FAST_CHECK_ASSETS,
  "jest/runtime.cjs": "exports.__esModule = true;\n",
  "jest/disk_cache.ts": diskCache,
  "jest/failure.ts": failure,
  "jest/installation.ts": installation,
  "jest/observer.ts": observer,
  "jest/reporter.ts": reporter,
  "jest/run.ts": run,
  "jest/runtime.ts": runtime,
  "jest/sequencer.ts": sequencer,
  "jest/suite.ts": suite,
  "jest/ts_jest.ts": tsJest,
};

export const HOST_ASSETS: Assets = {
  ...RUN_ASSETS,
  ...ISOLATION_ASSETS,
  "jest/file_runner.ts": fileRunner,
  "jest/global_hooks.ts": globalHooks,
  "jest/held_modules.ts": heldModules,
  "jest/host.ts": host,
  "jest/host_sequencer.ts": hostSequencer,
  "jest/realm_snapshot.ts": realmSnapshot,
  "jest/sandbox.ts": sandbox,
  "jest/script_cache.ts": scriptCache,
  "jest/stack_trace.ts": stackTrace,
  "jest/transform_cache.ts": transformCache,
  "jest/warm_suite.ts": warmSuite,
};
