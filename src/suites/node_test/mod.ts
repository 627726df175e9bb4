import { join } from "node:path";
import { splitPreloads, whyNotWarm } from "../../../adapters/js/isolation/preloads.ts";
import type { HostSettings } from "../../../adapters/node_test/host.ts";
import type { Adapter, Launch, SuiteSetting } from "../adapter.ts";
import { HOST_ARGUMENTS } from "../js/node_assets.ts";
import { transformerEnvironment } from "../js/transformers.ts";
import { NODE_TEST_ASSETS } from "./assets.ts";
import { keptFlags, needsNewProcess, valueOf } from "./flags.ts";
import { INSTALL_HINT, runNodeTest } from "./run.ts";
import { testFiles } from "./test_files.ts";

export const adapter: Adapter = { installHint: INSTALL_HINT, isolatesFiles: true, run: runNodeTest, host };

const FORCE_EXIT = "--test-force-exit";

async function host(setting: SuiteSetting): Promise<Launch | undefined> {
  const given = keptFlags(setting.arguments);
  const environment = { ...transformerEnvironment(setting), NODE_TEST_CONTEXT: "child-v8", NODE_TEST_WORKER_ID: "1" };
  if (needsNewProcess(given) || whyNotWarm(given, { ...setting.environment, ...environment })) return undefined;
  const { flags, preloads } = splitPreloads(given.filter((flag) => flag !== FORCE_EXIT));
  const settings: HostSettings = {
    files: testFiles(setting),
    byDefault: setting.files.length === 0,
    preloads,
    forceExit: given.includes(FORCE_EXIT),
    timeoutMs: Number(valueOf(given, "--test-timeout")) || undefined,
  };
  // The list of files may be longer than an argument can be.
  const settingsFile = Deno.makeTempFileSync({ dir: setting.scratch, prefix: "node-test-host-" });
  Deno.writeTextFileSync(settingsFile, JSON.stringify(settings));
  const script = join(await setting.install(NODE_TEST_ASSETS), "node_test/host.js");
  return { program: setting.program, arguments: [...HOST_ARGUMENTS, ...flags, script, settingsFile], environment };
}
