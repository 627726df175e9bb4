import host from "../../../adapters/node_test/host.ts" with { type: "text" };
import observe from "../../../adapters/node_test/observe.ts" with { type: "text" };
import outcome from "../../../adapters/node_test/outcome.ts" with { type: "text" };
import preload from "../../../adapters/node_test/preload.ts" with { type: "text" };
import recorder from "../../../adapters/node_test/recorder.ts" with { type: "text" };
import renewal from "../../../adapters/node_test/renewal.ts" with { type: "text" };
import reporter from "../../../adapters/node_test/reporter.ts" with { type: "text" };
import types from "../../../adapters/node_test/types.ts" with { type: "text" };
import type {} from "../../../adapters/node_test/host.ts";
import type {} from "../../../adapters/node_test/observe.ts";
import type {} from "../../../adapters/node_test/outcome.ts";
import type {} from "../../../adapters/node_test/preload.ts";
import type {} from "../../../adapters/node_test/recorder.ts";
import type {} from "../../../adapters/node_test/renewal.ts";
import type {} from "../../../adapters/node_test/reporter.ts";
import type {} from "../../../adapters/node_test/types.ts";
import type { Assets } from "../adapter.ts";
import { NODE_ASSETS } from "../js/node_assets.ts";

/** The preload, the reporter and the warm host. */
export const NODE_TEST_ASSETS: Assets = {
  ...NODE_ASSETS,
  "node_test/host.ts": host,
  "node_test/observe.ts": observe,
  "node_test/outcome.ts": outcome,
  "node_test/preload.ts": preload,
  "node_test/recorder.ts": recorder,
  "node_test/renewal.ts": renewal,
  "node_test/reporter.ts": reporter,
  "node_test/types.ts": types,
};
