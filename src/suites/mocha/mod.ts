import { basename, join } from "node:path";
import type { HostSettings } from "../../../adapters/mocha/host.ts";
import type { SuiteEvidence } from "../../evidence/suite_evidence.ts";
import type { Adapter, Attempt, Launch, SuiteSetting } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { HOST_ARGUMENTS } from "../js/node_assets.ts";
import { packageOf, requireMajor } from "../js/package.ts";
import { runRequest, storeRequest } from "../js/request.ts";
import { transformerEnvironment } from "../js/transformers.ts";
import { MOCHA_ASSETS } from "./assets.ts";

export const adapter: Adapter = {
  installHint: "Run: npm install --save-dev mocha",
  verify: requireMajor("mocha", 9),
  isolatesFiles: false,
  run,
  host,
};

/** Bail and retries can be set from a test as well, so the recorder sees to those. */
const OVERRIDES = [
  // Mocha takes `--no-watch` for a flag of Node's, and starts a second process for it.
  "--watch=false",
  ..."parallel dry-run forbid-only fail-zero pass-on-failing-test-suite".split(" ").map((name) => `--no-${name}`),
];

function argumentsOf(setting: SuiteSetting): string[] {
  return [...setting.files, ...setting.arguments, ...OVERRIDES];
}

async function run(attempt: Attempt): Promise<SuiteEvidence> {
  const request = runRequest(attempt);
  const plugin = join(await attempt.install(MOCHA_ASSETS), "mocha/plugin.js");
  const { stderr } = await attempt.exec({
    program: attempt.program,
    arguments: ["--require", plugin, ...argumentsOf(attempt)],
    environment: { ...storeRequest(attempt, request), ...transformerEnvironment(attempt) },
  });
  const evidence = collectEvidence(request, attempt);
  const foundNone = evidence.tests.length === 0 && stderr.includes("Error: No test files found");
  return foundNone ? { ...evidence, problems: [] } : evidence;
}

async function host(setting: SuiteSetting): Promise<Launch | undefined> {
  const { program } = setting;
  // A wrapper, such as `ts-mocha`, adds settings that only it knows.
  const directory = /^_?mocha(\.js)?$/.test(basename(program)) && packageOf(program, "mocha")?.directory;
  if (!directory) return undefined;
  const script = join(await setting.install(MOCHA_ASSETS), "mocha/host.js");
  const settings: HostSettings = {
    directory,
    program,
    arguments: argumentsOf(setting),
    nodeFlags: HOST_ARGUMENTS,
  };
  return {
    program: "node",
    arguments: [...HOST_ARGUMENTS, script, JSON.stringify(settings)],
    environment: transformerEnvironment(setting),
  };
}
