// One run of one command: its identity, its directory, its environment, and the evidence that it leaves.
import { join, relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Breach } from "../barrier/handover.ts";
import type { StageEvidence } from "../evidence/case_evidence.ts";
import type { Identity } from "../evidence/protocol_schema.ts";
import { inspect } from "../file_info.ts";
import { isInside } from "../paths.ts";
import type { Capture } from "../process/capture.ts";
import { Execution, type Limits, type ProcessOptions, type ProcessOutcome } from "../process/execution.ts";
import { isExecutable } from "../process/find_program.ts";
import type { Stream } from "../process/group.ts";
import { messageOf } from "../refusal.ts";
import type { StageSummary } from "../report/types.ts";
import type { Launch } from "../suites/adapter.ts";
import { removeTree } from "../workspace/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { RunContext } from "./context.ts";
import { environmentIn, workingDirectory } from "./environment.ts";
import type { Tool } from "./suite.ts";

export interface Stage extends StageEvidence, Pick<StageSummary, "role" | "stage" | "command" | "resource"> {
  caseId?: string;
  /** Held until the logs are written, which happens only for a stage that a report rests on. */
  output?: Record<Stream, Capture>;
  summary?: StageSummary;
  breaches?: Breach[];
}

export interface AttemptSpec extends Pick<Stage, "caseId" | "role" | "stage" | "resource"> {
  tool: Tool;
  workspace: Workspace;
  limits: Limits;
  /** Whether it is part of a generated fault's case. */
  confined?: boolean;
  /** Those of the resources claimed. */
  bound?: Record<string, string>;
  /** More of this attempt's own `HENI_*` variables. */
  variables?: Record<string, string | undefined>;
  witnesses?: Iterable<string>;
  /** A teardown must run though the run was stopped. */
  unstoppable?: boolean;
}

const environments = new WeakMap<Workspace, Map<string, Record<string, string>>>();

export class CommandAttempt {
  readonly directory: string;
  readonly identity: Identity;
  readonly execution: Execution;
  readonly cwd: string;
  /** The `HENI_*` variables, which differ from one attempt to the next. */
  readonly variables: Record<string, string>;
  /** All the others. */
  readonly environment: Record<string, string>;
  #hasRun = false;

  constructor(readonly context: RunContext, readonly spec: AttemptSpec) {
    const { tool, workspace, caseId, role, stage } = spec;
    const number = context.nextNumber();
    const attempt = `${context.runId}-${number}`;
    this.directory = join(workspace.directory, `attempt-${number}`);
    this.identity = { runId: context.runId, caseId: caseId!, stage, role: role!, attempt };
    this.cwd = workingDirectory(tool.command, workspace);
    const { supervisor, secrets, signal, protection } = context;
    const confined = spec.confined ?? false;
    this.execution = new Execution(
      {
        supervisor,
        secrets,
        signal: spec.unstoppable ? undefined : signal,
        rules: protection.rulesFor(workspace, confined),
      },
      spec.limits,
      spec.witnesses,
    );

    const variables = {
      HENI_RUN_ID: context.runId,
      HENI_CASE_ID: caseId,
      HENI_STAGE: stage,
      HENI_ROLE: role,
      HENI_ATTEMPT: attempt,
      HENI_EVIDENCE_FILE: this.evidenceFile,
      ...supervisor.variables,
      ...spec.variables,
    };
    this.variables = Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)) as Record<
      string,
      string
    >;
    const known = environments.getOrInsertComputed(workspace, () => new Map());
    const own = known.getOrInsertComputed(
      `${confined} ${tool.name}`,
      () => environmentIn(workspace, tool.command, context.inherited, { confined, caches: protection.caches }),
    );
    this.environment = { ...own, ...spec.bound };
  }

  get evidenceFile(): string {
    return join(this.directory, "evidence.jsonl");
  }

  /** The command's program, as this workspace must run it. */
  program(): string {
    const { tool: { program, command: { executable } }, workspace } = this.spec;
    if (program) return [workspace.relocate(program) ?? program].find(isExecutable) ?? program;
    const path = [this.cwd, workspace.root].map((from) => resolve(from, executable)).find(inspect);
    if (!path) throw new Error(`The program ${executable} is not in the workspace. Does the build make it?`);
    const isInstalled = relative(workspace.root, path).split("/").includes("node_modules") ||
      workspace.snapshot.environments.some(({ source }) => isInside(path, workspace.relocate(source)!));
    if (isInstalled || (!inspect(path)!.isSymlink && Deno.realPathSync(path) === path)) return path;
    throw new Error(`The program ${executable} is a link, which may lead to another build. Name the file itself.`);
  }

  /** Runs a process of this attempt; by default, the command as it was declared. */
  exec(options: Partial<Launch> & Omit<ProcessOptions, keyof Launch | "cwd"> = {}): Promise<ProcessOutcome> {
    // A fault may have deleted it under this attempt's earlier process.
    if (this.#hasRun && !inspect(this.cwd)) Deno.mkdirSync(this.cwd, { recursive: true });
    this.#hasRun = true;
    if (!inspect(this.cwd)?.isDirectory && !inspect(this.cwd)?.isSymlink) {
      throw new Error(`The working directory ${this.spec.tool.command.workingDirectory ?? "."} does not exist.`);
    }
    return this.execution.run({
      ...options,
      program: options.program ?? this.program(),
      arguments: options.arguments ?? this.spec.tool.command.arguments,
      cwd: this.cwd,
      environment: { ...this.environment, ...this.variables, ...options.environment },
    });
  }

  /** Does `work` in the attempt's fresh directory. What it throws makes the stage untrustworthy. */
  async perform(work: () => Promise<Partial<StageEvidence> | void>): Promise<Stage> {
    const errors: string[] = [];
    const note = (error: unknown) => void errors.push(messageOf(error));
    const found = await Promise.try(() => (Deno.mkdirSync(this.directory), work())).catch(note);
    await removeTree(this.directory, { isSmall: true }).catch(note);

    const { tool, caseId, role, stage, resource, limits } = this.spec;
    const { ending, cutShort, output, peakMb, elapsedMs, breaches } = this.execution;
    const isClean = ending.code === 0 && !found?.suite?.problems.length;
    return {
      caseId,
      role,
      stage,
      resource,
      command: tool.name,
      exitCode: errors.length > 0 && ending.code === 0 ? null : ending.code,
      signal: ending.signal,
      cutShort,
      durationMs: Math.round(elapsedMs),
      witnessed: [...output.stdout.witnessed.union(output.stderr.witnessed)],
      tail: isClean ? "" : [output.stdout, output.stderr].map(lastLines).filter(Boolean).join("\n"),
      limits,
      peakMb,
      output,
      breaches,
      errors,
      ...found,
    };
  }
}

function lastLines(capture: Capture): string {
  const lines = stripVTControlCharacters(capture.text().slice(-20_000)).split("\n");
  return lines.filter((line) => line.trim() !== "" && !/^\s+at /.test(line)).slice(-5).map((line) => line.slice(0, 300))
    .join("\n");
}
