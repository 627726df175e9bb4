import { Refusal } from "../../refusal.ts";
import { recover } from "../../report/journal.ts";
import { render, REPORT_FORMATS } from "../../report/render.ts";
import { readReport } from "../../report/stored.ts";
import type { CommandContext } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute({ operands: [directory], flags, stdout }: CommandContext): Promise<number> {
  const wanted = flags.format ?? (flags.json ? "json" : "text");
  const format = REPORT_FORMATS.find((each) => each === wanted);
  if (!format) throw new Refusal(`There is no format "${wanted}". The formats are ${REPORT_FORMATS.join(", ")}.`);
  if (flags.json && format !== "json") throw new Refusal(`--json and --format ${format} disagree. Give one of them.`);
  stdout.write(await render(await (flags.recover ? recover : readReport)(directory), format, { color: stdout.color }));
  return 0;
}

await carryOut(execute);
