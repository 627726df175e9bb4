import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { exists } from "../file_info.ts";
import { ownModule } from "../launch/own_files.ts";
import { ancestors } from "../paths.ts";
import { DENO_CONFIGS, projectJson } from "../project_file.ts";

type Imports = Record<string, string>;

interface ImportMap {
  imports: Imports;
  scopes: Record<string, Imports>;
}

interface DenoConfig extends Partial<ImportMap> {
  importMap?: string;
  workspace?: string[] | { members?: string[] };
  name?: string;
  exports?: string | Imports;
}

/** The project's own import map, in which `@heni/cli/config` is the running Heni. It replaces the project's. */
export function importMapFor(directory: string): ImportMap {
  const imports: Imports = {};
  const scopes: Record<string, Imports> = {};
  const [nearest, ...above] = ancestors(directory).flatMap((each) => denoConfigIn(each) ?? []);
  const workspace = above.find(({ config }) => config.workspace);
  for (const { config, path } of [workspace ?? [], nearest ?? []].flat()) {
    const mapPath = config.importMap ? resolve(dirname(path), config.importMap) : path;
    const map = config.importMap ? projectJson<ImportMap>(mapPath) : config;
    Object.assign(imports, memberImports(config, path), absolute(map.imports, mapPath));
    for (const [scope, each] of Object.entries(map.scopes ?? {})) {
      scopes[locate(scope, mapPath)] = absolute(each, mapPath);
    }
  }
  for (const name of ["@heni/cli/config", "jsr:@heni/cli/config"]) imports[name] = ownModule("src/config/mod");
  return { imports, scopes };
}

function denoConfigIn(directory: string): { config: DenoConfig; path: string } | undefined {
  const path = DENO_CONFIGS.map((name) => join(directory, name)).find((each) => exists(each));
  return path ? { config: projectJson<DenoConfig>(path), path } : undefined;
}

function locate(target: string, from: string): string {
  return /^\.{0,2}\//.test(target) ? new URL(target, pathToFileURL(from)).href : target;
}

function absolute(imports: Imports = {}, from: string): Imports {
  const entries = Object.entries(imports).map(([name, target]) => [locate(name, from), locate(target, from)]);
  // In a deno.json, but not in a plain import map, a package's entry covers its subpaths.
  const subpaths = entries.filter(([name, target]) => /^(npm|jsr):/.test(target) && !name.endsWith("/"))
    .map(([name, target]) => [`${name}/`, `${target.replace(/:\/?/, ":/")}/`]);
  return Object.fromEntries([...subpaths, ...entries]);
}

/** A package, and the members of a workspace, can be imported by name. */
function memberImports({ workspace = [] }: DenoConfig, path: string): Imports {
  const members = (Array.isArray(workspace) ? workspace : workspace.members ?? []).flatMap((member) => {
    const directory = resolve(dirname(path), member);
    if (!member.endsWith("/*") || !exists(dirname(directory))) return directory;
    return [...Deno.readDirSync(dirname(directory))].map(({ name }) => join(dirname(directory), name));
  });
  return Object.fromEntries(
    [dirname(path), ...members].flatMap((each) => denoConfigIn(each) ?? []).flatMap(({ config, path }) => {
      const exports = typeof config.exports === "string" ? { ".": config.exports } : config.exports ?? {};
      if (!config.name) return [];
      return Object.entries(exports).map(([subpath, target]) => [config.name + subpath.slice(1), locate(target, path)]);
    }),
  );
}
