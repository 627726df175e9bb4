// The least that the engine needs. The launcher uses this too, so it imports no package.
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { exists } from "../file_info.ts";
import type { Campaign } from "../manifest/load.ts";
import { DEFAULT_OUTPUT } from "../report/output_directory.ts";
import { searchPath } from "../process/find_program.ts";
import { probedPaths, projectScope } from "../workspace/surroundings.ts";
import { ownDirectories } from "./own_files.ts";

/** What a run needs of Deno's permissions, in the shape that a `Worker` or a permission set takes. */
export interface Permissions {
  /** The project, its dependencies and tools, and what is written. */
  read: string[];
  /** The output directory and the temporary one. */
  write: string[];
  /** Signalling a process group needs this unscoped. */
  run: true;
  /** Commands inherit the environment. */
  env: true;
  /** For the number of cores. */
  sys: true;
  /** Never. */
  net: false;
  /** Never. */
  ffi: false;
}

/** What must be readable to work on the project around a directory. */
export function projectReads(directory: string): string[] {
  if (!exists(directory)) return [directory];
  return [...probedPaths(directory), ...probedPaths(Deno.realPathSync(directory)), ...projectScope(directory)];
}

/** Directories of programs, with the Python environment or the global npm packages that they belong to. */
export function toolReads(directories: string[]): string[] {
  return directories.filter((directory) => isAbsolute(directory)).flatMap((directory) => {
    const prefix = dirname(directory);
    const environment = join(prefix, "pyvenv.cfg");
    const owner = exists(environment) || prefix.endsWith("/node_modules") ? prefix : environment;
    return [directory, owner, join(prefix, "lib", "node_modules")];
  });
}

/** Where a manifest leads beyond its own directory and `PATH`. */
export function manifestPaths({ manifest, directory }: Campaign): { root: string; tools: string[] } {
  const root = resolve(directory, manifest.sourceRoot);
  const tools = Object.values(manifest.commands).flatMap(({ executable, environment, workingDirectory }) => {
    const cwd = resolve(root, workingDirectory ?? ".");
    const own = executable.includes("/") && !executable.startsWith("./") ? [dirname(executable)] : [];
    return [...own, ...searchPath(environment)].map((path) => resolve(cwd, path));
  });
  return { root, tools: [...new Set(tools)] };
}

/** The least permissions with which `run` or `sweep` can carry out a loaded campaign. */
export function permissionsFor(
  campaign: Campaign,
  options: { output?: string; temporaryDirectory?: string } = {},
): Permissions {
  const { root, tools } = manifestPaths(campaign);
  const temporary = options.temporaryDirectory ?? [tmpdir(), Deno.realPathSync(tmpdir())];
  const write = [resolve(options.output ?? join(campaign.directory, DEFAULT_OUTPUT)), temporary].flat();
  const read = [
    ...projectReads(campaign.directory),
    ...projectReads(root),
    ...toolReads([...searchPath(Deno.env.toObject()), ...tools]),
  ];
  const unique = (paths: string[]) => [...new Set(paths)];
  const everything = [Deno.cwd(), Deno.execPath(), ...read, ...ownDirectories(), ...write];
  return { read: unique(everything), write: unique(write), run: true, env: true, sys: true, net: false, ffi: false };
}
