import { join } from "node:path";
import { exists } from "../../file_info.ts";
import { Refusal } from "../../refusal.ts";
import { recover } from "../../report/journal.ts";
import { DEFAULT_OUTPUT, JOURNAL, REPORT, runsIn } from "../../report/output_directory.ts";
import { render, type ReportFormat } from "../../report/render.ts";
import { readReport } from "../../report/stored.ts";
import type { CommandContext } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute({ operands: [given = DEFAULT_OUTPUT], flags, stdout, stderr }: CommandContext): Promise<number> {
  const format = (flags.format ?? (flags.json ? "json" : "text")) as ReportFormat;
  if (flags.json && format !== "json") throw new Refusal(`--json and --format ${format} disagree. Give one of them.`);
  const [latest] = [REPORT, JOURNAL].some((name) => exists(join(given, name))) ? [] : runsIn(given);
  if (latest) stderr.note(`The latest run is ${latest}.`);
  else if (given === DEFAULT_OUTPUT && !exists(given)) {
    throw new Refusal(`There is no ${given} here. Start "heni run" or "heni sweep" first, or name a run's directory.`);
  }
  const report = await (flags.recover ? recover : readReport)(latest ?? given);
  stdout.write(await render(report, format, { color: stdout.color }));
  return 0;
}

await carryOut(execute);
