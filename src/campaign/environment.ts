import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { exists, inspect } from "../file_info.ts";
import type { Command } from "../manifest/types.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What an outer Heni, git hook or test runner set for its own child. */
const NOT_INHERITED = new RegExp(
  "^(HENI_(RUN_ID|CASE_ID|STAGE|ROLE|ATTEMPT|EVIDENCE_FILE|REQUEST_FILE|SELECTOR|REPLAY_.*|BUILD_INPUT_ID|RESOURCE_.*)" +
    "|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)|NODE_TEST_CONTEXT|OLDPWD" +
    // A suite that writes a job summary would add one for every fault.
    "|GITHUB_STEP_SUMMARY)$",
);

export function inheritedEnvironment(): Record<string, string> {
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !NOT_INHERITED.test(name)));
}

export function workingDirectory(command: Command, workspace: Workspace): string {
  return resolve(workspace.root, command.workingDirectory ?? ".");
}

/** A command's environment in one workspace, in which nothing leads back to the checkout or to another workspace. */
export function environmentIn(
  workspace: Workspace,
  command: Command,
  inherited: Record<string, string>,
): Record<string, string> {
  const { snapshot } = workspace;
  const { top } = snapshot.surroundings;
  const relocate = (item: string) => {
    const own = isAbsolute(item) ? workspace.relocate(resolve(item)) : undefined;
    // A path that the snapshot left out stays, as that of a tool or a cache may.
    return own && (inspect(own) || !exists(item)) ? own : item;
  };
  const relocated = Object.entries({ ...inherited, ...command.environment }).map(([name, value]) => [
    name,
    name === "NODE_OPTIONS"
      ? value.replaceAll(`${top}/`, () => `${workspace.relocate(top)}/`)
      : value.split(delimiter).map(relocate).join(delimiter),
  ]);
  const declaredTarget = command.environment.CARGO_TARGET_DIR;
  const target = declaredTarget && !isAbsolute(declaredTarget) ? declaredTarget : "target";
  const usesCargo = snapshot.hasCargoManifest || "CARGO_TARGET_DIR" in inherited || declaredTarget !== undefined;
  return {
    // Python would write bytecode through the links of a shared environment.
    ...snapshot.environments.length > 0 && { PYTHONPYCACHEPREFIX: join(dirname(workspace.directory), "bytecode") },
    ...Object.fromEntries(relocated),
    ...usesCargo && { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target },
    GIT_CEILING_DIRECTORIES: workspace.directory,
    PWD: workingDirectory(command, workspace),
    TMPDIR: command.environment.TMPDIR ?? workspace.temporary,
  };
}
