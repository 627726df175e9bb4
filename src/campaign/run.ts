// A campaign of declared faults.
import { join, normalize } from "node:path";
import type { CaseEvidence, RoleEvidence } from "../evidence/case_evidence.ts";
import { declaredTests, detectionOf } from "../evidence/expectation.ts";
import { missingTests } from "../evidence/verdict/baseline.ts";
import { type CampaignSource, load } from "../manifest/load.ts";
import type { Case } from "../manifest/types.ts";
import { Refusal } from "../refusal.ts";
import type { CaseOutline } from "../report/schema.ts";
import type { Report } from "../report/types.ts";
import type { Selection } from "../suites/adapter.ts";
import { resolveEdits } from "../workspace/edits.ts";
import { baselineKey, Baselines, isShareable, rehearse } from "./baselines.ts";
import { runRoles } from "./candidate.ts";
import { conduct, releaseLease, repeatRoles } from "./conduct.ts";
import type { RunContext } from "./context.ts";
import type { Crew } from "./crew.ts";
import type { RunOptions } from "./options.ts";
import type { Recorder } from "./recorder.ts";
import { hasHost, performRole, type Role, type RoleSpec, type Station, UNCHANGED } from "./role.ts";
import { mostAtOnce } from "./schedule.ts";
import { selectCases, takeShard, workOf } from "./select.ts";

interface PlannedCase {
  definition: Case;
  outline: CaseOutline;
  baseline: RoleSpec;
}

/**
 * Runs the selected cases, writes the output directory and gives the report. Bad input is thrown as a `Refusal`.
 * Once cases have begun, an aborted `signal` gives an `interrupted` report.
 *
 * @example
 * ```ts ignore
 * import { run } from "@heni/cli/mod";
 *
 * const { result } = await run("heni.config.ts", { tags: ["billing"] });
 * console.log(result.status);
 * ```
 */
export async function run(source?: CampaignSource, options: RunOptions = {}): Promise<Report> {
  const campaign = await load(source, options);
  const selected = selectCases(campaign.manifest, options);
  if (selected.length === 0) {
    throw new Refusal(
      'The campaign has no cases. Add one with "heni try PATH --old TEXT --new TEXT --save NAME", or write a fault(...).',
    );
  }
  const work = { ...workOf(selected), followsImports: options.changed !== undefined };
  return await conduct(campaign, options, work, async (context) => {
    const { cases: affected, notices } = options.changed === undefined
      ? { cases: selected, notices: [] }
      : await (await import("../affected/cases.ts")).affectedCases(context, selected, options.changed);
    const { work: share, shard } = takeShard(affected, options.shard, affected);
    const cases = await planCases(context, share);
    return {
      facts: { kind: "run", shard },
      selection: cases.map(({ outline }) => outline),
      notices,
      carryOut: (crew, recorder) => new DeclaredRun(crew, recorder, options.confirm).run(cases),
    };
  });
}

async function planCases({ suites, secrets }: RunContext, definitions: Case[]): Promise<PlannedCase[]> {
  const witnesses = new Map<string, Set<string>>();
  const cases: PlannedCase[] = [];
  for (const definition of definitions) {
    const { id: caseId, description, tags, expect, edits: [edit] } = definition;
    const suite = await suites.resolve(definition);
    const declared = declaredTests(expect);
    const narrows = definition.select === "expected" && declared.length > 0;
    const baseline: RoleSpec = {
      caseId,
      role: "baseline",
      claim: expect,
      suite,
      selection: narrows ? { kind: "tests", ids: declared.toSorted() } : { kind: "all" },
      selector: definition.selector ?? undefined,
      changes: UNCHANGED,
      // The others rest on what only a real process shows: its output, its exit, its signal.
      warm: hasHost(suite) && (expect.kind === "control" || (expect.kind === "named-tests" && !expect.replayRequired)),
    };
    // A shared baseline is searched for the witnesses of all its cases.
    const sought = baseline.witnesses = witnesses.getOrInsert(baselineKey({ ...baseline, warm: false }), new Set());
    if ("outputContains" in expect) sought.add(expect.outputContains);
    const path = edit && "path" in edit ? normalize(edit.path) : undefined;
    const shown = JSON.parse(
      JSON.stringify({ description, expect }),
      (key, value) =>
        typeof value === "string" && !["kind", "stage", "signal"].includes(key) ? secrets.mask(value) : value,
    );
    cases.push({ definition, baseline, outline: { caseId, tags, kind: detectionOf(expect), path, ...shown } });
  }
  return cases;
}

