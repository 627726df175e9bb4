import { sweep } from "../../sweep/sweep.ts";
import { type CommandContext, loadCampaign, numberFlag } from "../command.ts";
import { carryOut } from "../engine.ts";
import { runAndShow } from "../reporting.ts";

async function execute(context: CommandContext): Promise<number> {
  const minScore = numberFlag("min-score", context.flags["min-score"]);
  const campaign = await loadCampaign(context);
  return await runAndShow(context, (options) => sweep(campaign, { ...options, patterns: context.operands, minScore }));
}

await carryOut(execute);
