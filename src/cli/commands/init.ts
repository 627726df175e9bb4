import { basename } from "node:path";
import { init } from "../../authoring/mod.ts";
import { exists } from "../../file_info.ts";
import { inert } from "../../report/terminal/style.ts";
import type { CommandContext } from "../command.ts";
import { carryOut } from "../engine.ts";

const TYPES = "An editor or your own type check needs Heni's types, from a clone until it is on JSR:";
const PURPOSES: [start: string, purpose: string][] = [
  ["heni tests", "see that the suite runs, and its test IDs"],
  ["heni sweep", "generate faults, and see which the tests miss"],
  ["heni try", "keep a fault that a test notices"],
  ["heni run", "run the faults that you kept"],
];

async function execute({ flags, stdout, stderr, temporaryDirectory, signal }: CommandContext): Promise<number> {
  const result = await init({ temporaryDirectory, signal });
  const { path, config, framework, foundIn, notices, problems, types, next } = result;
  for (const notice of notices) stderr.note(notice);
  for (const problem of problems) stderr.note(problem, "Before it can run:");
  const advice = framework === "deno-test" ? types.deno : exists("package.json") && types.node;
  const width = Math.max(...next.map(({ length }) => length));
  const lines = [
    `Wrote ${basename(path)}, from ${foundIn}:`,
    "",
    ...config.trimEnd().split("\n").map((line) => line && `    ${line}`),
    "",
    ...advice ? [TYPES, `  ${advice}`, ""] : [],
    "Next:",
    ...next.map((line) => `  ${line.padEnd(width)}  ${PURPOSES.find(([start]) => line.startsWith(start))![1]}`),
  ];
  if (flags.json) stdout.writeJson(result);
  else stdout.write(inert(lines.join("\n")) + "\n");
  return 0;
}

await carryOut(execute);
