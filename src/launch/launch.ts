// Works out what one command needs, and starts the engine with only that.
import { dirname, join, resolve } from "node:path";
import { exists } from "../file_info.ts";
import { locateConfig } from "../manifest/locate.ts";
import { searchPath } from "../process/find_program.ts";
import { DEFAULT_OUTPUT } from "../report/output_directory.ts";
import { removeTree } from "../workspace/files.ts";
import { newTemporaryPath } from "../workspace/temporary.ts";
import { type CommandLine, givenConfig } from "./arguments.ts";
import { type CommandInfo, COMMANDS } from "./commands.ts";
import { ownDirectories, ownImportFlags, ownModule, ownRunFlags } from "./own_files.ts";
import { pathFlag } from "./permission_flags.ts";
import { projectReads, toolReads } from "./permissions.ts";
import { newRunId } from "./run_id.ts";

/** What the launcher hands to the engine. */
export interface Invocation extends CommandLine {
  /** Absolute; absent for a command that has no config. */
  configPath?: string;
  runId: string;
  output?: string;
  temporaryDirectory: string;
  /** The engine ends when this is no longer its parent. */
  launcherPid: number;
  /** For the tests. Deno would load its preloads into the engine. */
  nodeOptions?: string;
  /** Absent on the first start, when only the config's own surroundings are known. */
  granted?: Scope;
}

/** Where a manifest leads. */
export interface Scope {
  root: string;
  tools: string[];
}

/** The engine exits with this after writing a `Scope` to `scopeFile`, to be started again with the right to read it. */
export const WIDER_SCOPE_EXIT = 75;

export function scopeFile({ temporaryDirectory }: Invocation): string {
  return join(temporaryDirectory, "scope.json");
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const PATIENCE_MS = 700;

export async function launch(line: CommandLine): Promise<number> {
  const { config, flags }: CommandInfo = COMMANDS[line.command];
  const configPath = config && locateConfig(givenConfig(line));
  const runId = newRunId();
  const standard = join(configPath ? dirname(configPath) : Deno.cwd(), DEFAULT_OUTPUT, runId);
  const output = flags.includes("output") ? line.flags.output ?? standard : undefined;
  const temporaryDirectory = await newTemporaryPath();
  const invocation: Invocation = {
    ...line,
    configPath,
    runId,
    output,
    temporaryDirectory,
    launcherPid: Deno.pid,
    nodeOptions: Deno.env.get("NODE_OPTIONS"),
  };

  let engine: Deno.ChildProcess | undefined;
  let isStopped = false;
  // It may have exited this moment.
  const send = (signal: Deno.Signal) => Promise.try(() => engine?.kill(signal)).catch(() => {});
  for (const signal of STOP_SIGNALS) {
    Deno.addSignalListener(signal, () => {
      send(signal);
      if (isStopped) return;
      isStopped = true;
      Promise.try(() => console.error("\nStopping.")).catch(() => {});
      // Until a run has begun it has nothing to report or release, so one that is deep in a large file is not awaited.
      setTimeout(() => output && !exists(output) && send("SIGKILL"), PATIENCE_MS);
    });
  }
  for (;;) {
    engine = new Deno.Command(Deno.execPath(), { args: engineArguments(invocation), env: { NODE_OPTIONS: "" } })
      .spawn();
    const { code, signal } = await engine.status;
    if (code !== WIDER_SCOPE_EXIT) return signal ? (isStopped ? 130 : 2) : code;
    invocation.granted = JSON.parse(Deno.readTextFileSync(scopeFile(invocation)));
    await removeTree(temporaryDirectory);
    if (isStopped) return 130;
  }
}

/** Paths that the command line names, and their real paths. */
function named(paths: (string | undefined)[]): string[] {
  return paths.filter((path) => path !== undefined && path !== "").map((path) => resolve(path!))
    .flatMap((path) => exists(path) && !path.startsWith("/dev/") ? [path, Deno.realPathSync(path)] : [path]);
}

function engineArguments(invocation: Invocation): string[] {
  const { command, operands, flags, configPath, output, temporaryDirectory, granted } = invocation;
  const cwd = Deno.cwd();
  const home = configPath ? dirname(configPath) : cwd;
  const write = named([
    temporaryDirectory,
    output,
    output && Deno.env.get("GITHUB_STEP_SUMMARY"),
    command === "init" ? "heni.config.ts" : undefined,
    flags.save && join(home, "faults"),
  ]);
  const stored = command === "report" || command === "merge";
  const read = [
    cwd,
    Deno.execPath(),
    ...ownDirectories(),
    ...write,
    ...stored ? named(operands.map((path) => /\.(jsonl?|html)$/.test(path) ? dirname(path) : path)) : [
      ...named([flags.patch]),
      ...projectReads(home),
      ...granted ? projectReads(granted.root) : [],
      ...toolReads([...searchPath(Deno.env.toObject()), ...granted?.tools ?? []]),
    ],
  ];
  const permissions = [
    pathFlag("read", read, cwd),
    pathFlag("write", write, cwd),
    "--allow-env",
    "--allow-sys",
    ...stored ? [] : ["--allow-run"],
  ];
  return [
    ...ownRunFlags(),
    ...ownImportFlags(),
    ...permissions,
    ownModule(`src/cli/commands/${command}`),
    JSON.stringify(invocation),
  ];
}
