import { relative } from "node:path";
import { breathe } from "../breathe.ts";
import { typeErrors } from "../config/load.ts";
import { type CampaignSource, load } from "../manifest/load.ts";
import { isManifestPath, locateConfig } from "../manifest/locate.ts";
import { Refusal } from "../refusal.ts";
import { resolveEdits } from "../workspace/edits.ts";
import { RunContext } from "./context.ts";
import type { CaseFilter, ExecutionOptions } from "./options.ts";
import { selectCases, workOf } from "./select.ts";

/** Something that would keep a campaign from running as written. */
export interface CheckProblem {
  /** The case, if it is one case's. */
  caseId?: string;
  /** The cause and the cure. */
  message: string;
}

/** What `check` found. */
export interface CheckResult {
  /** Whether there is no problem. */
  ok: boolean;
  /** How many cases were checked. */
  cases: number;
  /** All of them at once. */
  problems: CheckProblem[];
  /** What the snapshot leaves out. */
  notices: string[];
}

/** Type-checks a config, validates its manifest, finds its programs and tries every edit. It runs no build or test. */
export async function check(
  source: CampaignSource = ".",
  options: ExecutionOptions & CaseFilter = {},
): Promise<CheckResult> {
  const path = typeof source === "string"
    ? locateConfig(source, options.directory)
    : "manifest" in source
    ? source.path
    : undefined;
  const typing = path && !isManifestPath(path) ? typeErrors(path, options.signal) : undefined;
  const result: CheckResult = { ok: false, cases: 0, problems: [], notices: [] };
  const seen = new Set<string>();
  const note = (error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    if (!seen.has(error.message)) result.problems.push({ message: error.message });
    seen.add(error.message);
  };
  try {
    const campaign = await load(source, options);
    const cases = selectCases(campaign.manifest, options);
    await using context = await RunContext.open(campaign, options, { ...workOf(cases), hasGenerated: false });
    const { defaults } = campaign.manifest;
    for (const choice of [...cases, ...defaults ? [defaults] : []]) await context.suites.resolve(choice).catch(note);
    for (const { id, edits } of cases) {
      await breathe(options.signal);
      const { invalid } = resolveEdits(edits, context.snapshot);
      if (invalid) result.problems.push({ caseId: id, message: context.secrets.mask(invalid) });
    }
    [result.cases, result.notices] = [cases.length, context.snapshot.notices];
  } catch (error) {
    await Promise.allSettled([typing]);
    note(error);
  }
  const mistyped = await typing;
  if (mistyped) {
    result.problems.unshift({ message: `${relative(Deno.cwd(), path!)} does not type-check:\n${mistyped}` });
  }
  return { ...result, ok: result.problems.length === 0 };
}
