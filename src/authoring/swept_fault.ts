// `try --fault`: a fault of the latest sweep.
import { join, relative } from "node:path";
import type { RunContext } from "../campaign/context.ts";
import { exists } from "../file_info.ts";
import { didYouMean } from "../nearest.ts";
import { Refusal } from "../refusal.ts";
import { DEFAULT_OUTPUT, MUTATIONS, REPORT, runsIn } from "../report/output_directory.ts";
import { readReport } from "../report/stored.ts";
import { generateFaults, plainEdit } from "../sweep/faults.ts";
import type { Change } from "../workspace/draft.ts";

export async function sweptChange({ campaign, snapshot, secrets }: RunContext, id: string): Promise<Change> {
  const directory = latestSweep(join(campaign.directory, DEFAULT_OUTPUT));
  const { run, result: { results, selectedIds } } = await readReport(directory);
  const { path } = results.find(({ caseId }) => caseId === id) ?? {};
  if (path === undefined) {
    const name = relative(Deno.cwd(), directory);
    throw new Refusal(
      `The latest sweep has no fault "${id}".${
        didYouMean(id, selectedIds)
      } "heni report ${name} --json" lists its faults.`,
    );
  }
  // The report's texts are masked, so the fault is generated again.
  const faults = await Promise.try(() => generateFaults(new Map([[path, [[1, Infinity]]]]), snapshot)).catch((error) =>
    error instanceof Refusal ? [] : Promise.reject(error)
  );
  const fault = faults.find((each) => each.id === id);
  if (!fault || secrets.mask(fault.file.source, { keepsPlaces: true }) !== run.sources?.[path]) {
    throw new Refusal(`${path} has changed since the latest sweep. Sweep it again, and take the ID from there.`);
  }
  return plainEdit(fault);
}

function latestSweep(output: string): string {
  const latest = runsIn(output).find((run) => [REPORT, MUTATIONS].every((name) => exists(join(run, name))));
  if (latest) return latest;
  throw new Refusal(`There is no sweep in ${relative(Deno.cwd(), output)}. Run "heni sweep" first, without --output.`);
}
