import { relative } from "node:path";
import type { FaultSource, ObservedFailure, TryResult } from "../../../mod.ts";
import { tryFault } from "../../authoring/mod.ts";
import { brief } from "../../evidence/verdict/wording.ts";
import { messageOf, Refusal } from "../../refusal.ts";
import { inert, type Paint, plural } from "../../report/terminal/style.ts";
import { diffLines } from "../../report/terminal/text.ts";
import { type CommandContext, loadCampaign } from "../command.ts";
import { carryOut } from "../engine.ts";

const MOST_TESTS_SHOWN = 20;
const EXIT_CODES = { noticed: 0, unnoticed: 1, inconclusive: 2 };
const MANNERS: Record<ObservedFailure["kind"], string> = {
  assertion: "by an assertion",
  error: "by an error",
  hook: "in a hook",
  timeout: "by a timeout",
  unknown: "failed",
};
const HEADLINES: Partial<Record<TryResult["verdict"], string>> = {
  "survived": "No test noticed the fault.",
  "timed-out": "No test noticed the fault: it makes the tests hang.",
  "unexpected-build-failure": "No test noticed the fault: it does not build or load.",
  "wrong-failure": "No test noticed the fault, though the run failed.",
  "uncovered": "No test ran.",
  "not-run": "The baseline failed, so the fault was not tried.",
  "infrastructure-error": "The run cannot be trusted.",
};

async function execute(context: CommandContext): Promise<number> {
  const { flags, stdout, stderr, temporaryDirectory, signal } = context;
  requireOneFault(context);
  // The engine may be started again while loading, so stdin is read afterwards.
  const campaign = await loadCampaign(context);
  const result = await tryFault(campaign, await faultOf(context), {
    save: flags.save,
    fresh: flags.fresh,
    unconfined: flags.unconfined,
    temporaryDirectory,
    signal,
    onProgress(event) {
      if (event.type === "phase") stderr.write(`${event.description}\n`);
    },
  });
  for (const notice of result.notices) stderr.note(notice);
  if (flags.json) stdout.writeJson(result);
  else stdout.write(lines(result, flags.save, stdout.paint).join("\n") + "\n");
  if (result.saveError) throw new Refusal(`The fault was not saved. ${result.saveError}`);
  return EXIT_CODES[result.outcome];
}

function requireOneFault({ operands: [path], flags }: CommandContext): void {
  const parts = [path, flags.old, flags.new].filter((part) => part !== undefined).length;
  const others = [flags.patch, flags.revert, flags.fault].filter((part) => part !== undefined).length;
  if ((parts === 3 && others === 0) || (parts === 0 && others === 1)) return;
  throw new Refusal("heni try takes one fault: PATH --old TEXT --new TEXT, --patch FILE, --revert REV or --fault ID.");
}

async function faultOf({ operands: [path], flags }: CommandContext): Promise<FaultSource> {
  if (flags.revert !== undefined) return { revert: flags.revert };
  if (flags.fault !== undefined) return { fault: flags.fault };
  if (flags.patch === undefined) return { path, old: flags.old!, new: flags.new! };
  const isPiped = flags.patch === "-" || flags.patch === "/dev/stdin";
  try {
    const bytes = await (isPiped ? new Response(Deno.stdin.readable).bytes() : Deno.readFile(flags.patch));
    return { patch: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch (error) {
    if (error instanceof TypeError) throw new Refusal("The patch is not UTF-8 text. Save it as UTF-8.");
    throw new Refusal(`The patch cannot be read: ${messageOf(error)}. Name a file, or pipe it to --patch -.`);
  }
}

function lines(result: TryResult, id: string | undefined, paint: Paint): string[] {
  const { outcome, verdict, failures, saved } = result;
  const indented = (text: string | undefined, indent = "  ") =>
    text ? inert(text).split("\n").map((line) => indent + line) : [];
  const noticers = failures.length > 0
    ? plural(failures.length, "test")
    : saved?.expect.kind === "build-rejection"
    ? "The build"
    : "The test command";
  const tests = failures.slice(0, MOST_TESTS_SHOWN).flatMap(({ testId, kind, type, message }) => [
    `  ${inert(testId)}  ${paint("dim", MANNERS[kind])}`,
    ...indented([type, brief(message, 4)].filter(Boolean).join(": "), "      "),
  ]);
  const next = saved
    ? `Saved ${inert(relative(Deno.cwd(), saved.path))}. Run it with: heni run --case=${saved.id}`
    : id !== undefined
    ? "Nothing was saved."
    : outcome === "noticed" && "Keep it as a case with --save ID.";
  return [
    ...diffLines(result.diff, paint),
    "",
    paint(["bold", outcome === "noticed" ? "green" : "red"], HEADLINES[verdict] ?? `${noticers} noticed the fault.`),
    ...failures.length > 0 ? tests : indented(result.reason),
    ...failures.length > MOST_TESTS_SHOWN
      ? [`  and ${failures.length - MOST_TESTS_SHOWN} more; --json lists them all`]
      : [],
    ...indented(result.output, "      "),
    ...indented(result.advice),
    ...next ? ["", next] : [],
  ];
}

await carryOut(execute);
