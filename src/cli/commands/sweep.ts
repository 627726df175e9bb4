import { type CommandContext, loadCampaign, numberFlag } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute(context: CommandContext): Promise<number> {
  const minScore = numberFlag("min-score", context.flags["min-score"]);
  // The engine and the parser load while the config process works.
  const [campaign, { sweep }, { runAndShow }] = await Promise.all([
    loadCampaign(context),
    import("../../sweep/sweep.ts"),
    import("../reporting.ts"),
    import("../../sweep/generate/mod.ts"),
  ]);
  return await runAndShow(context, (options) => sweep(campaign, { ...options, patterns: context.operands, minScore }));
}

await carryOut(execute);
