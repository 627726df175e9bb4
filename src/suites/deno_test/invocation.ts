// How the project would call `deno test`, less whatever would falsify evidence.
import type { SuiteSetting } from "../adapter.ts";
import { type CommandLine, type Flag, isPermission, parseCommandLine } from "./flags.ts";
import { configsOf, type DenoConfig, testTaskFlags } from "./project_config.ts";

const OVERRIDDEN =
  /^(fail-fast|retry|watch.*|no-clear-screen|update-snapshots|coverage.*|clean|reporter|junit-path|parallel|changed|no-run|permit-no-files|no-prompt|inspect.*)$/;

/** What a `test` task says, beside permissions, about how code loads and runs. */
const FROM_TASK =
  /^(unstable.*|(no-)?check|(no-)?config|import-map|env-file|preload|require|conditions|location|v8-flags|seed|sanitize-.*|node-modules-.*|no-lock|ignore)$/;

const subject = ({ name }: Flag) => name.replace(/^no-/, "");

/** Its `paths` hold the suite's `files`. Its `flags` hold no permission. */
export interface Invocation extends CommandLine {
  permissions: Flag[];
  configs: DenoConfig[];
}

export function invocationOf(setting: SuiteSetting): Invocation {
  const { cwd } = setting;
  const own = parseCommandLine(setting.arguments);
  const task = testTaskFlags(configsOf(cwd, setting, own.flags), cwd, setting.environment);
  const stated = new Set(own.flags.map(subject));
  const inherited = task?.filter((flag) => FROM_TASK.test(flag.name) && !stated.has(subject(flag))) ?? [];
  const flags = [...inherited, ...own.flags].filter((flag) =>
    !isPermission(flag) && !OVERRIDDEN.test(flag.name) && !(setting.ignoreTypes && subject(flag) === "check")
  );
  const configs = configsOf(cwd, setting, flags);
  const configured = configs.some((config) => config.test?.permissions ?? (!task && config.permissions?.default));
  const permissions = [own.flags, task ?? []].map((flags) => flags.filter(isPermission)).find(({ length }) => length) ??
    (configured ? [{ name: "permission-set" }] : []);
  return {
    flags: [...flags, ...setting.ignoreTypes ? [{ name: "no-check" }] : [], { name: "no-prompt" }],
    permissions,
    configs,
    paths: [...setting.files.map((path) => path.replace(/^-/, "./-")), ...own.paths],
    // The snapshots of `@std/testing` look for these.
    scriptArguments: own.scriptArguments.filter((word) => word !== "-u" && word !== "--update"),
  };
}

/** The arguments of `deno test` that follow its flags. */
export function operands({ scriptArguments }: Invocation, paths: string[]): string[] {
  return scriptArguments.length > 0 ? [...paths, "--", ...scriptArguments] : paths;
}
