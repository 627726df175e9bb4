import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Problem } from "../../evidence/suite_evidence.ts";
import type { Adapter } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { ISOLATION_ARGUMENTS } from "../js/isolation_assets.ts";
import { packageOf, requireMajor } from "../js/package.ts";
import { runRequest, storeRequest } from "../js/request.ts";
import { HOST_ASSETS, RUN_ASSETS } from "./assets.ts";
import { commandLine, jestEnvironment } from "./command_line.ts";

/** Node would otherwise let a host's garbage grow to several hundred megabytes. */
const HEAP_ARGUMENTS = ["--max-semi-space-size=16", "--heap-growing-percent=60"];

export const adapter: Adapter = {
  installHint: "Run: npm install --save-dev jest",
  verify: requireMajor("jest", 29),
  isolatesFiles: true,

  async run(attempt) {
    const request = runRequest(attempt);
    const assets = join(await attempt.install(RUN_ASSETS), "jest");
    const reporters = ["--reporters=default", `--reporters=${join(assets, "reporter.js")}`];
    const { code, stderr } = await attempt.exec({
      program: attempt.program,
      arguments: [...commandLine(attempt, join(assets, "sequencer.js")), ...reporters],
      environment: { ...storeRequest(attempt, request), ...jestEnvironment(attempt, attempt.edited) },
    });
    const evidence = collectEvidence(request, attempt);
    const hook = code !== 0 && globalHookFailure(stderr);
    // A failed setup ends the run, which is then no stray exit.
    return hook
      ? { ...evidence, problems: [hook, ...evidence.problems.filter(({ kind }) => kind !== "stray")] }
      : evidence;
  },

  async host(setting) {
    const jest = packageOf(setting.program, "jest");
    if (!jest) return undefined;
    const assets = join(await setting.install(HOST_ASSETS), "jest");
    const jestArguments = commandLine(setting, join(assets, "host_sequencer.js"));
    return {
      program: "node",
      arguments: [...ISOLATION_ARGUMENTS, ...HEAP_ARGUMENTS, join(assets, "host.js"), jest.directory, ...jestArguments],
      environment: jestEnvironment(setting, []),
    };
  },
};

/** Jest tells no reporter of these. */
function globalHookFailure(stderr: string): Problem | undefined {
  const [message, type] = /^(\w*Error).*Jest: Got error running global(?:Setup|Teardown) - .*/m
    .exec(stripVTControlCharacters(stderr)) ?? [];
  return message ? { kind: type === "SyntaxError" || type === "TSError" ? "load" : "hook", message } : undefined;
}
