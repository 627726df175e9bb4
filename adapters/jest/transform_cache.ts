import { existsSync, readFileSync, statSync } from "node:fs";
import { dependsOnOthers } from "./disk_cache.ts";
import { isDependency, settings } from "./installation.ts";
import { compilingAlone, updateLanguageServices } from "./ts_jest.ts";
import type { ProjectConfig, Transformed, Transformer } from "./types.ts";

/** A file's original, its instrumented form and the latest fault. */
const TEXTS_KEPT = 3;

interface Entry {
  source: string;
  /** The state of the other files, if the result depends on them. */
  edits?: string;
  result: Transformed;
}

/** Keeps transformed code in memory by content, where Jest would go by the file's date. */
export class TransformCache {
  /** Each file's entries, the latest used first. */
  readonly #projects = new Map<ProjectConfig, Map<string, Entry[]>>();
  readonly #alone = new Map<Entry[], boolean>();
  /** Each file's text before its first change, or `null` if that came before it was loaded. */
  readonly #firstTexts = new Map<string, string | null>();
  readonly #editedTexts = new Map<string, string>();
  readonly #dependencyTexts = new Map<string, string>();
  readonly #changed = new Set<string>();
  #edits = "";

  /** False if a compiler cannot be told of the change. */
  noteChange(file: string): boolean {
    const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
    this.#changed.add(file);
    if (!this.#firstTexts.has(file)) this.#firstTexts.set(file, null);
    // Without type checks, one file enters another's code only by an enum or through a macro.
    const matters = !settings.ignoreTypes || !/\.[cm]?tsx?$/.test(file) || /\benum\b/.test(text);
    if (matters && text !== this.#firstTexts.get(file)) this.#editedTexts.set(file, text);
    else this.#editedTexts.delete(file);
    this.#edits = this.#editedTexts.size > 0 ? JSON.stringify([...this.#editedTexts].sort()) : "";
    return updateLanguageServices(file, text);
  }

  /**
   * Lets a runtime's map of texts answer for dependencies, which no fault edits. Transformers write to it as well, and
   * ts-jest puts in what it read long ago, so a file that has changed is read again.
   */
  shareTexts(texts: Map<string, string>): void {
    const [get, set] = [texts.get.bind(texts), texts.set.bind(texts)];
    texts.get = (path) => this.#dependencyTexts.get(path) ?? get(path);
    texts.set = (path, text) => {
      if (!path.startsWith(`${settings.root}/`) && isDependency(path)) this.#dependencyTexts.set(path, text);
      return set(path, this.#changed.has(path) && existsSync(path) ? readFileSync(path, "utf8") : text);
    };
  }

  attach(transformer: Transformer, config: ProjectConfig): void {
    const [transform, transformAsync] = [transformer.transform, transformer.transformAsync];
    const files = this.#projects.get(config) ?? this.#projects.set(config, new Map()).get(config)!;
    const entriesOf = (key: string): Entry[] => files.get(key) ?? files.set(key, []).get(key)!;
    const forgetDated = () => transformer._cache.transformedFiles.clear();
    const keep = (entries: Entry[], file: string, source: string, result: Transformed) => {
      if (!this.#firstTexts.has(file)) this.#firstTexts.set(file, source);
      entries.unshift({ source, result, edits: dependsOnOthers(transformer, file, source) ? this.#edits : undefined });
      entries.splice(TEXTS_KEPT);
      return result;
    };
    transformer.transform = (file, options, source) => {
      const entries = entriesOf(file);
      const found = this.#find(entries, source);
      if (found) return found;
      const compile = (text: string) => {
        forgetDated();
        return transform.call(transformer, file, options, text);
      };
      const alone = this.#needsNoTypes(entries, compile);
      return keep(entries, file, source, alone ? compilingAlone(() => compile(source)) : compile(source));
    };
    transformer.transformAsync = async (file, options, source) => {
      const entries = entriesOf(`import:${file}`);
      const found = this.#find(entries, source);
      if (found) return found;
      forgetDated();
      return keep(entries, file, source, await transformAsync.call(transformer, file, options, source));
    };
  }

  #find(entries: Entry[], source: string): Transformed | undefined {
    const index = entries.findIndex((entry) => entry.source === source && (entry.edits ?? this.#edits) === this.#edits);
    if (index > 0) entries.unshift(...entries.splice(index, 1));
    return index < 0 ? undefined : entries[0].result;
  }

  /** Whether an earlier text of a file compiled to the same code alone as within its program. Then its faults do too. */
  #needsNoTypes(entries: Entry[], compile: (source: string) => Transformed): boolean {
    if (!settings.ignoreTypes || entries[0]?.edits === undefined) return false;
    if (!this.#alone.has(entries)) {
      const codeOf = ({ code }: Transformed) => code.split("\n//# sourceMappingURL=")[0];
      let same = false;
      try {
        same = codeOf(compilingAlone(() => compile(entries[0].source))) === codeOf(entries[0].result);
      } catch {
        // Some options of the compiler rule it out.
      }
      this.#alone.set(entries, same);
    }
    return this.#alone.get(entries)!;
  }
}
