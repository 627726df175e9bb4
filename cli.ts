/**
 * The `heni` command. It imports no package, and starts an engine that has only the permissions it needs.
 *
 * ```sh
 * deno run -A jsr:@heni/cli --help
 * ```
 *
 * @module
 */
import { helpText } from "./src/launch/help.ts";
import { VERSION } from "./src/launch/version.ts";
import { messageOf, Refusal } from "./src/refusal.ts";
// These are started by URL, and a package holds only what its module graph does.
import type {} from "./src/barrier/entry.ts";
import type {} from "./src/cli/commands/check.ts";
import type {} from "./src/cli/commands/compile.ts";
import type {} from "./src/cli/commands/init.ts";
import type {} from "./src/cli/commands/list.ts";
import type {} from "./src/cli/commands/merge.ts";
import type {} from "./src/cli/commands/report.ts";
import type {} from "./src/cli/commands/run.ts";
import type {} from "./src/cli/commands/sweep.ts";
import type {} from "./src/cli/commands/tests.ts";
import type {} from "./src/cli/commands/try.ts";
import type {} from "./src/watchdog/main.ts";

function show(text: string): number {
  console.log(text.trimEnd());
  return 0;
}

async function main(args: string[]): Promise<number> {
  const [first, second] = args;
  if (first === "--version" || first === "-V" || second === "--version") return show(`heni ${VERSION}`);
  if (first === undefined || (["--help", "-h", "help"].includes(first) && !second)) return show(helpText());
  if (Deno.build.os === "windows") throw new Refusal("Heni runs on Linux and macOS. On Windows, use WSL.");
  const { parseCommandLine } = await import("./src/launch/arguments.ts");
  const line = parseCommandLine(first === "help" ? [second, "--help"] : args);
  if (line.flags.help) return show(helpText(line.command));
  return await (await import("./src/launch/launch.ts")).launch(line);
}

if (import.meta.main) {
  Deno.exit(
    await main(Deno.args).catch((error) => {
      const cure = error instanceof Deno.errors.NotCapable ? " Start Heni with: deno run -A" : "";
      console.error("%s", `error: ${messageOf(error)}${cure}`);
      return 2;
    }),
  );
}
