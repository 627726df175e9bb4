import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { esmLoader } from "../js/isolation/internals.ts";
import { allProjects } from "./overrides.ts";
import type { ModuleGraph, Vitest } from "./types.ts";

const VITE_FRAME = /\/node_modules\/(vite|rolldown-vite|vitest)\//;
const commonJs = createRequire(import.meta.url).cache;
const esm = esmLoader().loadCache;

/**
 * Knows which of the project's files have shaped the host itself, so that a change to them would go unseen: what the
 * config, the global setup and plug-ins import or read. Construct it before Vitest loads.
 */
export class ResidentFiles {
  readonly #read = new Set<string>();

  constructor(root: string) {
    const note = (target: unknown, caller: () => void) => {
      const path = target instanceof URL ? fileURLToPath(target) : typeof target === "string" ? resolve(target) : "";
      if (!path.startsWith(`${root}/`) || path.includes("/node_modules/", root.length)) return;
      const trace = { stack: "" };
      Error.captureStackTrace(trace, caller);
      const reader = trace.stack.split("\n").slice(1).find((frame) => !/\(node:|at node:|resident_files/.test(frame));
      if (!VITE_FRAME.test(reader ?? "")) this.#read.add(path);
    };
    const readers = [[fs, "readFileSync"], [fs, "readFile"], [fs, "createReadStream"], [
      fs.promises,
      "readFile",
    ]] as const;
    for (const [owner, name] of readers) {
      const apply = (read: () => unknown, self: unknown, parameters: unknown[]) => {
        note(parameters[0], apply as () => void);
        return Reflect.apply(read, self, parameters);
      };
      Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
    }
    syncBuiltinESMExports();
  }

  findAmong(paths: string[], vitest: Vitest): string | undefined {
    const servers = allProjects(vitest).map((project) => project.vite);
    return paths.find((path) =>
      this.#read.has(path) || path in commonJs || Map.prototype.has.call(esm, pathToFileURL(path).href) ||
      servers.some(({ config, environments }) =>
        config.configFile === path || config.configFileDependencies.includes(path) ||
        // Vitest loads the global setup and custom environments through this environment.
        environments.__vitest__?.moduleGraph.fileToModulesMap.has(path) ||
        Object.values(environments).some(({ moduleGraph }) => isWatchedByPlugin(path, moduleGraph))
      )
    );
  }
}

/** A plug-in's `addWatchFile` makes an edge in the graph that no import accounts for. */
function isWatchedByPlugin(path: string, { fileToModulesMap, urlToModuleMap }: ModuleGraph): boolean {
  const isImport = (url: string) => urlToModuleMap.get(url)?.file === path || path.endsWith(url.replace(/^\/@fs/, ""));
  return [...fileToModulesMap.get(path) ?? []].flatMap((node) => [...node.importers])
    .some(({ transformResult: result }) =>
      result && ![...result.deps ?? [], ...result.dynamicDeps ?? []].some(isImport)
    );
}
