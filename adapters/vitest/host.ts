// The warm host: one Vitest, whose Vite server keeps what it has transformed, and live workers that run the tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import type { HostReply, HostRequest, RunEvent } from "../js/protocol.ts";
import { serve } from "../js/serve.ts";
import { leftChildRunning } from "./child_watch.ts";
import { GlobalSetup } from "./global_setup.ts";
import { LivePool } from "./live/pool.ts";
import { allProjects, restrictFiles } from "./overrides.ts";
import { ResidentFiles } from "./resident_files.ts";
import { RunReporter } from "./run_reporter.ts";
import { Sources } from "./sources.ts";
import type { Settings, Specification, Vitest, VitestApi } from "./types.ts";

export interface HostSettings extends Settings {
  root: string;
  /** The folder of the project's `vitest` package. */
  directory: string;
  /** What follows `vitest` on the command line. */
  arguments: string[];
}

const settings: HostSettings = JSON.parse(process.argv[2]);
const resident = new ResidentFiles(settings.root);
const api: VitestApi = await import(pathToFileURL(join(settings.directory, "dist", "node.js")).href);

// A global setup may hand `execArgv` to a thread, which would refuse the flags for the heap.
process.execArgv.length = 0;
// Configs read these, and the command line sets them.
process.argv.splice(1, Infinity, join(settings.directory, "vitest.mjs"), ...settings.arguments);
Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
const { filter, options: { exclude, ...options } } = api.parseCLI(["vitest", ...settings.arguments]);
const reporter = new RunReporter();
const vitest = await api.createVitest("test", {
  ...options,
  ...exclude ? { cliExclude: [exclude].flat() } : {},
  ...filter.some((each) => each.includes(":")) ? { includeTaskLocation: true } : {},
  watch: false,
  reporter: undefined,
  reporters: [reporter],
});
const unsupported = reasonToRunCold(vitest);
const sources = new Sources(vitest);
const pool = new LivePool(api, vitest, sources);
reporter.attach(vitest);
restrictFiles(vitest, settings);
const globalSetup = new GlobalSetup(vitest);
const specifications = new Map<string, Specification[]>();
for (const each of await vitest.getRelevantTestSpecifications(filter)) {
  specifications.set(each.moduleId, [...specifications.get(each.moduleId) ?? [], each]);
}

function reasonToRunCold(vitest: Vitest): string | undefined {
  const configs = allProjects(vitest).map((project) => project.config);
  if (vitest.config.shard) return "the suite is sharded";
  if (configs.some((config) => config.browser.enabled)) return "the suite runs in a browser";
  if (configs.some((config) => Object.values(config.deps.optimizer ?? {}).some((each) => each?.enabled))) {
    return "the suite bundles its dependencies";
  }
}

async function run(request: HostRequest): Promise<HostReply> {
  const refusal = () => {
    const path = resident.findAmong(request.changed, vitest);
    return path && { exitCode: 1, spent: true, refused: `${path} is part of Vitest's own setup` };
  };
  if (unsupported) return { exitCode: 1, refused: unsupported };
  const early = refusal();
  if (early) return early;
  for (const path of request.changed) sources.forget(path);
  const paths = request.files?.map((file) => file.path) ?? [...specifications.keys()];
  // A specification remembers its file's `@vitest-environment` comment, so each run makes its own.
  const due = paths.flatMap((path) => specifications.get(path) ?? [])
    .map(({ project, moduleId, testLines, pool: name }) =>
      project.createSpecification(moduleId, testLines, pool.nameFor(project) ?? name)
    );
  const { changed: _, environment: __, ...runRequest } = request;
  reporter.begin(runRequest);
  let setUp = true;
  if (due.length === 0) reporter.onTestRunEnd([], []);
  else setUp = await globalSetup.around(request, () => vitest.runTestSpecifications(due));
  if (!setUp) return { exitCode: 1, spent: true, refused: "the global setup failed" };
  const failed = logOutcome(request) || (due.length === 0 && !vitest.config.passWithNoTests);
  return refusal() || { exitCode: failed ? 1 : 0, spent: leftChildRunning(request) };
}

/** Logs each failure, since Vitest's own reporters cost more than most runs, and says whether there was one. */
function logOutcome({ eventsFile }: HostRequest): boolean {
  const lines = readFileSync(eventsFile, "utf8").match(/^\{"type":"problem".*|^.*"status":"failed".*/gm) ?? [];
  for (const event of lines.map((line): RunEvent => JSON.parse(line))) {
    if (event.type === "problem") console.error(event.message);
    if (event.type !== "test") continue;
    const { name, message, stack } = event.error ?? {};
    console.error(`FAIL ${[event.file, ...event.names].join(" > ")}\n${name}: ${message}\n${stack}\n`);
  }
  return lines.length > 0;
}

await serve(run);
