// Loads a config in a process of its own, which may read the project and the environment and do nothing else.
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { exists } from "../file_info.ts";
import { HELPER_ENVIRONMENT, ownDirectories, ownImportFlags, ownModule } from "../launch/own_files.ts";
import { pathFlag } from "../launch/permission_flags.ts";
import type { LoadOptions } from "../manifest/load.ts";
import { ancestors } from "../paths.ts";
import { runTool } from "../process/tool.ts";
import { Refusal } from "../refusal.ts";
import { projectScope } from "../workspace/surroundings.ts";
import type { Evaluation } from "./evaluate.ts";
import { importMapFor } from "./import_map.ts";
import { savedFaultFiles } from "./saved_faults.ts";

/** Flags that make Deno resolve a config's imports, and write nothing into the project. */
function resolutionFlags(directory: string): string[] {
  const installed = ancestors(directory).some((each) =>
    exists(join(each, "node_modules")) && exists(join(each, "package.json"))
  );
  const map = `data:application/json,${encodeURIComponent(JSON.stringify(importMapFor(directory)))}`;
  return ["--no-config", "--no-lock", `--node-modules-dir=${installed ? "manual" : "none"}`, `--import-map=${map}`];
}

function deno(args: string[], configPath: string, signal?: AbortSignal) {
  return runTool(Deno.execPath(), args, { cwd: dirname(configPath), environment: HELPER_ENVIRONMENT, signal });
}

/** Deno's words, with paths as the user would type them and no stack. */
function tidy(text: string): string {
  return text.replace(/\n\s*Stack backtrace:[^]*/, "").replace(
    /\n+ +(The expected type comes from|'.*' is declared here)[^]*?\n +at .*/g,
    "",
  )
    .replace(/file:\/\/[^\s"')]+/g, (url) => relative(Deno.cwd(), fileURLToPath(url))).trim();
}

/** The draft manifest of the config at an absolute path. */
export async function evaluateConfig(path: string, { onLog, signal }: LoadOptions): Promise<unknown> {
  const name = relative(Deno.cwd(), path);
  const flags = resolutionFlags(dirname(path));
  const evaluator = ownModule("src/config/evaluate");
  const marker = crypto.randomUUID();
  const attempt = (readable: string[]) => {
    const permissions = ["--no-prompt", "--cached-only", "--allow-env", pathFlag("read", readable, dirname(path))];
    return deno(["run", "-q", ...flags, ...permissions, evaluator, path, marker], path, signal);
  };
  const answerOf = ({ stdout }: { stdout: string }): Evaluation | undefined =>
    stdout.includes(marker) ? JSON.parse(stdout.slice(stdout.indexOf(marker) + marker.length)) : undefined;

  const readable = [...projectScope(dirname(path)), ...ownDirectories()];
  let outcome = await attempt(readable);
  if (/--cached-only/.test(outcome.stdout + outcome.stderr)) {
    // Imports that stand in the text are fetched; ones that the config computes could carry secrets out.
    await deno(["cache", "-q", ...flags, evaluator, path, ...savedFaultFiles(path)], path, signal);
    outcome = await attempt(readable);
  }
  const first = answerOf(outcome);
  if (first && "error" in first && first.denied && first.root && first.root !== dirname(path)) {
    outcome = await attempt([...readable, first.root]);
  }
  signal?.throwIfAborted();

  const answer = answerOf(outcome);
  if (!answer) {
    throw new Refusal(`${name} ended before it gave a config (exit ${outcome.code}).\n${tidy(outcome.stderr)}`);
  }
  const logged = outcome.stdout.slice(0, outcome.stdout.indexOf(marker) - 1) + outcome.stderr;
  if (logged) onLog?.(logged);
  if ("draft" in answer) return answer.draft;
  // Deno's own hint would be to install the package.
  const error = answer.error.replace(/hint: .*jsr:@heni\/cli\b.*/, 'Import the builders from "@heni/cli/config".');
  if (!answer.denied) throw new Refusal(`${name}: ${tidy(error)}`);
  throw new Refusal(
    `${name} was denied: ${tidy(error).replace(/, run again with the \S+ flag/, "")}\n` +
      "A config may only read the project and the environment. Move other work into a build command or a resource.",
  );
}

/** The type errors of a config and its saved faults, as text; `undefined` if there are none. */
export async function typeErrors(path: string, signal?: AbortSignal): Promise<string | undefined> {
  const args = ["check", "-q", ...ownImportFlags(), ...resolutionFlags(dirname(path)), path, ...savedFaultFiles(path)];
  const { code, stderr } = await deno(args, path, signal);
  return code === 0
    ? undefined
    : tidy(stderr.replace(/\s*(Found \d+ errors\.\s*)?error: Type checking failed[^]*/, ""));
}
