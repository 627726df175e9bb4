// Writes a run's output directory: its logs, its journal and, at the end, its reports.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { join, relative } from "node:path";
import { type CaseEvidence, failedTests, stagesOf } from "../evidence/case_evidence.ts";
import { baselineFailure } from "../evidence/verdict/baseline.ts";
import { distrusted } from "../evidence/verdict/judge.ts";
import { VERSION } from "../launch/version.ts";
import { messageOf } from "../refusal.ts";
import { Journal } from "../report/journal.ts";
import { Ledger, type RunEvent, type StartEvent } from "../report/ledger.ts";
import { createOutputDirectory, REPORT } from "../report/output_directory.ts";
import type { CaseOutline } from "../report/schema.ts";
import { storeRenderings, storeReport } from "../report/stored.ts";
import type { CaseResult, Report, RunInfo, StageSummary } from "../report/types.ts";
import { describeChanges } from "../workspace/describe_changes.ts";
import type { Change } from "../workspace/draft.ts";
import type { Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import type { StepListener } from "./resources.ts";
import { resultOf } from "./result.ts";

export type RunFacts = Pick<RunInfo, "kind" | "workers" | "shard" | "minScore" | "sources">;

export class Recorder implements StepListener {
  readonly #ledger: Ledger;
  readonly #journal: Journal;
  readonly #startedMs = performance.now();
  readonly #failuresSeen = new Set<string>();
  #isBroken = false;
  #logCount = 0;

  constructor(readonly context: RunContext, readonly directory: string, facts: RunFacts, selection: CaseOutline[]) {
    const start: StartEvent = { kind: "start", schemaVersion: 1, run: runInfo(context, facts), selection };
    this.#ledger = new Ledger(start);
    createOutputDirectory(directory);
    this.#journal = new Journal(directory);
    this.#append(start);
    context.progress({ type: "start", total: selection.length, workers: facts.workers, output: directory });
    context.onNotice = (message) => {
      this.#record({ kind: "notice", message });
      context.progress({ type: "notice", message });
    };
    context.snapshot.notices.forEach((message) => context.notice(message));
  }

  /** False if the journal does not have it; the run then stops, since nothing further could be recovered. */
  #append(event: RunEvent): boolean {
    try {
      if (!this.#isBroken) this.#journal.append(event);
    } catch (error) {
      this.#isBroken = true;
      this.context.stop();
      this.distrust(`The journal could not be written: ${messageOf(error)}`, []);
    }
    return !this.#isBroken;
  }

  #record(event: Exclude<RunEvent, StartEvent>): void {
    this.#append(event);
    this.#ledger.add(event);
  }

  /** An error of the run itself, which also voids the verdicts of these cases. */
  distrust(unmasked: string, caseIds: string[]): void {
    const error = this.context.secrets.mask(unmasked);
    const finished = caseIds.filter((id) => this.#ledger.results.has(id));
    if (finished.length > 0) this.#record({ kind: "amend", caseIds: finished, error });
    this.#record({
      kind: "failure",
      key: error,
      failure: { kind: "infrastructure", message: error, caseIds: finished, logs: [] },
    });
  }

  step(stage: Stage): void {
    this.#record({ kind: "resource", step: this.#summarise(stage) });
    for (const error of stage.errors.filter((each) => each.startsWith(LOG_ERROR))) this.distrust(error, []);
  }

  serverEnded(stage: Stage): void {
    this.#writeLogs(stage, stage.summary!.logs[0]?.replace(/\.stdout\.log$/, ""));
  }

  /** Judges a case. `baselineKey` is equal for the cases that one failed baseline would affect. */
  finishCase(outline: CaseOutline, evidence: CaseEvidence, changes: readonly Change[], baselineKey: string): void {
    const { secrets } = this.context;
    // Logs come first: one that cannot be written makes its stage untrustworthy.
    const stages = [evidence, ...evidence.repeats ?? []]
      .flatMap(({ baseline, candidate }) => [...stagesOf(baseline), ...stagesOf(candidate)])
      .map((stage) => this.#summarise(stage as Stage));
    const { diff, line } = describeChanges(changes);
    let result: CaseResult = {
      ...resultOf(outline, evidence, this.context),
      line,
      diff: diff && secrets.mask(diff),
      stages,
    };
    if (!this.#append({ kind: "case", result }) && result.verdict !== "not-run") {
      result = { ...result, caughtBy: undefined, ...distrusted(["Its result could not be written to the journal."]) };
    }
    this.#ledger.add({ kind: "case", result });

    const logsOf = (role: string) => stages.filter((stage) => stage.role === role).flatMap(({ logs }) => logs);
    const stopped = stages.some(({ cutShort }) => cutShort === "cancelled");
    if (
      result.verdict === "not-run" && !stopped && evidence.baseline &&
      baselineFailure(evidence.baseline, evidence.claim)
    ) {
      const key = `baseline ${createHash("sha256").update(baselineKey).digest("hex").slice(0, 12)}`;
      const isNew = !this.#failuresSeen.has(key);
      this.#failuresSeen.add(key);
      const failure = {
        message: isNew ? result.reason : "",
        caseIds: [result.caseId],
        logs: isNew ? logsOf("baseline") : [],
      };
      this.#record({ kind: "failure", key, failure: { kind: "baseline", ...failure } });
    } else if (evidence.claim.kind === "control" && result.verdict !== "caught" && evidence.candidate && !stopped) {
      const failure = { message: result.reason, caseIds: [result.caseId], logs: logsOf("candidate") };
      this.#record({ kind: "failure", key: `control ${result.caseId}`, failure: { kind: "control", ...failure } });
    }
    this.context.progress({ type: "case-end", result });
  }

  #summarise(stage: Stage): StageSummary {
    if (stage.summary) return stage.summary;
    const { role, command, resource, exitCode, signal, cutShort, durationMs, warm, suite } = stage;
    const subject = [resource, stage.caseId?.slice(0, 80), role, stage.stage].filter(Boolean).join("-");
    const logs = this.#writeLogs(stage, `logs/${++this.#logCount}-${subject}`);
    const skipped = suite?.tests.filter(({ status }) => status === "skipped").length ?? 0;
    const isKnown = suite && !cutShort && !signal &&
      !suite.problems.some(({ kind }) => kind === "protocol" || kind === "breach");
    const counts = isKnown
      ? { executed: suite.tests.length - skipped, failed: failedTests(stage).length, skipped }
      : null;
    stage.output = undefined;
    return stage.summary = {
      role,
      stage: stage.stage,
      command,
      resource,
      exitCode,
      signal,
      cutShort,
      durationMs,
      warm,
      logs,
      counts,
    };
  }

  #writeLogs(stage: Stage, stem: string | undefined): string[] {
    if (!stage.output || !stem) return [];
    // A host has no reporter that prints, so its failures are written here.
    if (stage.warm) stage.output.stdout.add(Buffer.from(transcript(stage)), { witness: false });
    return (["stdout", "stderr"] as const).flatMap((stream) => {
      const bytes = stage.output![stream].bytes();
      if (bytes.length === 0 && stream === "stderr" && !stage.resource) return [];
      try {
        Deno.writeFileSync(join(this.directory, `${stem}.${stream}.log`), bytes);
        return `${stem}.${stream}.log`;
      } catch (error) {
        stage.errors.push(`${LOG_ERROR}: ${messageOf(error)}`);
        return [];
      }
    });
  }

  /** Writes the reports. If that fails, the report that is returned says so. */
  async finish(): Promise<Report> {
    const interrupted = this.context.options.signal?.aborted ?? false;
    this.#record({ kind: "end", interrupted, durationMs: Math.round(performance.now() - this.#startedMs) });
    const report = () => this.#ledger.report(join(this.directory, REPORT));
    const fail = (what: string) => (error: unknown) =>
      this.distrust(`${what} could not be written: ${messageOf(error)}`, []);
    await storeRenderings(report()).catch(fail("The report's pages"));
    await Promise.try(() => storeReport(report())).catch(fail(REPORT));
    this.#journal.close();
    return report();
  }
}

const LOG_ERROR = "Its log could not be written";

function transcript(stage: Stage): string {
  const failures = failedTests(stage).map(({ id, failure }) => `FAILED ${id}\n${failure?.type}: ${failure?.message}\n`);
  const problems = stage.suite?.problems.map(({ message }) => `${message}\n`) ?? [];
  const passes = stage.suite?.tests.filter(({ status }) => status === "passed").length;
  return [...failures, ...problems, `${passes} passed, ${failures.length} failed\n`].join("\n");
}

function runInfo({ runId, snapshot, manifest, secrets, options }: RunContext, facts: RunFacts): RunInfo {
  const commands = Object.entries(manifest.commands).map(([name, command]) => [name, {
    executable: secrets.mask(command.executable),
    arguments: command.arguments.map((argument) => secrets.mask(argument)),
    environment: Object.keys(command.environment),
  }]);
  return {
    id: runId,
    heniVersion: VERSION,
    startedAt: new Date().toISOString(),
    sourceId: snapshot.id,
    repositoryPath: relative(snapshot.surroundings.repository?.top ?? snapshot.root, snapshot.root),
    fresh: options.fresh ?? false,
    commands: Object.fromEntries(commands),
    ...facts,
  };
}
