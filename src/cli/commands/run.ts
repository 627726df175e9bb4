import { run } from "../../campaign/run.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { carryOut } from "../engine.ts";
import { runAndShow } from "../reporting.ts";

async function execute(context: CommandContext): Promise<number> {
  const campaign = await loadCampaign(context);
  return await runAndShow(
    context,
    (options) => run(campaign, { ...options, cases: context.flags.case, tags: context.flags.tag }),
  );
}

await carryOut(execute);
