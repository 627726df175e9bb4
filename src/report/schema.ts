// The one definition of the report and the journal. `deno task schemas` derives `types.ts` and the JSON Schema.
// Objects are open, so that a report with added fields still reads.
import { z } from "../deps/zod.ts";
import { expectationSchema } from "../manifest/schema.ts";

const count = z.int().min(0);

const verdict = z.enum([
  "infrastructure-error",
  "not-run",
  "invalid-mutation",
  "timed-out",
  "unexpected-build-failure",
  "uncovered",
  "survived",
  "wrong-failure",
  "caught",
]).meta({ id: "Verdict", description: "What became of a case." });

const detection = z.enum([
  "semantic-named",
  "generic-diagnostic",
  "expected-build-rejection",
  "explicit-crash",
  "control-passed",
]).meta({ id: "Detection", description: "The kind of evidence that catches a case." });

const position = z.object({ line: count.describe("From 1."), column: count.describe("From 1.") })
  .meta({ id: "Position", description: "A place in a file." });

const observedFailure = z.object({
  testId: z.string().describe("The test."),
  kind: z.enum(["assertion", "error", "hook", "timeout", "unknown"]).describe("How it failed."),
  type: z.string().describe("The error's class, or nothing."),
  message: z.string().describe("The error's message."),
}).meta({ id: "ObservedFailure", description: "A test that failed." });

const stage = z.object({
  role: z.enum(["baseline", "candidate"]).optional().describe("Absent for a resource's step outside any role."),
  stage: z.enum(["setup", "build", "test", "replay", "teardown"]).describe("What the command was run for."),
  command: z.string().describe("The command's name."),
  resource: z.string().optional().describe("The resource that this step belongs to."),
  exitCode: z.int().nullable().describe("`null` if it did not exit by itself."),
  signal: z.string().nullable().describe("The signal that ended it."),
  cutShort: z.enum(["timeout", "memory", "cancelled"]).optional().describe("Why Heni ended it."),
  durationMs: z.number().describe("Wall-clock time."),
  warm: z.boolean().optional().describe("Whether a warm host ran it."),
  logs: z.array(z.string()).describe("Paths from the report's directory."),
  counts: z.object({
    executed: count.describe("Tests that passed or failed."),
    failed: count.describe("Tests that failed."),
    skipped: count.describe("Tests that did not execute."),
  }).nullable().describe("`null` where the command does not say."),
}).meta({ id: "StageSummary", description: "One run of one command." });

const outline = z.object({
  caseId: z.string().describe("The case."),
  description: z.string().describe("What it shows."),
  tags: z.array(z.string()).describe("Its labels."),
  kind: detection.describe("The detection that would catch it."),
  expect: expectationSchema.optional().describe("What was declared; absent for a generated fault."),
  path: z.string().optional().describe("The first edited file, from the source root."),
  generated: z.object({
    operator: z.string().describe("The kind of fault."),
    replacement: z.string().describe("The text that takes the location's place."),
    location: z.object({ start: position, end: position }).describe("The replaced text; `end` is just past it."),
  }).optional().describe("Present for a generated fault."),
});

const caseResult = outline.extend({
  verdict,
  detection: detection.nullable().describe("`null` unless it was caught."),
  reason: z.string().describe("What happened."),
  advice: z.string().optional().describe("What to do next."),
  line: count.optional().describe("The first changed line of `path`, from 1."),
  diff: z.string().optional().describe("The edits as a unified diff."),
  failures: z.array(observedFailure).describe("The candidate's failed tests: the declared ones, and up to 100 more."),
  caughtBy: observedFailure.optional().describe("The test that caught a generated fault."),
  testsRun: z.array(z.string()).optional().describe(
    "For a generated fault that survived: up to 20 tests that ran, first those that reach it.",
  ),
  replay: z.object({
    token: z.string().describe("What replays the property."),
    generator: z.string().describe("What generated its input."),
    counterexample: z.array(z.string()).describe("The input that it failed on; it may hold sensitive data."),
  }).optional().describe("The failed property's record."),
  errors: z.array(z.string()).optional().describe("Every infrastructure error, the primary one first."),
  stages: z.array(stage).describe("Each command that the verdict rests on, with its logs."),
}).meta({ id: "CaseResult", description: "The verdict on one case, with its evidence." });

