import { run } from "../../../mod.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { runAndShow } from "../reporting.ts";

export async function execute(context: CommandContext): Promise<number> {
  const campaign = await loadCampaign(context);
  return await runAndShow(
    context,
    (options) => run(campaign, { ...options, cases: context.flags.case, tags: context.flags.tag }),
  );
}
