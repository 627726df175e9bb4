import { compile } from "../../../mod.ts";
import { type CommandContext, loadCampaign } from "../command.ts";

export async function execute(context: CommandContext): Promise<number> {
  context.stdout.writeJson(await compile(await loadCampaign(context, { reachesSource: false })));
  return 0;
}
