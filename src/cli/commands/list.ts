import { listCases } from "../../campaign/list_cases.ts";
import { inert } from "../../report/terminal/style.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute(context: CommandContext): Promise<number> {
  const { flags, stdout } = context;
  const cases = await listCases(await loadCampaign(context, { reachesSource: false }), {
    cases: flags.case,
    tags: flags.tag,
  });
  const width = cases.reduce((most, { id }) => Math.max(most, id.length), 0);
  const lines = cases.map(({ id, description, tags, kind }) => {
    const labels = stdout.paint("dim", inert(`(${[kind, ...tags].join(", ")})`));
    return `${id.padEnd(width)}  ${inert(description.replace(/\s+/g, " "))} ${labels}\n`;
  });
  if (flags.json) stdout.writeJson({ cases });
  else stdout.write(lines.join("") || "The campaign has no cases.\n");
  return 0;
}

await carryOut(execute);
