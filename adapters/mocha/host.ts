// A warm host: Mocha and its configuration load once, and all else anew for each run.
import "../js/isolation/v8_settings.ts";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";
import { isModuleNamespaceObject } from "node:util/types";
import { isTransformer, splitPreloads, whyNotWarm } from "../js/isolation/preloads.ts";
import { ReusedProcess } from "../js/isolation/reused_process.ts";
import { StallWatch } from "../js/isolation/stall_watch.ts";
import type { HostReply, HostRequest } from "../js/protocol.ts";
import { serve } from "../js/serve.ts";
import { CommandLine } from "./command_line.ts";
import { keepChai } from "./kept_chai.ts";
import { observe, traceUncaughtErrors } from "./observe.ts";
import { Recorder } from "./recorder.ts";
import { TestFiles } from "./test_files.ts";
import type { Runnable, Runner } from "./types.ts";

export interface HostSettings {
  /** Mocha's package and its program. */
  directory: string;
  program: string;
  arguments: string[];
  /** What Node needs in order to run this file. */
  nodeFlags: string[];
  relaunched?: boolean;
}

const [, script, json] = process.argv;
const settings: HostSettings = JSON.parse(json);
process.argv.splice(1, Infinity, settings.program, ...settings.arguments);

const commandLine = new CommandLine(settings.directory, settings.arguments);
const { flags, preloads } = splitPreloads(commandLine.nodeFlags);
if (flags.length > 0 && !settings.relaunched) {
  const parameters = [...settings.nodeFlags, ...flags, script, JSON.stringify({ ...settings, relaunched: true })];
  process.exit(spawnSync(process.execPath, parameters, { stdio: [0, 1, 2, 3, 4] }).status ?? 1);
}

const { Mocha } = commandLine;
const options = await commandLine.parse();
const files = commandLine.testFiles(options);
const required = [...options.require ?? []];
const testFiles = new TestFiles(files, options.file);
let unfit = whyNotWarm([...commandLine.nodeFlags, ...required], process.env);

// Tests get copies of their own of the modules that Mocha and its configuration happen to use.
const { cache } = createRequire(import.meta.url);
const isMocha = (path: string) => path.startsWith(`${settings.directory}/`);
const configuration = new Set(Object.keys(cache).filter((path) => !isMocha(path)));
for (const path of flags.length === 0 ? configuration : []) delete cache[path];

while (!unfit && preloads.length === 0 && isTransformer(required[0] ?? "")) {
  await commandLine.handleRequires(required.splice(0, 1));
}

let recorder: Recorder;
traceUncaughtErrors(Mocha, () => recorder);
const host = new ReusedProcess(preloads, files[0]);
host.guard.guardLibrary(Mocha);
const stalls = new StallWatch(/_timeoutError/);
const checkChai = await keepChai(host.modules);

/** The log shows failures alone: a line for each test would cost more than most tests do. */
function FailureReporter(runner: Runner): void {
  runner.on("fail", (test: Runnable, error: Error) => {
    process.stdout.write(`${test.titlePath().join(" > ")}\n${error.stack ?? error.message}\n`);
  });
}

/** Mocha tries `import` first, which for CommonJS is only a slower way to `require`. */
let areCommonJs = false;

async function runMocha(request: HostRequest, exit: (code: number) => void): Promise<void> {
  recorder = new Recorder(request, Mocha.prototype.version);
  try {
    await host.preload();
    const plugins = required.length > 0 ? await commandLine.handleRequires(required) : {};
    const mocha = new Mocha({ ...options, ...plugins, reporter: FailureReporter });
    mocha.files = testFiles.neededFor(request);
    testFiles.learnFrom(mocha.suite);
    if (areCommonJs) mocha.lazyLoadFiles(true).loadFiles();
    else await mocha.loadFilesAsync();
    areCommonJs ||= files.every((file) =>
      /\.c?js$/.test(file) && cache[file] && !isModuleNamespaceObject(cache[file].exports)
    );
    observe(mocha, recorder);
    mocha.run((failures) => {
      const code = Math.min(failures, 255);
      host.windDown();
      // What a test that timed out has left running changes no verdict.
      if (options.exit || (stalls.found && recorder.hasTimeout)) exit(code);
      else process.on("exit", () => process.exitCode = code);
    });
  } catch (error) {
    recorder.problem("load", error);
    exit(1);
  }
}

serve(async (request): Promise<HostReply> => {
  if (request.changed.some((path) => configuration.has(path))) unfit ??= "Mocha's configuration changed";
  const refused = unfit ?? host.refusal(request);
  if (refused) return { exitCode: 1, refused };
  const exitCode = await stalls.during(request, () =>
    host.run(request, (exit) => {
      process.on("exit", () => recorder.finish());
      return runMocha(request, exit);
    }));
  checkChai();
  return { exitCode, spent: host.spent };
});
