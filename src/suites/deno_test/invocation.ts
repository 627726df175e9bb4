// How the project would call `deno test`, less whatever would falsify evidence.
import { relative, resolve } from "node:path";
import type { SuiteSetting } from "../adapter.ts";
import { type CommandLine, type Flag, isPermission, parseCommandLine } from "./flags.ts";
import { configsOf, type DenoConfig, type PermissionSet, testTaskFlags } from "./project_config.ts";

const OVERRIDDEN =
  /^(fail-fast|retry|watch.*|no-clear-screen|update-snapshots|coverage.*|clean|reporter|junit-path|parallel|changed|no-run|permit-no-files|no-prompt|inspect.*)$/;

/** What a `test` task says, beside permissions, about how code loads and runs. */
const FROM_TASK =
  /^(unstable.*|(no-)?check|(no-)?config|import-map|env-file|preload|require|conditions|location|v8-flags|seed|sanitize-.*|node-modules-.*|no-lock|ignore)$/;

const subject = ({ name }: Flag) => name.replace(/^no-/, "");

/** `paths` are absolute and hold the suite's `files`. The tests may write `writable` beside what they are granted. */
export function invocationOf(setting: SuiteSetting, writable: string[]): CommandLine {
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
    flags: [
      ...flags,
      ...setting.ignoreTypes ? [{ name: "no-check" }] : [],
      ...permissions,
      ...writeGrant(permissions, configs, cwd, writable),
      { name: "no-prompt" },
    ],
    paths: [...setting.files, ...own.paths].map((path) => absolutePattern(cwd, path)),
    // The snapshots of `@std/testing` look for these.
    scriptArguments: own.scriptArguments.filter((word) => word !== "-u" && word !== "--update"),
  };
}

export function absolutePattern(directory: string, pattern: string): string {
  return pattern.startsWith("!") ? `!${resolve(directory, pattern.slice(1))}` : resolve(directory, pattern);
}

/** A scoped `--allow-write` adds to other scoped ones, but replaces an unscoped one and that of a permission set. */
function writeGrant(permissions: Flag[], configs: DenoConfig[], cwd: string, paths: string[]): Flag[] {
  const named = (wanted: string) => permissions.filter(({ name }) => name === wanted);
  const grant = (all: string[]) => all.map((path) => ({ name: "allow-write", value: relative(cwd, path) || "." }));
  if (named("allow-write").some(({ value }) => value)) return grant(paths);
  if (named("allow-write").length > 0 || named("allow-all").length > 0) return [];
  const [chosen] = named("permission-set");
  const { all, write = all, directory = cwd } = chosen && permissionSet(configs, chosen.value) || {};
  const allowed = typeof write === "object" && !Array.isArray(write) ? write.allow ?? all : write;
  return allowed === true ? [] : grant([...(allowed || []).map((each) => resolve(directory, each)), ...paths]);
}

function permissionSet(configs: DenoConfig[], name?: string): PermissionSet & { directory: string } | undefined {
  const forTests = name ? undefined : configs.find((config) => config.test?.permissions);
  const wanted = forTests?.test?.permissions ?? (name || "default");
  if (typeof wanted !== "string") return { ...wanted, directory: forTests!.directory };
  const owner = configs.find((config) => config.permissions?.[wanted]);
  return owner && { ...owner.permissions![wanted], directory: owner.directory };
}
