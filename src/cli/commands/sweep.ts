import { sweep } from "../../../mod.ts";
import { type CommandContext, loadCampaign, numberFlag } from "../command.ts";
import { runAndShow } from "../reporting.ts";

export async function execute(context: CommandContext): Promise<number> {
  const minScore = numberFlag("min-score", context.flags["min-score"]);
  const campaign = await loadCampaign(context);
  return await runAndShow(context, (options) => sweep(campaign, { ...options, patterns: context.operands, minScore }));
}
