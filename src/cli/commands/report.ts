import { readReport, recover, Refusal, render, REPORT_FORMATS } from "../../../mod.ts";
import type { CommandContext } from "../command.ts";

export async function execute({ operands: [directory], flags, stdout }: CommandContext): Promise<number> {
  const wanted = flags.format ?? (flags.json ? "json" : "text");
  const format = REPORT_FORMATS.find((each) => each === wanted);
  if (!format) throw new Refusal(`There is no format "${wanted}". The formats are ${REPORT_FORMATS.join(", ")}.`);
  if (flags.json && format !== "json") throw new Refusal(`--json and --format ${format} disagree. Give one of them.`);
  stdout.write(await render(await (flags.recover ? recover : readReport)(directory), format, { color: stdout.color }));
  return 0;
}
