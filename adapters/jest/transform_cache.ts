import { readFileSync, statSync } from "node:fs";
import { dependsOnOthers } from "./disk_cache.ts";
import { settings } from "./installation.ts";
import { updateLanguageServices } from "./ts_jest.ts";
import type { ProjectConfig, Transformed, Transformer } from "./types.ts";

/** A file's original, its instrumented form and the latest fault. */
const TEXTS_KEPT = 3;

interface Entry {
  config: ProjectConfig;
  source: string;
  /** The state of the other files, if the result depends on them. */
  edits?: string;
  result: Transformed;
}

/** Keeps transformed code in memory by content, where Jest would go by the file's date. */
export class TransformCache {
  readonly #entries = new Map<string, Entry[]>();
  /** Each file's text before its first change, or `null` if that came before it was loaded. */
  readonly #firstTexts = new Map<string, string | null>();
  readonly #editedTexts = new Map<string, string>();
  #edits = "";

  /** False if a compiler cannot be told of the change. */
  noteChange(file: string): boolean {
    const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
    if (!this.#firstTexts.has(file)) this.#firstTexts.set(file, null);
    // Without type checks, one file enters another's code only by a constant enum or through a macro.
    const matters = !settings.ignoreTypes || !/\.[cm]?tsx?$/.test(file) || /\bconst\s+enum\b/.test(text);
    if (matters && text !== this.#firstTexts.get(file)) this.#editedTexts.set(file, text);
    else this.#editedTexts.delete(file);
    this.#edits = this.#editedTexts.size > 0 ? JSON.stringify([...this.#editedTexts].sort()) : "";
    return updateLanguageServices(file, text);
  }

  attach(transformer: Transformer, config: ProjectConfig): void {
    const [transform, transformAsync] = [transformer.transform, transformer.transformAsync];
    const lookUp = (key: string, source: string) => {
      const found = this.#find(key, source, config);
      if (!found) transformer._cache.transformedFiles.clear();
      return found;
    };
    const keep = (key: string, file: string, source: string, result: Transformed) => {
      const edits = dependsOnOthers(transformer, file, source) ? this.#edits : undefined;
      if (!this.#firstTexts.has(file)) this.#firstTexts.set(file, source);
      const others = this.#entries.get(key) ?? [];
      const older = others.filter((entry) => entry.config === config).slice(TEXTS_KEPT - 1);
      this.#entries.set(key, [{ config, source, edits, result }, ...others.filter((entry) => !older.includes(entry))]);
      return result;
    };
    transformer.transform = (file, options, source) =>
      lookUp(file, source) ?? keep(file, file, source, transform.call(transformer, file, options, source));
    transformer.transformAsync = async (file, options, source) =>
      lookUp(`import:${file}`, source) ??
        keep(`import:${file}`, file, source, await transformAsync.call(transformer, file, options, source));
  }

  #find(key: string, source: string, config: ProjectConfig): Transformed | undefined {
    const entries = this.#entries.get(key) ?? [];
    const index = entries.findIndex((entry) =>
      entry.config === config && entry.source === source && (entry.edits ?? this.#edits) === this.#edits
    );
    if (index > 0) entries.unshift(...entries.splice(index, 1));
    return index < 0 ? undefined : entries[0].result;
  }
}
