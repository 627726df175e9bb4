import { isManifestPath } from "../../manifest/locate.ts";
import { type CommandContext, loadCampaign, percentFlag } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute(context: CommandContext): Promise<number> {
  const minScore = percentFlag("min-score", context.flags["min-score"]);
  // The engine and the parser load while the config process works.
  const [campaign, { sweep }, { runAndShow }] = await Promise.all([
    loadCampaign(context),
    import("../../sweep/sweep.ts"),
    import("../reporting.ts"),
    import("../../sweep/generate/mod.ts"),
  ]);
  let caughtId: string | undefined;
  const code = await runAndShow(context, async (options) => {
    const report = await sweep(campaign, { ...options, patterns: context.operands, minScore });
    caughtId = report.result.results.find(({ verdict }) => verdict === "caught")?.caseId;
    return report;
  });
  // The text shows only the faults that were missed, and `try` finds a sweep only in the default place.
  const { json, output, config } = context.flags;
  if (caughtId && !json && !output && !config && !isManifestPath(campaign.path!)) {
    context.stderr.write(
      `To keep a caught fault, by an ID from the report: heni try --fault ${caughtId} --save NAME\n`,
    );
  }
  return code;
}

await carryOut(execute);
