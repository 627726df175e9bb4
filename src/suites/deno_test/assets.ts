import bdd from "../../../adapters/deno_test/bdd.ts" with { type: "text" };
import definition from "../../../adapters/deno_test/definition.ts" with { type: "text" };
import moduleGraph from "../../../adapters/deno_test/module_graph.ts" with { type: "text" };
import notes from "../../../adapters/deno_test/notes.ts" with { type: "text" };
import observe from "../../../adapters/deno_test/observe.ts" with { type: "text" };
import preload from "../../../adapters/deno_test/preload.ts" with { type: "text" };
import recorder from "../../../adapters/deno_test/recorder.ts" with { type: "text" };
import discover from "../../../adapters/deno_test/warm/discover.ts" with { type: "text" };
import host from "../../../adapters/deno_test/warm/host.ts" with { type: "text" };
import runner from "../../../adapters/deno_test/warm/runner.ts" with { type: "text" };
import worker from "../../../adapters/deno_test/warm/worker.ts" with { type: "text" };
import workerScope from "../../../adapters/deno_test/warm/worker_scope.ts" with { type: "text" };
import hookWatch from "../../../adapters/js/hook_watch.ts" with { type: "text" };
import type {} from "../../../adapters/deno_test/preload.ts";
import type {} from "../../../adapters/deno_test/warm/host.ts";
import type { Assets } from "../adapter.ts";
import { COMMON_ASSETS } from "../js/assets.ts";
import { FAST_CHECK_ASSETS } from "../js/fast_check_assets.ts";

export const ASSETS: Assets = {
  ...COMMON_ASSETS,
  ...FAST_CHECK_ASSETS,
  "js/hook_watch.ts": hookWatch,
  "deno_test/bdd.ts": bdd,
  "deno_test/definition.ts": definition,
  "deno_test/module_graph.ts": moduleGraph,
  "deno_test/notes.ts": notes,
  "deno_test/observe.ts": observe,
  "deno_test/preload.ts": preload,
  "deno_test/recorder.ts": recorder,
  "deno_test/warm/discover.ts": discover,
  "deno_test/warm/host.ts": host,
  "deno_test/warm/runner.ts": runner,
  "deno_test/warm/worker.ts": worker,
  "deno_test/warm/worker_scope.ts": workerScope,
};
