import { sweep } from "../../sweep/sweep.ts";
import { type CommandContext, loadCampaign, numberFlag } from "../command.ts";
import { carryOut } from "../engine.ts";
import { runAndShow } from "../reporting.ts";

async function execute(context: CommandContext): Promise<number> {
  const minScore = numberFlag("min-score", context.flags["min-score"]);
  // The parser loads while the config process works.
  const [campaign] = await Promise.all([loadCampaign(context), import("../../sweep/generate/mod.ts")]);
  return await runAndShow(context, (options) => sweep(campaign, { ...options, patterns: context.operands, minScore }));
}

await carryOut(execute);
