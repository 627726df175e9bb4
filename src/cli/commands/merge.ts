import { merge } from "../../report/merge.ts";
import type { CommandContext } from "../command.ts";
import { carryOut } from "../engine.ts";
import { showReport } from "../reporting.ts";

async function execute(context: CommandContext): Promise<number> {
  return await showReport(context, await merge(context.operands, { output: context.output }));
}

await carryOut(execute);
