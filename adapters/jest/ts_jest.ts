import { outerModules } from "./installation.ts";
import type { ProjectConfig, Transformer } from "./types.ts";

const TS_JEST = /\/(ts-jest|jest-preset-angular)\//;

/** One of ts-jest's compilers, which last as long as the process. */
interface Compilation {
  configSet: { isolatedModules: boolean };
  compiler: { _compilerInstance?: LanguageServiceHost };
}

interface LanguageServiceHost {
  _fileContentCache?: Map<string, string>;
  _fileVersionCache?: Map<string, number>;
  _projectVersion: number;
  _languageService?: unknown;
}

let transformerClass: { _cachedConfigSets: Compilation[] } | undefined;

function compilations(): Compilation[] {
  transformerClass ??= Object.entries(outerModules)
    .find(([path]) => path.endsWith("/ts-jest/dist/legacy/ts-jest-transformer.js"))?.[1]?.exports.TsJestTransformer;
  return transformerClass?._cachedConfigSets ?? [];
}

export function withoutTypeChecks(config: ProjectConfig): ProjectConfig {
  const transform = config.transform.map(([pattern, path, options]): ProjectConfig["transform"][number] => [
    pattern,
    path,
    TS_JEST.test(path) ? { ...options, diagnostics: false } : options,
  ]);
  return { ...config, transform };
}

/** Whether ts-jest compiles this file as part of a whole program. Ask after Jest has asked for the file's cache key. */
export function compilesWithTypes(transformer: Transformer, file: string): boolean {
  return TS_JEST.test(transformer._getTransformPath(file) ?? "") && transformer.shouldTransform(file) &&
    !(compilations().length > 0 && compilations().every(({ configSet }) => configSet.isolatedModules));
}

/**
 * Tells each language service of a file's new text, which it would otherwise learn only when that file is compiled,
 * after the files that import it. False if this version of ts-jest keeps texts in another way.
 */
export function updateLanguageServices(file: string, text: string): boolean {
  for (const { configSet, compiler: { _compilerInstance: host } } of compilations()) {
    if (configSet.isolatedModules) continue;
    if (!host?._fileContentCache || !host._fileVersionCache) return false;
    if (!host._fileContentCache.has(file) || host._fileContentCache.get(file) === text) continue;
    host._fileContentCache.set(file, text);
    host._fileVersionCache.set(file, (host._fileVersionCache.get(file) ?? 0) + 1);
    host._projectVersion++;
  }
  return true;
}

/** Has ts-jest compile as under `isolatedModules`, which spares it a new type checker for each edit. */
export function compilingAlone<T>(compile: () => T): T {
  const hosts = compilations().flatMap(({ compiler }) => compiler._compilerInstance ?? []);
  const services = hosts.map((host) => host._languageService);
  for (const host of hosts) host._languageService = undefined;
  try {
    return compile();
  } finally {
    hosts.forEach((host, index) => host._languageService = services[index]);
  }
}