const runFailure = z.object({
  id: z.string().optional().describe("The same for one failure in every shard of a run."),
  kind: z.enum(["baseline", "control", "infrastructure"]).describe("What failed."),
  message: z.string().describe("How."),
  caseIds: z.array(z.string()).describe("The cases that it affects."),
  logs: z.array(z.string()).describe("Paths from the report's directory."),
}).meta({ id: "RunFailure", description: "A failure that is not one fault's own." });

const score = z.object({
  value: z.number().nullable().describe("From 0 to 1; `null` for 0 / 0."),
  caught: count.describe("The numerator."),
  survived: count.describe("Part of the denominator."),
  uncovered: count.describe("Part of the denominator in a sweep only."),
  incomplete: z.boolean().describe("Whether a case has a verdict that the score does not count."),
}).meta({ id: "Score", description: "The share of faults that tests caught." });

const tally = z.object({ caught: count.describe("Those caught."), total: count.describe("All of this kind.") })
  .meta({ id: "Tally", description: "Cases that stand apart from the score." });

const runInfo = z.object({
  id: z.string().describe("HENI_RUN_ID."),
  kind: z.enum(["run", "sweep"]).describe("Declared faults, or generated ones."),
  heniVersion: z.string().describe("The Heni that ran it."),
  startedAt: z.string().describe("In ISO 8601."),
  sourceId: z.string().describe("A hash of the snapshot."),
  repositoryPath: z.string().describe("The source root from the top of its git repository; nothing if it is the top."),
  fresh: z.boolean().describe("Whether `--fresh` was given."),
  workers: count.describe("How many cases could run at once."),
  minScore: z.number().optional().describe("A sweep's least score, in percent."),
  shard: z.object({
    index: count.describe("From 1."),
    count: count.describe("How many shards there are."),
    selectionId: z.string().describe("A hash of the work that the shards share."),
  }).optional().describe("Present if this is one shard of a run."),
  commands: z.record(
    z.string(),
    z.object({
      executable: z.string().describe("The program."),
      arguments: z.array(z.string()).describe("With sensitive ones masked."),
      environment: z.array(z.string()).describe("The names of the variables that it sets."),
    }),
  ).describe("The manifest's commands."),
  sources: z.record(z.string(), z.string()).optional().describe("A sweep's files, by path from the source root."),
}).meta({ id: "RunInfo", description: "What was run, and how." });

export const reportSchema = z.object({
  schemaVersion: z.literal(1).describe("The format's version."),
  reportPath: z.string().describe("Where report.json is."),
  run: runInfo,
  result: z.object({
    status: z.enum(["passed", "failed", "untrustworthy", "interrupted"]).describe("Decides the exit code."),
    recovered: z.boolean().describe("Whether it was rebuilt from the journal."),
    durationMs: z.number().describe("Wall-clock time."),
    selectedIds: z.array(z.string()).describe("In author order."),
    failures: z.array(runFailure).describe("Failed baselines and controls, and errors of the run itself."),
    notices: z.array(z.string()).describe("What Heni decided or left out."),
    score,
    tallies: z.object({ buildRejections: tally, crashes: tally, controls: tally }).describe("Beside the score."),
    fileScores: z.record(z.string(), score).optional().describe("A sweep's score for each file."),
    resourceSteps: z.array(stage).describe("Every setup, reset and teardown."),
    results: z.array(caseResult).describe("One for each selected case, in that order."),
  }).describe("What came of it."),
}).meta({ id: "Report", description: "A finished run." });

const record = <T extends string, S extends z.ZodRawShape>(kind: T, shape: S) =>
  z.object({ sequence: count, kind: z.literal(kind), ...shape });

export const journalRecordSchema = z.discriminatedUnion("kind", [
  record("start", { schemaVersion: z.literal(1), run: runInfo, selection: z.array(outline) }),
  record("case", { result: caseResult }),
  record("amend", { caseIds: z.array(z.string()), error: z.string() }),
  record("failure", { key: z.string(), failure: runFailure }),
  record("notice", { message: z.string() }),
  record("resource", { step: stage }),
  record("end", { interrupted: z.boolean(), durationMs: z.number() }),
]);

export type JournalRecord = z.infer<typeof journalRecordSchema>;
export type CaseOutline = z.infer<typeof outline>;
