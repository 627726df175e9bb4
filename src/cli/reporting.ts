// What the commands that make a report share.
import type { Report, ReportingOptions } from "../../mod.ts";
import { Refusal } from "../refusal.ts";
import { exitCodeOf } from "../report/exit_code.ts";
import { render } from "../report/render.ts";
import { type CommandContext, countFlag } from "./command.ts";
import { ProgressView } from "./progress.ts";

/** Runs a campaign with the command line's options and a progress display, and shows its report. */
export async function runAndShow(
  context: CommandContext,
  start: (options: ReportingOptions) => Promise<Report>,
): Promise<number> {
  const { flags, output, runId, temporaryDirectory, signal } = context;
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(flags.shard ?? "") ?? [];
  if (flags.shard !== undefined && !count) throw new Refusal(`--shard must be K/N, such as 1/3, not "${flags.shard}".`);
  const options = {
    jobs: countFlag("jobs", flags.jobs),
    confirm: countFlag("confirm", flags.confirm),
    shard: count ? { index: Number(index), count: Number(count) } : undefined,
    fresh: flags.fresh,
    unconfined: flags.unconfined,
    changed: flags.changed,
  };
  let report;
  {
    using progress = new ProgressView(context.stderr);
    report = await start({ ...options, output, runId, temporaryDirectory, signal, onProgress: progress.show });
  }
  return await showReport(context, report);
}

/** Prints a new report and, under GitHub Actions, annotates the edited lines and writes the job summary. */
export async function showReport({ flags, stdout, stderr }: CommandContext, report: Report): Promise<number> {
  if (!flags.json) stderr.write("\n");
  stdout.write(await render(report, flags.json ? "json" : "text", { color: stdout.color }));
  if (Deno.env.get("GITHUB_ACTIONS") === "true") {
    stderr.write(await render(report, "github"));
    const summary = Deno.env.get("GITHUB_STEP_SUMMARY");
    if (summary) Deno.writeTextFileSync(summary, await render(report, "markdown"), { append: true });
  }
  return exitCodeOf(report);
}
