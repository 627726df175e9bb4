import { protectDiskCache } from "./disk_cache.ts";
import { forget, importedFiles } from "./held_modules.ts";
import { createTransformer } from "./installation.ts";
import type { GlobalConfig, TestFile } from "./types.ts";

type Hook = "globalSetup" | "globalTeardown";

export function hasGlobalHooks(suite: TestFile[], globalConfig: GlobalConfig): boolean {
  return [globalConfig, ...suite.map((file) => file.context.config)]
    .some((config) => config.globalSetup || config.globalTeardown);
}

/** A run's global setup and teardown. The project's modules that they load are loaded anew for the next run. */
export class GlobalHooks {
  readonly #files: TestFile[];
  readonly #globalConfig: GlobalConfig;
  readonly #loaded: string[] = [];

  constructor(files: TestFile[], globalConfig: GlobalConfig) {
    this.#files = files;
    this.#globalConfig = globalConfig;
  }

  async run(hook: Hook): Promise<void> {
    const configs = this.#files.map((file) => file.context.config);
    if (configs.length === 0) return;
    for (const path of new Set([...configs, this.#globalConfig].flatMap((config) => config[hook] ?? []))) {
      const config = configs.find((each) => each[hook] === path) ?? configs[0];
      const transformer = await createTransformer(config);
      protectDiskCache(transformer);
      const before = new Set(importedFiles());
      await transformer.requireAndTranspileModule(path, (run) => run(this.#globalConfig, config));
      this.#loaded.push(path, ...importedFiles().filter((file) => !before.has(file)));
    }
  }

  forgetModules(): void {
    for (const path of this.#loaded) forget(path);
  }
}
