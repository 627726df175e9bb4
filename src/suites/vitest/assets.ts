import checkout from "../../../adapters/js/checkout.ts" with { type: "text" };
import connections from "../../../adapters/js/isolation/connections.ts" with { type: "text" };
import hookWatch from "../../../adapters/js/hook_watch.ts" with { type: "text" };
import testFilter from "../../../adapters/js/test_filter.ts" with { type: "text" };
import childWatch from "../../../adapters/vitest/child_watch.ts" with { type: "text" };
import errors from "../../../adapters/vitest/errors.ts" with { type: "text" };
import fileReport from "../../../adapters/vitest/file_report.ts" with { type: "text" };
import fixtures from "../../../adapters/vitest/fixtures.ts" with { type: "text" };
import globalSetup from "../../../adapters/vitest/global_setup.ts" with { type: "text" };
import host from "../../../adapters/vitest/host.ts" with { type: "text" };
import liveHostLink from "../../../adapters/vitest/live/host_link.ts" with { type: "text" };
import liveFastLoading from "../../../adapters/vitest/live/fast_loading.ts" with { type: "text" };
import liveRemovableProperties from "../../../adapters/vitest/live/removable_properties.ts" with { type: "text" };
import liveTransformCache from "../../../adapters/vitest/live/transform_cache.ts" with { type: "text" };
import livePool from "../../../adapters/vitest/live/pool.ts" with { type: "text" };
import liveProcess from "../../../adapters/vitest/live/process.ts" with { type: "text" };
import liveVitestState from "../../../adapters/vitest/live/vitest_state.ts" with { type: "text" };
import liveWorker from "../../../adapters/vitest/live/worker.ts" with { type: "text" };
import overrides from "../../../adapters/vitest/overrides.ts" with { type: "text" };
import reporter from "../../../adapters/vitest/reporter.ts" with { type: "text" };
import residentFiles from "../../../adapters/vitest/resident_files.ts" with { type: "text" };
import runReporter from "../../../adapters/vitest/run_reporter.ts" with { type: "text" };
import runner from "../../../adapters/vitest/runner.ts" with { type: "text" };
import sources from "../../../adapters/vitest/sources.ts" with { type: "text" };
import stamp from "../../../adapters/vitest/stamp.ts" with { type: "text" };
import type {} from "../../../adapters/vitest/host.ts";
import type {} from "../../../adapters/vitest/live/worker.ts";
import type {} from "../../../adapters/vitest/reporter.ts";
import type {} from "../../../adapters/vitest/runner.ts";
import type { Assets } from "../adapter.ts";
import { COMMON_ASSETS } from "../js/assets.ts";
import { FAST_CHECK_ASSETS } from "../js/fast_check_assets.ts";
import { ISOLATION_ASSETS } from "../js/isolation_assets.ts";

export const REPORTER_ASSETS: Assets = {
  ...COMMON_ASSETS,
  ...FAST_CHECK_ASSETS,
  "js/checkout.ts": checkout,
  "js/hook_watch.ts": hookWatch,
  "js/test_filter.ts": testFilter,
  "vitest/child_watch.ts": childWatch,
  "vitest/errors.ts": errors,
  "vitest/file_report.ts": fileReport,
  "vitest/fixtures.ts": fixtures,
  "vitest/overrides.ts": overrides,
  "vitest/reporter.ts": reporter,
  "vitest/run_reporter.ts": runReporter,
  "vitest/runner.ts": runner,
};

export const HOST_ASSETS: Assets = {
  ...REPORTER_ASSETS,
  ...ISOLATION_ASSETS,
  "js/isolation/connections.ts": connections,
  "vitest/global_setup.ts": globalSetup,
  "vitest/host.ts": host,
  "vitest/live/host_link.ts": liveHostLink,
  "vitest/live/fast_loading.ts": liveFastLoading,
  "vitest/live/removable_properties.ts": liveRemovableProperties,
  "vitest/live/transform_cache.ts": liveTransformCache,
  "vitest/live/pool.ts": livePool,
  "vitest/live/process.ts": liveProcess,
  "vitest/live/vitest_state.ts": liveVitestState,
  "vitest/live/worker.ts": liveWorker,
  "vitest/resident_files.ts": residentFiles,
  "vitest/sources.ts": sources,
  "vitest/stamp.ts": stamp,
};
