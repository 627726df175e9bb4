import commandLine from "../../../adapters/mocha/command_line.ts" with { type: "text" };
import host from "../../../adapters/mocha/host.ts" with { type: "text" };
import keptChai from "../../../adapters/mocha/kept_chai.ts" with { type: "text" };
import observe from "../../../adapters/mocha/observe.ts" with { type: "text" };
import plugin from "../../../adapters/mocha/plugin.ts" with { type: "text" };
import recorder from "../../../adapters/mocha/recorder.ts" with { type: "text" };
import results from "../../../adapters/mocha/results.ts" with { type: "text" };
import testFiles from "../../../adapters/mocha/test_files.ts" with { type: "text" };
import type {} from "../../../adapters/mocha/command_line.ts";
import type {} from "../../../adapters/mocha/host.ts";
import type {} from "../../../adapters/mocha/observe.ts";
import type {} from "../../../adapters/mocha/plugin.ts";
import type {} from "../../../adapters/mocha/recorder.ts";
import type {} from "../../../adapters/mocha/results.ts";
import type { Assets } from "../adapter.ts";
import { NODE_ASSETS } from "../js/node_assets.ts";

/** The plug-in and the warm host. */
export const MOCHA_ASSETS: Assets = {
  ...NODE_ASSETS,
  "mocha/command_line.ts": commandLine,
  "mocha/host.ts": host,
  "mocha/kept_chai.ts": keptChai,
  "mocha/observe.ts": observe,
  "mocha/plugin.ts": plugin,
  "mocha/recorder.ts": recorder,
  "mocha/results.ts": results,
  "mocha/test_files.ts": testFiles,
};
