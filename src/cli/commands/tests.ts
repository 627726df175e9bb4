import { listTests } from "../../campaign/list_tests.ts";
import { inert } from "../../report/terminal/style.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { carryOut } from "../engine.ts";

async function execute(context: CommandContext): Promise<number> {
  const { flags, stdout, temporaryDirectory, signal } = context;
  const tests = await listTests(await loadCampaign(context), { temporaryDirectory, signal });
  const lines = tests.map(({ id, status }) =>
    inert(id) + (status === "passed" ? "" : stdout.paint("yellow", `  (${status})`)) + "\n"
  );
  if (flags.json) stdout.writeJson({ tests });
  else stdout.write(lines.join(""));
  return 0;
}

await carryOut(execute);
