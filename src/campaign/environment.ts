import { delimiter, isAbsolute, join, resolve } from "node:path";
import { exists, inspect } from "../file_info.ts";
import type { Command } from "../manifest/types.ts";
import { isInside } from "../paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What an outer Heni, git hook or test runner set for its own child. */
const NOT_INHERITED = new RegExp(
  "^(HENI_(RUN_ID|CASE_ID|STAGE|ROLE|ATTEMPT|EVIDENCE_FILE|REQUEST_FILE|SELECTOR|REPLAY_.*|BUILD_INPUT_ID|PROCESS_MARK|RESOURCE_.*)" +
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
  { confined, caches }: { confined: boolean; caches: string },
): Record<string, string> {
  const { snapshot } = workspace;
  const { top } = snapshot.surroundings;
  const relocate = (item: string) => {
    const isOwn = isInside(item, workspace.directory);
    const copy = isAbsolute(item) && !isOwn ? workspace.relocate(resolve(item)) : undefined;
    // A path that the snapshot left out stays, as that of a tool or a cache may.
    return copy && (inspect(copy) || !exists(item)) ? copy : item;
  };
  const own = confined ? privatePlaces(workspace, inherited) : {};
  const relocated = Object.entries({ ...inherited, ...own, ...command.environment }).map(([name, value]) => [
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
    ...snapshot.environments.length > 0 && { PYTHONPYCACHEPREFIX: join(caches, "bytecode") },
    ...Object.fromEntries(relocated),
    ...usesCargo && { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target },
    GIT_CEILING_DIRECTORIES: workspace.directory,
    PWD: workingDirectory(command, workspace),
    TMPDIR: command.environment.TMPDIR ?? workspace.temporary,
  };
}

/** Sends to the workspace what a generated fault's commands would write in the user's home or the system's /tmp. */
function privatePlaces(workspace: Workspace, inherited: Record<string, string>): Record<string, string> {
  const { user, temporary, options: { home } } = workspace;
  const variables = home!.variables(user, inherited);
  const withProperties = (name: string, properties: Record<string, string>, ...more: string[]) => {
    const flags = Object.entries(properties).map(([key, path]) => `-D${key}=${/\s/.test(path) ? `"${path}"` : path}`);
    return { [name]: [...flags, ...more, inherited[name] ?? []].flat().join(" ") };
  };
  return {
    ...variables,
    ...Object.fromEntries(
      ["TMP", "TEMP", "GOTMPDIR"].filter((name) => name in inherited).map((name) => [name, temporary]),
    ),
    // Java reads neither HOME nor TMPDIR.
    ...withProperties(
      "JAVA_TOOL_OPTIONS",
      { "user.home": variables.HOME, "java.io.tmpdir": temporary },
      "-XX:-UsePerfData",
    ),
    // The user's own daemon would run the tests outside the barrier.
    ...withProperties("GRADLE_OPTS", { "org.gradle.daemon.registry.base": join(temporary, "gradle") }),
  };
}
