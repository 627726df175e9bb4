import { merge } from "../../../mod.ts";
import type { CommandContext } from "../command.ts";
import { showReport } from "../reporting.ts";

export async function execute(context: CommandContext): Promise<number> {
  return await showReport(context, await merge(context.operands, { output: context.output }));
}
