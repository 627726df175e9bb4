// `try --fault`: a fault of the latest sweep.
import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { RunContext } from "../campaign/context.ts";
import { didYouMean } from "../nearest.ts";
import { Refusal } from "../refusal.ts";
import { DEFAULT_OUTPUT, REPORT } from "../report/output_directory.ts";
import { readReport } from "../report/stored.ts";
import { describeReplacement, generateFaults, plainEdit } from "../sweep/faults.ts";
import { anchorFor } from "./anchor.ts";
import type { TriedFault } from "./fault_source.ts";

export async function sweptFault({ campaign, snapshot, secrets }: RunContext, id: string): Promise<TriedFault> {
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
  if (!fault || secrets.mask(fault.file.source) !== run.sources?.[path]) {
    throw new Refusal(`${path} has changed since the latest sweep. Sweep it again, and take the ID from there.`);
  }
  const anchor = anchorFor(fault.file.source, fault.start, fault.end, fault.replacement);
  return { changes: [plainEdit(fault)], description: `In ${path}, ${describeReplacement(anchor.old, anchor.new)}` };
}

function latestSweep(output: string): string {
  const sweeps = (existsSync(output) ? readdirSync(output) : []).map((name) => join(output, name))
    .filter((directory) => [REPORT, "mutation.json"].every((name) => existsSync(join(directory, name))))
    .map((directory) => ({ directory, time: Deno.statSync(join(directory, REPORT)).mtime!.getTime() }))
    .sort((a, b) => b.time - a.time || (a.directory < b.directory ? 1 : -1));
  if (sweeps.length > 0) return sweeps[0].directory;
  throw new Refusal(`There is no sweep in ${relative(Deno.cwd(), output)}. Run "heni sweep" first, without --output.`);
}
