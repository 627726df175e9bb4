import { baselineFailure } from "../evidence/verdict/baseline.ts";
import { trustErrors } from "../evidence/verdict/trust.ts";
import { type CampaignSource, load } from "../manifest/load.ts";
import { Refusal } from "../refusal.ts";
import { runBaseline } from "./baselines.ts";
import { RunContext } from "./context.ts";
import { Crew } from "./crew.ts";
import type { ExecutionOptions } from "./options.ts";
import { type Role, UNCHANGED } from "./role.ts";
import { defaultChoice } from "./suite.ts";

/** A test, as `heni tests` shows it. */
export interface ListedTest {
  /** What `failsTests` takes. */
  id: string;
  /** How it ended on unchanged source. */
  status: "passed" | "failed" | "skipped";
}

/** Runs the campaign's own suite once, in a copy of the project, and gives its tests. */
export async function listTests(source?: CampaignSource, options: ExecutionOptions = {}): Promise<ListedTest[]> {
  const campaign = await load(source, options);
  const choice = defaultChoice(campaign.manifest);
  if (!choice.adapter) {
    throw new Refusal(
      "A plain command names no tests. Use a suite such as vitest(), junit(...) or heniV1(...) as the config's test.",
    );
  }
  await using context = await RunContext.open(campaign, options);
  const suite = await context.suites.resolve(choice);
  await using crew = new Crew(context, 1);
  const claim = { kind: "control" } as const;
  let baseline: Role = { errors: [] };
  await crew.run([{
    suite,
    caseId: "tests",
    async run(station) {
      const spec = {
        caseId: "tests",
        role: "baseline",
        claim,
        suite,
        selection: { kind: "all" },
        changes: UNCHANGED,
        warm: false,
      } as const;
      baseline = station.lease.errors.length > 0 ? { errors: station.lease.errors } : await runBaseline(station, spec);
    },
  }]);
  options.signal?.throwIfAborted();

  const { tests = [], problems = [] } = baseline.test?.suite ?? {};
  if (tests.length === 0 || problems.length > 0 || baseline.test?.cutShort) {
    const [why] = trustErrors({ claim, baseline, errors: [], editedOriginals: [] });
    const failure = why ?? baselineFailure(baseline, claim);
    const text = failure ??
      `${suite.adapter?.name} found no tests. Check its configuration, or give the suite "files".`;
    throw new Refusal(context.secrets.mask(text));
  }
  return tests.map(({ id, status }) => ({ id: context.secrets.mask(id), status }));
}
