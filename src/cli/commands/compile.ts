import { compile } from "../../manifest/load.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute(context: CommandContext): Promise<number> {
  context.stdout.writeJson(await compile(await loadCampaign(context, { reachesSource: false })));
  return 0;
}

await carryOut(execute);
