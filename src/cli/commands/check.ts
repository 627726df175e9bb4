import { check } from "../../campaign/check.ts";
import { Refusal } from "../../refusal.ts";
import { plural } from "../../report/terminal/style.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute(context: CommandContext): Promise<number> {
  const { flags, stdout, stderr, temporaryDirectory, signal } = context;
  // A config that does not load is checked all the same: its type errors often say why.
  const source = await loadCampaign(context).catch((error) =>
    error instanceof Refusal ? context.configPath : Promise.reject(error)
  );
  const result = await check(source, { cases: flags.case, tags: flags.tag, temporaryDirectory, signal });
  for (const notice of result.notices) stderr.note(notice);
  for (const { caseId, message } of result.problems) stderr.error(caseId ? `case "${caseId}": ${message}` : message);
  if (flags.json) stdout.writeJson(result);
  else if (result.ok) {
    stdout.write(
      `The config is sound: ${plural(result.cases, "case")}, every edit applies and every program is there.\n`,
    );
  }
  return result.ok ? 0 : 2;
}

await carryOut(execute);
