// A campaign of generated faults.
import { breathe } from "../breathe.ts";
import { rehearse } from "../campaign/baselines.ts";
import { conduct, releaseLease, repeatRoles } from "../campaign/conduct.ts";
import type { Crew } from "../campaign/crew.ts";
import type { ReportingOptions } from "../campaign/options.ts";
import type { Recorder } from "../campaign/recorder.ts";
import { performRole, type Role, type RoleSpec, type Station, UNCHANGED } from "../campaign/role.ts";
import { takeShard } from "../campaign/select.ts";
import { defaultChoice, type Suite } from "../campaign/suite.ts";
import { type CaseEvidence, executedIds, passed } from "../evidence/case_evidence.ts";
import { type CampaignSource, load } from "../manifest/load.ts";
import { Refusal } from "../refusal.ts";
import type { CaseOutline } from "../report/schema.ts";
import type { Report } from "../report/types.ts";
import { huntInBatches } from "./batch.ts";
import { type Fault, generateFaults, outlineOf, plainEdit } from "./faults.ts";
import { Hunt } from "./hunt.ts";
import { measureReach, wholeSuite } from "./reach.ts";
import { findTargets } from "./targets.ts";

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
  const work = { hasGenerated: true, names: patterns.filter((pattern) => !pattern.startsWith("!")) };
  return await conduct(campaign, options, work, async ({ snapshot, suites, secrets, signal }) => {
    const suite = await suites.resolve({ ...choice, confined: true });
    const { targets: named, notices } = findTargets(patterns, snapshot, options.directory ?? ".");
    const targets = changed === undefined
      ? named
      : await (await import("../affected/lines.ts")).onChangedLines(named, changed, snapshot);
    const generated = await generateFaults(targets, snapshot, signal);
    const { work: faults, shard } = takeShard(generated, options.shard, [choice, minScore]);
    const sources = Object.fromEntries(
      [...new Set(faults.map(({ file }) => file))].map((
        { path, source },
      ) => [path, secrets.mask(source, { keepsPlaces: true })]),
    );
    const outline = (fault: Fault) => {
      const { description, generated, ...rest } = outlineOf(fault, suite.adapter !== undefined);
      return {
        ...rest,
        description: secrets.mask(description),
        generated: { ...generated!, replacement: secrets.mask(fault.replacement) },
      };
    };
    const outlines = new Map(faults.map((fault) => [fault, outline(fault)]));
    return {
      facts: { kind: "sweep", shard, minScore, sources },
      selection: [...outlines.values()],
      notices: changed !== undefined && generated.length === 0
        ? [`No fault is on a line that changed since ${changed}, so there is nothing to run.`]
        : notices,
      carryOut: (crew, recorder) => judgeFaults(crew, recorder, suite, outlines, options),
    };
  });
}

async function judgeFaults(
  crew: Crew,
  recorder: Recorder,
  suite: Suite,
  outlines: Map<Fault, CaseOutline>,
  options: SweepOptions,
) {
  const faults = [...outlines.keys()];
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

  const finish = async (station: Station, fault: Fault, candidate: Role | undefined, wasHunted: boolean) => {
    const repeats = await repeatRoles(candidate && options.confirm, async () => (
      {
        baseline: await performRole(station, { ...spec, caseId: fault.id }),
        candidate: await hunt!.run(station, fault),
      }
    ));
    const evidence: CaseEvidence = {
      claim,
      baseline,
      candidate,
      repeats,
      unreached: wasHunted && !candidate,
      reachingTests: candidate && passed(candidate) ? hunt!.reachingTests(fault) : undefined,
      editedOriginals: [fault.file.original],
      errors: await releaseLease(station),
    };
    recorder.finishCase(outlines.get(fault)!, evidence, [plainEdit(fault)], suite.key);
    await breathe();
  };
  const judgeShare = async (station: Station, share: Iterable<Fault>) => {
    if (!hunt || station.lease.errors.length > 0) {
      for (const fault of share) await finish(station, fault, undefined, false);
      return;
    }
    for await (const [fault, role] of huntInBatches(hunt, station, share)) await finish(station, fault, role, true);
  };
  function* started(share: Fault[]): Generator<Fault> {
    for (const fault of share) {
      if (context.signal.aborted) return;
      context.progress({ type: "case-start", caseId: fault.id });
      yield fault;
    }
  }

  // A case's resources are its own; otherwise all workers draw from one queue.
  const queue = started(faults);
  await crew.run((suite.resources.length > 0 ? faults : faults.slice(0, crew.size)).map((first) => ({
    suite,
    caseId: first.id,
    run: (station) => judgeShare(station, suite.resources.length > 0 ? started([first]) : queue),
  })));
}
