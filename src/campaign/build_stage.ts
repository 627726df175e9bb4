import { createHash } from "node:crypto";
import { join, normalize } from "node:path";
import { exitedCleanly } from "../evidence/case_evidence.ts";
import { list } from "../evidence/verdict/wording.ts";
import { inspect } from "../file_info.ts";
import { messageOf } from "../refusal.ts";
import type { Change } from "../workspace/draft.ts";
import { type AttemptSpec, CommandAttempt, type Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";

/** A hash of the staged source. */
export function buildInputId({ snapshot }: RunContext, changes: readonly Change[]): string {
  const hash = createHash("sha256").update(snapshot.id);
  for (const { path, after } of changes) hash.update(`\0${path}\0${after?.length}\0`).update(after ?? "");
  return hash.digest("hex");
}

/** Runs a build, and checks what it saw if the manifest or the caller asks for that. */
export async function runBuild(context: RunContext, spec: AttemptSpec, changes: readonly Change[]): Promise<Stage> {
  const attempt = new CommandAttempt(context, spec);
  const stage = await attempt.perform(async () => void await attempt.exec());
  if (exitedCleanly(stage)) {
    const inputId = attempt.variables.HENI_BUILD_INPUT_ID;
    stage.errors.push(
      ...await observationErrors(spec, inputId, changes),
      ...await verifierErrors(context, spec, inputId),
    );
  }
  return stage;
}

async function observationErrors(
  { tool, workspace }: AttemptSpec,
  inputId: string,
  changes: readonly Change[],
): Promise<string[]> {
  const { observe } = tool.command;
  if (observe === undefined) return [];
  const path = join(workspace.root, observe);
  const seen = inspect(path)?.isFile ? Deno.readTextFileSync(path).trim() : undefined;
  if (seen !== inputId) {
    const state = seen === undefined ? "did not write" : "left another build's ID in";
    return [
      `The build ${state} ${observe}, which must hold $HENI_BUILD_INPUT_ID. It may not have seen the staged source.`,
    ];
  }
  const strays = await workspace.strayChanges(changes, normalize(observe));
  return strays.length > 0 ? [`The observed build changed ${list(strays)}, outside its "retain".`] : [];
}

async function verifierErrors(
  { options }: RunContext,
  { caseId, role, workspace }: AttemptSpec,
  buildInputId: string,
): Promise<string[]> {
  try {
    const verified = await options.verifyBuild?.({
      caseId: caseId!,
      role: role!,
      workspace: workspace.root,
      buildInputId,
    });
    return verified === false ? ["The build verifier rejected the build."] : [];
  } catch (error) {
    return [`The build verifier rejected the build: ${messageOf(error)}`];
  }
}
