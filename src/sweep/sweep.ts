// A campaign of generated faults.
import { rehearse } from "../campaign/baselines.ts";
import { conduct, releaseLease, repeatRoles } from "../campaign/conduct.ts";
import type { Crew } from "../campaign/crew.ts";
import type { ReportingOptions } from "../campaign/options.ts";
import type { Recorder } from "../campaign/recorder.ts";
import { performRole, type RoleSpec, type Station, UNCHANGED } from "../campaign/role.ts";
import { takeShard } from "../campaign/select.ts";
import { defaultChoice, type Suite } from "../campaign/suite.ts";
import { type CaseEvidence, executedIds, passed } from "../evidence/case_evidence.ts";
import { type CampaignSource, load } from "../manifest/load.ts";
import { Refusal } from "../refusal.ts";
import type { CaseOutline } from "../report/schema.ts";
import type { Report } from "../report/types.ts";
import { type Fault, generateFaults, outlineOf, plainEdit } from "./faults.ts";
import { Hunt } from "./hunt.ts";
import { measureReach, wholeSuite } from "./reach.ts";
import { findTargets } from "./targets.ts";

const LARGEST_BATCH = 32;
/** Results wait for their batch, so with a slow suite it is smaller: at worst it takes this long. */
const BATCH_MS = 60_000;

/** What `sweep` accepts. */
export interface SweepOptions extends ReportingOptions {
  /** Files, directories or globs, each with an optional `:FROM-TO`. The default is all source that is not a test. */
  patterns?: readonly string[];
  /** The sweep fails if its score, in percent, is below this. */
  minScore?: number;
}

/**
 * Generates small faults in JavaScript and TypeScript files, and judges each against the tests that reach it.
 *
 * @example
 * ```ts ignore
 * import { sweep } from "@heni/cli/mod";
 *
 * const { result } = await sweep("heni.config.ts", { patterns: ["src/queue.ts"] });
 * console.log(result.score.value);
 * ```
 */
export async function sweep(source?: CampaignSource, options: SweepOptions = {}): Promise<Report> {
  const { patterns = [], minScore, changed } = options;
  if (minScore !== undefined && !(minScore >= 0 && minScore <= 100)) {
    throw new Refusal(`The least score must be a percentage from 0 to 100, not ${minScore}.`);
  }
  const campaign = await load(source, options);
  const choice = defaultChoice(campaign.manifest);
  return await conduct(campaign, options, async ({ snapshot, suites, secrets }) => {
    const suite = await suites.resolve(choice);
    const named = await findTargets(patterns, snapshot, options.directory ?? ".");
    const targets = changed === undefined
      ? named
      : await (await import("../affected/lines.ts")).onChangedLines(named, changed, snapshot);
    const generated = await generateFaults(targets, snapshot);
    const { work: faults, shard } = takeShard(generated, options.shard, [choice, minScore]);
    const sources = Object.fromEntries(
      [...new Set(faults.map(({ file }) => file))].map(({ path, source }) => [path, secrets.mask(source)]),
    );
    const outline = (fault: Fault) => {
      const { description, generated, ...rest } = outlineOf(fault, suite.adapter !== undefined);
      return {
        ...rest,
        description: secrets.mask(description),
        generated: { ...generated!, replacement: secrets.mask(fault.replacement) },
      };
    };
    const selection = faults.map(outline);
    return {
      facts: { kind: "sweep", shard, minScore, sources },
      selection,
      notices: changed !== undefined && generated.length === 0
        ? [`No fault is on a line that changed since ${changed}, so there is nothing to run.`]
        : [],
      carryOut: (crew, recorder) => judgeFaults(crew, recorder, suite, faults, selection, options),
    };
  });
}

async function judgeFaults(
  crew: Crew,
  recorder: Recorder,
  suite: Suite,
  faults: Fault[],
  outlines: CaseOutline[],
  options: SweepOptions,
) {
  if (faults.length === 0) return;
  const { context } = crew;
  const claim = { kind: "generated", named: suite.adapter !== undefined } as const;
  const spec: RoleSpec = {
    caseId: "sweep",
    role: "baseline",
    claim,
    suite,
    selection: { kind: "all" },
    changes: UNCHANGED,
    warm: true,
  };
  context.progress({ type: "phase", description: "Running the tests on unchanged source" });
  const baseline = await rehearse(crew, spec, faults.length);
  if (!baseline) return;

  let hunt: Hunt | undefined;
  if (passed(baseline) && (!claim.named || executedIds(baseline.test).size > 0)) {
    context.progress({ type: "phase", description: "Finding the tests that reach each fault" });
    const files = [...new Set(faults.map(({ file }) => file))];
    hunt = new Hunt(
      spec,
      baseline,
      options.fresh ? [wholeSuite(baseline)] : await measureReach(crew, spec, baseline, files),
    );
  }

  const judgeBatch = async (station: Station, batch: number[]) => {
    for (const index of batch) context.progress({ type: "case-start", caseId: faults[index].id });
    const ready = station.lease.errors.length === 0 ? hunt : undefined;
    const reached = batch.map((index) => faults[index]).filter((fault) => ready?.reaching(fault).length);
    const candidates = await ready?.runBatch(station, reached);
    for (const index of batch) {
      const fault = faults[index];
      const candidate = candidates?.get(fault);
      const repeats = await repeatRoles(candidate && options.confirm, async () => (
        {
          baseline: await performRole(station, { ...spec, caseId: fault.id }),
          candidate: await ready!.run(station, fault),
        }
      ));
      const evidence: CaseEvidence = {
        claim,
        baseline,
        candidate,
        repeats,
        unreached: ready && !candidate,
        reachingTests: ready?.reachingTests(fault),
        editedOriginals: [fault.file.original],
        errors: await releaseLease(station),
      };
      recorder.finishCase(outlines[index], evidence, [plainEdit(fault)], suite.key);
    }
  };
  // A case's resources are its own, and only a warm host has a check to share.
  const largest = suite.resources.length === 0 && baseline.test?.warm
    ? Math.ceil(BATCH_MS / (baseline.test.durationMs + 1))
    : 1;
  await crew.run(
    batchesOf(faults.length, Math.min(largest, LARGEST_BATCH), crew.size)
      .map((batch) => ({ suite, caseId: faults[batch[0]].id, run: (station) => judgeBatch(station, batch) })),
  );
}

/** Runs of indexes that get shorter towards the end, so that the workers finish together. */
function batchesOf(count: number, largest: number, workers: number): number[][] {
  const batches = [];
  for (let next = 0; next < count;) {
    const length = Math.min(largest, Math.ceil((count - next) / (3 * workers)));
    batches.push(Array.from({ length }, () => next++));
  }
  return batches;
}