class DeclaredRun {
  readonly #baselines = new Baselines();
  readonly #listings = new Map<string, Promise<Role>>();

  constructor(readonly crew: Crew, readonly recorder: Recorder, readonly confirm: number | undefined) {}

  async run(cases: PlannedCase[]): Promise<void> {
    const specs = cases.map(({ baseline }) => baseline);
    for (const sharers of Map.groupBy(specs, ({ suite }) => suite.test?.name).values()) await this.#rehearse(sharers);
    await this.#runBaselinesFirst(specs);
    await this.crew.run(cases.map((each) => ({ ...each.baseline, run: (station) => this.#runCase(station, each) })));
  }

  /** A baseline that follows a candidate has to compile the restored source again; before any edit it is all built. */
  async #runBaselinesFirst(specs: RoleSpec[]): Promise<void> {
    const compiled = specs.filter(({ suite }) => suite.retention.paths.length > 0 && suite.resources.length === 0);
    const distinct = [...Map.groupBy(compiled, baselineKey).values()].map(([first]) => first);
    if (this.crew.context.options.fresh || distinct.length < 2) return;
    await this.crew.run(distinct.map((spec) => ({
      ...spec,
      run: async (station) => void await this.#baselines.get(station, spec),
    })));
  }

  /** Where cases run only their own tests, the first baseline takes all of those, since any two may meet later. */
  async #rehearse(sharers: RoleSpec[]): Promise<void> {
    const { context, size } = this.crew;
    const first = sharers.find(({ selection }) => selection.kind === "all") ?? sharers[0];
    const copies = mostAtOnce(first.suite.resources, Math.min(size, sharers.length));
    if (!first.suite.test || copies < 2 || !isShareable(first, context.options.fresh)) return;
    const ids = new Set(sharers.flatMap(({ selection }) => selection.kind === "tests" ? selection.ids : []));
    const selection: Selection = first.selection.kind === "all"
      ? first.selection
      : { kind: "tests", ids: [...ids].sort() };
    context.progress({ type: "phase", description: `First baseline of "${first.suite.test.name}"` });
    const spec = { ...first, selection };
    const role = await rehearse(this.crew, spec, copies);
    if (role && baselineKey(spec) === baselineKey(first)) this.#baselines.add(spec, role);
  }

  async #runCase(station: Station, { definition, outline, baseline }: PlannedCase): Promise<void> {
    const { context } = this.crew;
    const { expect: claim } = definition;
    context.progress({ type: "case-start", caseId: definition.id });
    const { changes = [], invalid } = resolveEdits(definition.edits, context.snapshot);
    const evidence: CaseEvidence = {
      claim,
      invalid,
      errors: [],
      editedOriginals: changes.map(({ path }) => join(context.snapshot.root, path)),
      requiredProducer: context.manifest.execution.baselineReuse?.adapter ?? undefined,
    };
    if (station.lease.errors.length === 0) {
      const witnesses = "outputContains" in claim ? [claim.outputContains] : [];
      const roles = { baseline, fault: { changes: () => changes, witnesses } };
      const blank = { ...evidence };
      await runRoles(station, evidence, roles, (_, spec) => this.#baselines.get(station, spec));
      if (missingTests(evidence.baseline?.test, claim)) {
        await this.#findOtherTests(station, baseline, evidence.baseline!);
      }
      evidence.repeats = await repeatRoles(this.confirm, async () => {
        const again = { ...blank };
        await runRoles(station, again, roles, performRole);
        return again;
      });
    }
    evidence.errors = await releaseLease(station);
    const whole = { ...outline, path: outline.path ?? changes[0]?.path };
    this.recorder.finishCase(whole, evidence, changes, baselineKey({ ...baseline, warm: false }));
  }

  /** A run of one misspelt ID may see no test at all, and then has none to offer in its place. */
  async #findOtherTests(station: Station, spec: RoleSpec, { test }: RoleEvidence): Promise<void> {
    if (
      spec.selection.kind === "all" || !test?.suite ||
      test.suite.tests.length + (test.suite.unselectedIds?.length ?? 0) > 0
    ) return;
    const list = () => performRole(station, { ...spec, selection: { kind: "all" }, selector: undefined });
    const listing = await this.#listings.getOrInsertComputed(spec.suite.key, list);
    test.suite.unselectedIds = listing.test?.suite?.tests.map(({ id }) => id);
  }
}
