// Joins the shards of a run into the report that one machine would have made.
import { basename, dirname, join } from "node:path";
import { newRunId } from "../launch/run_id.ts";
import { Refusal } from "../refusal.ts";
import { Journal } from "./journal.ts";
import { Ledger, type RunEvent, type StartEvent } from "./ledger.ts";
import { createOutputDirectory, DEFAULT_OUTPUT, newOutputPath, REPORT } from "./output_directory.ts";
import { logHolders, readReport, storeRenderings, storeReport, verifiedLogs } from "./stored.ts";
import type { Report } from "./types.ts";

/** What `merge` accepts. */
export interface MergeOptions {
  /** A directory that does not exist yet. The default is `mutation-results/<run id>`. */
  output?: string;
}

/** Merges every shard of one run. A missing, repeated, unfinished or foreign shard is refused. */
export async function merge(directories: readonly string[], options: MergeOptions = {}): Promise<Report> {
  const id = newRunId();
  const output = newOutputPath(options.output ?? join(DEFAULT_OUTPUT, id));
  const shards = inOrder(await Promise.all(directories.map(readReport)));
  const logs = shards.map(verifiedLogs);

  createOutputDirectory(output);
  shards.forEach((shard, index) => {
    const renamed = (log: string) => `logs/shard-${index + 1}-${basename(log)}`;
    for (const log of logs[index]) Deno.copyFileSync(join(dirname(shard.reportPath), log), join(output, renamed(log)));
    for (const holder of logHolders(shard)) holder.logs = holder.logs.map(renamed);
  });
  const [start, ...events] = eventsOf(shards, id);
  const [journal, ledger] = [new Journal(output), new Ledger(start)];
  journal.append(start);
  for (const event of events) {
    journal.append(event);
    ledger.add(event);
  }
  journal.close();
  const report = ledger.report(join(output, REPORT));
  await storeRenderings(report);
  storeReport(report);
  return report;
}

function inOrder(reports: Report[]): Report[] {
  if (reports.length === 0) throw new Refusal("There is nothing to merge. Name the output directory of every shard.");
  const [first] = reports;
  const byIndex = new Map<number, Report>();
  const nameOf = (report: Report) => dirname(report.reportPath);
  for (const report of reports) {
    const { run: { shard, sourceId, kind }, result } = report;
    const refuse = (why: string) => new Refusal(`${nameOf(report)} ${why}`);
    if (!shard) throw refuse("is not a shard. Merge only runs that were given --shard K/N.");
    if (result.recovered) {
      throw refuse("was recovered from its journal, so it cannot be trusted. Run that shard again.");
    }
    if (result.status === "interrupted") throw refuse("was interrupted. Run that shard again.");
    if (sourceId !== first.run.sourceId) {
      throw refuse(
        `ran on other source than ${nameOf(first)}. Run every shard on the same files, untracked ones included.`,
      );
    }
    if (
      kind !== first.run.kind || shard.count !== first.run.shard!.count ||
      shard.selectionId !== first.run.shard!.selectionId
    ) {
      throw refuse(
        `is a shard of another run than ${nameOf(first)}. Give every shard the same command line, but for K.`,
      );
    }
    const twin = byIndex.get(shard.index);
    if (twin) {
      throw refuse(
        `repeats shard ${shard.index}/${shard.count}, which is also in ${nameOf(twin)}. Name each shard once.`,
      );
    }
    byIndex.set(shard.index, report);
  }
  const { count } = first.run.shard!;
  const indexes = Array.from({ length: count }, (_, index) => index + 1);
  const missing = indexes.filter((index) => !byIndex.has(index)).map((index) => `${index}/${count}`);
  if (missing.length > 0) {
    throw new Refusal(`Shard ${missing.join(", ")} is missing. Name the output directory of every shard.`);
  }
  return indexes.map((index) => byIndex.get(index)!);
}

function eventsOf(shards: Report[], id: string): [StartEvent, ...Exclude<RunEvent, StartEvent>[]] {
  const parts = shards.map(({ result }) => result);
  // Shards were dealt like cards, so the first is never the shorter.
  const results = parts[0].results.flatMap((_, round) => parts.flatMap((part) => part.results[round] ?? []));
  const selection = results.map(({ caseId, description, tags, kind, expect, path, generated }) => (
    { caseId, description, tags, kind, expect, path, generated }
  ));
  const { shard: _, ...run } = shards[0].run;
  const sources = run.sources && Object.fromEntries(shards.flatMap((each) => Object.entries(each.run.sources ?? {})));
  const startedAt = shards.map((each) => each.run.startedAt).sort()[0];
  return [
    { kind: "start", schemaVersion: 1, run: { ...run, id, startedAt, sources }, selection },
    ...results.map((result) => ({ kind: "case", result } as const)),
    ...parts.flatMap(({ failures }) => failures).map((
      failure,
    ) => ({ kind: "failure", key: failure.id ?? failure.message, failure } as const)),
    ...parts.flatMap(({ notices }) => notices).map((message) => ({ kind: "notice", message } as const)),
    ...parts.flatMap(({ resourceSteps }) => resourceSteps).map((step) => ({ kind: "resource", step } as const)),
    { kind: "end", interrupted: false, durationMs: Math.max(...parts.map(({ durationMs }) => durationMs)) },
  ];
}
