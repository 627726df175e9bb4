// The parts of `deno.json` that decide how a project's tests run. Deno itself refuses a config that is wrong.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "../../deps/zod.ts";
import { DENO_CONFIGS, projectJson } from "../../project_file.ts";
import { shellCommands } from "../../shell_commands.ts";
import { type Flag, parseCommandLine } from "./flags.ts";

const grant = z.union([z.boolean(), z.array(z.string())]);
const rule = z.union([grant, z.object({ allow: grant, deny: grant, ignore: grant }).partial()]);
/** By kind of permission, or `all`. */
const permissionSet = z.record(z.string(), rule.optional());
const tasks = z.record(z.string(), z.union([z.string(), z.object({ command: z.string().optional() })]));
const config = z.object({
  tasks,
  /** The tasks of a `package.json`. */
  scripts: tasks,
  workspace: z.unknown(),
  permissions: z.record(z.string(), permissionSet),
  test: z.object({
    include: z.array(z.string()),
    permissions: z.union([z.string(), permissionSet]),
    sanitizeOps: z.boolean(),
    sanitizeResources: z.boolean(),
  }).partial(),
}).partial().catch({});

export type PermissionSet = z.infer<typeof permissionSet>;
/** Its paths are relative to `directory`. */
export type DenoConfig = z.infer<typeof config> & { directory: string };

function readConfig(path: string): DenoConfig {
  return { ...config.parse(projectJson(path)), directory: dirname(path) };
}

/** The config that applies in `directory`, followed by that of its workspace. */
export function configsOf(directory: string, place: { root: string; cwd: string }, flags: Flag[]): DenoConfig[] {
  if (flags.some(({ name }) => name === "no-config")) return [];
  const chosen = flags.find(({ name }) => name === "config")?.value;
  const found: DenoConfig[] = [];
  for (let path = directory; `${path}/`.startsWith(`${place.root}/`); path = dirname(path)) {
    const file = DENO_CONFIGS.map((name) => join(path, name)).find((file) => existsSync(file));
    if (file) found.push(readConfig(file));
  }
  const [nearest, ...above] = chosen ? [readConfig(resolve(place.cwd, chosen)), ...found] : found;
  return nearest ? [nearest, ...above.filter((config) => config.workspace).slice(0, 1)] : [];
}

/** The flags that the project's `test` task gives `deno test`, if it runs that. */
export function testTaskFlags(configs: DenoConfig[], cwd: string, environment: Record<string, string>) {
  const [nearest, workspace] = configs;
  const known = { ...workspace?.tasks, ...readConfig(join(cwd, "package.json")).scripts, ...nearest?.tasks };
  const variables: Record<string, string> = { ...environment, PWD: cwd, INIT_CWD: cwd };
  const flagsOf = (name: string, callers: string[]): Flag[] | undefined => {
    const task = callers.includes(name) ? undefined : known[name];
    const script = typeof task === "string" ? task : task?.command;
    for (const words of shellCommands(script ?? "", (variable) => variables[variable])) {
      const start = words.findIndex((word) => /(^|\/)deno(@.*)?$/.test(word));
      const [subcommand, ...rest] = start < 0 ? [] : words.slice(start + 1);
      const { flags, paths: [other] } = parseCommandLine(rest);
      if (subcommand === "test") return flags;
      const inherited = subcommand === "task" && flagsOf(other, [...callers, name]);
      if (inherited) return [...inherited, ...parseCommandLine(rest.slice(rest.indexOf(other) + 1)).flags];
    }
  };
  return flagsOf("test", []);
}
