import { join } from "node:path";
import type { HostSettings } from "../../../adapters/vitest/host.ts";
import type { Adapter } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { ISOLATION_ARGUMENTS } from "../js/isolation_assets.ts";
import { packageOf, requireMajor } from "../js/package.ts";
import { runRequest, storeRequest } from "../js/request.ts";
import { HOST_ASSETS, REPORTER_ASSETS } from "./assets.ts";
import { commandLine, suiteSettings } from "./command_line.ts";

/** They take 100 MB off a host. */
const HEAP_FLAGS = ["--max-semi-space-size=8", "--heap-growing-percent=40"];

export const adapter: Adapter = {
  installHint: "Run: npm install --save-dev vitest",
  verify: requireMajor("vitest", 4),
  isolatesFiles: true,

  async run(attempt) {
    const request = runRequest(attempt);
    const reporter = join(await attempt.install(REPORTER_ASSETS), "vitest", "reporter.js");
    const version = packageOf(attempt.program, "vitest")?.version;
    await attempt.exec({
      program: attempt.program,
      arguments: [...commandLine(attempt, version), "--reporter=default", `--reporter=${reporter}`],
      environment: { ...storeRequest(attempt, request), HENI_VITEST_SETTINGS: JSON.stringify(suiteSettings(attempt)) },
    });
    return collectEvidence(request, attempt);
  },

  async host(setting) {
    const vitest = packageOf(setting.program, "vitest");
    if (!vitest) return undefined;
    const settings: HostSettings = {
      ...suiteSettings(setting),
      root: setting.root,
      directory: vitest.directory,
      arguments: commandLine(setting, vitest.version),
    };
    const host = join(await setting.install(HOST_ASSETS), "vitest", "host.js");
    return {
      program: "node",
      arguments: [...HEAP_FLAGS, ...ISOLATION_ARGUMENTS, host, JSON.stringify(settings)],
      // Has Rolldown's allocator give memory back at once.
      environment: { MIMALLOC_PURGE_DELAY: "0" },
    };
  },
};
