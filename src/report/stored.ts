// A run's output directory: writing its reports, and reading them back.
import { basename, dirname, join, resolve } from "node:path";
import type { z } from "../deps/zod.ts";
import { exists, inspectTarget } from "../file_info.ts";
import { isInside } from "../paths.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { JOURNAL, MUTATIONS, PAGE, REPORT } from "./output_directory.ts";
import { render } from "./render.ts";
import { reportSchema } from "./schema.ts";
import type { Report } from "./types.ts";

/** Half a report, as a full disk would leave it, is worse than none. */
function writeWhole(path: string, text: string): void {
  try {
    Deno.writeTextFileSync(`${path}.part`, text);
    Deno.renameSync(`${path}.part`, path);
  } finally {
    if (exists(`${path}.part`)) Deno.removeSync(`${path}.part`);
  }
}

export function storeReport(report: Report): void {
  writeWhole(report.reportPath, JSON.stringify(report) + "\n");
}

/** Writes report.html and, for a sweep, mutation.json. */
export async function storeRenderings(report: Report): Promise<void> {
  const directory = dirname(report.reportPath);
  if (report.run.kind === "sweep") {
    writeWhole(join(directory, MUTATIONS), await render(report, "mutation"));
  }
  writeWhole(join(directory, PAGE), await render(report, "html"));
}

/** The absolute path of a run's directory, given that or a file in it. */
export function runDirectory(given: string): string {
  const found = inspectTarget(given);
  if (found?.isDirectory) return resolve(given);
  if (found && [REPORT, JOURNAL, PAGE, MUTATIONS].includes(basename(given))) return dirname(resolve(given));
  throw new Refusal(`${given} is not a run's directory. Name one such as mutation-results/RUN.`);
}

/** Parses one stored JSON document; `where` names it in a refusal. */
export function parseStored<T>(schema: z.ZodType<T>, text: string, where: string): T {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`${where} is damaged: ${messageOf(error)}.`);
  }
  if (typeof value?.schemaVersion === "number" && value.schemaVersion !== 1) {
    throw new Refusal(
      `${where} has schemaVersion ${value.schemaVersion}, and this Heni reads 1. Use the Heni that wrote it.`,
    );
  }
  const { error } = schema.safeParse(value);
  // The value as it was stored, with any fields that a later Heni added.
  if (!error) return value;
  throw new Refusal(`${where} is damaged: ${error.issues[0].path.join(".")}: ${error.issues[0].message}.`);
}

/** Reads the report of a finished run from its directory, which may have been moved. */
export async function readReport(directory: string): Promise<Report> {
  const reportPath = join(runDirectory(directory), REPORT);
  if (!exists(reportPath)) {
    const cure = exists(join(dirname(reportPath), JOURNAL))
      ? `The run did not finish; see what it had done with: heni report ${directory} --recover`
      : "Name a run's directory, such as mutation-results/RUN.";
    throw new Refusal(`There is no ${REPORT} in ${directory}. ${cure}`);
  }
  const text = new TextDecoder().decode(await Deno.readFile(reportPath));
  return { ...parseStored(reportSchema, text, reportPath), reportPath };
}

/** Every part of a report that names logs. */
export function logHolders({ result }: Report): { logs: string[] }[] {
  return [...result.results.flatMap(({ stages }) => stages), ...result.resourceSteps, ...result.failures];
}

/** The logs that a report names. One that is missing, or outside its directory, is refused. */
export function verifiedLogs(report: Report): Set<string> {
  const directory = dirname(report.reportPath);
  const real = Deno.realPathSync(directory);
  const logs = new Set(logHolders(report).flatMap((holder) => holder.logs));
  for (const log of logs) {
    const path = resolve(directory, log);
    if (isInside(path, directory) && !exists(path)) {
      throw new Refusal(`The log ${log} is missing from ${directory}. Copy the run's whole directory.`);
    }
    if (!isInside(path, directory) || !isInside(Deno.realPathSync(path), real)) {
      throw new Refusal(`The run in ${directory} names the log ${log}, which is outside it.`);
    }
  }
  return logs;
}
