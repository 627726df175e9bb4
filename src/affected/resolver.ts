// Which of the project's files a specifier can stand for. Frameworks resolve in different ways, so it gives them all.
import { isBuiltin } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";
import { importMapFor } from "../config/import_map.ts";
import { exists } from "../file_info.ts";
import { isScript, isTestFile } from "../file_kinds.ts";
import { ancestors, isInside } from "../paths.ts";
import { DENO_CONFIGS, projectJson } from "../project_file.ts";
import { packageName } from "./scan.ts";

const EXTENSIONS = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "d.ts", "json", "node", "vue", "svelte"];
const EXTERNAL = /^((node|bun|npm|jsr|https?):|bun$|@heni\/cli(\/|$))/;
const TOOLING = /(^|\/)(bench(marks?)?|examples?|coverage)[/.]|^(scripts|docs?)\/|\.(config|heni)\.\w+$/;

/** The parts of a `package.json` or a `tsconfig.json` that lead to other files. */
interface Settings {
  name?: string;
  main?: unknown;
  exports?: unknown;
  imports?: Record<string, unknown>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  compilerOptions?: { baseUrl?: string; paths?: Record<string, unknown> };
}

/** Paths are absolute. An empty answer is a dependency or a built-in; `undefined` is a specifier that leads nowhere. */
export class Resolver {
  readonly #byName: Map<string, string[]>;
  readonly #settings = new Map<string, Settings>();
  readonly #importMaps = new Map<string, Record<string, string>[]>();
  readonly #packages = new Map<string, string[]>();

  /** `top` holds the project. With `hasLinks`, an installed package may import one of the project's own. */
  constructor(readonly files: ReadonlySet<string>, readonly top: string, readonly hasLinks: boolean) {
    this.#byName = Map.groupBy(files, (path) => basename(path));
  }

  resolve(specifier: string, from: string): string[] | undefined {
    if (EXTERNAL.test(specifier) || isBuiltin(specifier)) return [];
    const directory = dirname(from);
    const bare = specifier.replace(/(?<=.)[?#].*/s, "");
    const mapped = this.#mapped(bare, directory);
    const isPath = /^(\.{1,2}(\/|$)|\/)/.test(bare);
    const spellings = isPath ? [specifier, bare, unescape(bare)] : [];
    const own = [...spellings.map((each) => resolve(directory, each)), ...mapped].flatMap((path) =>
      this.#filesAt(path)
    );
    const installed = isPath ? undefined : this.#package(bare, directory);
    const isKnown = own.length > 0 || installed || mapped.some((target) => EXTERNAL.test(target));
    return isKnown ? [...own, ...installed ?? []] : undefined;
  }

  /** The scripts that a string may name, from `directory` or from anywhere. */
  named(text: string, directory: string): string[] {
    if (text.length > 1000 || /^\.?\/?$/.test(text)) return [];
    const path = text.replace(/^<rootDir>/, ".");
    const near = /^\.{1,2}(\/|$)|^\w[^\s]*\/[^\s]*$/.test(path) ? this.#filesAt(resolve(directory, path)) : [];
    if (near.length > 0 || !isScript(path)) return near.filter(isScript);
    const ending = "/" + path.replace(/^(\.{0,2}\/)+/, "");
    return this.#byName.get(basename(path))?.filter((file) => file.endsWith(ending)) ?? [];
  }

  #filesAt(path: string): string[] {
    const stems = [path, path.replace(/\.[cm]?jsx?$/, ""), join(path, "index")];
    const manifest = join(path, "package.json");
    const { main, exports } = this.files.has(manifest) ? this.#read(manifest) : {};
    stems.push(...leaves([main, exports]).flatMap((entry) => [join(path, entry), join(path, entry, "index")]));
    return [...new Set(stems)].flatMap((stem) => [stem, ...EXTENSIONS.map((extension) => `${stem}.${extension}`)])
      .filter((each) => this.files.has(each));
  }

  /** Where import maps, a package's `imports` and TypeScript's `paths` send a specifier. */
  #mapped(specifier: string, directory: string): string[] {
    const denoTargets = this.#importMapsOf(directory).flatMap((map) => substitute(map, specifier))
      .map((target) => target.startsWith("file:") ? fileURLToPath(target) : target);
    if (specifier.startsWith(".")) return denoTargets;
    return denoTargets.concat(
      this.#upFrom(directory).flatMap((each) => {
        const { imports } = this.#read(join(each, "package.json"));
        const { baseUrl, paths } = this.#read(join(each, "tsconfig.json")).compilerOptions ?? {};
        const typed = [...substitute(paths, specifier), ...baseUrl === undefined ? [] : [specifier]];
        return [
          ...substitute(imports, specifier).map((target) => resolve(each, target)),
          ...typed.map((target) => resolve(each, String(baseUrl ?? "."), target)),
        ];
      }),
    );
  }

  #importMapsOf(directory: string): Record<string, string>[] {
    const home = this.#upFrom(directory)
      .find((each) => DENO_CONFIGS.some((name) => this.files.has(join(each, name))));
    if (!home) return [];
    return this.#importMaps.getOrInsertComputed(home, () => {
      const { imports, scopes } = importMapFor(home);
      return [imports, ...Object.values(scopes)];
    });
  }

  /** Conditions and aliases choose among a package's files, so one of the project's own stands for all its source. */
  #package(specifier: string, from: string): string[] | undefined {
    const name = packageName(specifier);
    const self = this.#upFrom(from).find((each) => this.#read(join(each, "package.json")).name === name);
    const home = self ?? this.#installed(name, from);
    if (!home) return undefined;
    const subpath = specifier.slice(name.length);
    const exported = this.#isOwn(home) ? this.#read(join(home, "package.json")).exports : undefined;
    const entries = [subpath, ...substitute(Object(exported), `.${subpath}`)];
    return entries.flatMap((entry) => this.#filesAt(join(home, entry))).concat(this.#sourceOf(home));
  }

  #sourceOf(home: string): string[] {
    return this.#packages.getOrInsertComputed(home, () => {
      const homes = new Set([home]);
      for (const each of this.hasLinks ? homes : []) {
        if (this.#isOwn(each) || !isInside(each, this.top)) continue;
        const { dependencies, peerDependencies } = this.#read(join(each, "package.json"), true);
        const needed = Object.keys({ ...dependencies, ...peerDependencies });
        needed.flatMap((other) => this.#installed(other, each) ?? []).forEach((other) => homes.add(other));
      }
      return [...homes].filter((each) => this.#isOwn(each)).flatMap((own) =>
        [...this.files].filter((path) => isInside(path, own) && isSource(path.slice(own.length + 1)))
      );
    });
  }

  #installed(name: string, from: string): string | undefined {
    const path = ancestors(from).map((each) => join(each, "node_modules", name)).find(exists);
    return name && path ? Deno.realPathSync(path) : undefined;
  }

  #isOwn(directory: string): boolean {
    return isInside(directory, this.top) && !directory.slice(this.top.length).includes("/node_modules/");
  }

  #upFrom(directory: string): string[] {
    return ancestors(directory).filter((each) => isInside(each, this.top));
  }

  #read(path: string, isInstalled = false): Settings {
    return isInstalled || this.files.has(path) ? this.#settings.getOrInsertComputed(path, projectJson<Settings>) : {};
  }
}

function isSource(path: string): boolean {
  return (isScript(path) || /\.(vue|svelte)$/.test(path)) && !isTestFile(path) && !TOOLING.test(path);
}

/** Every string in a JSON value. */
export function leaves(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [];
}

/** The targets of each key that fits: an exact name, one with a `*`, or a prefix that ends in `/`. */
function substitute(map: Record<string, unknown> | undefined, specifier: string): string[] {
  return Object.entries(map ?? {}).flatMap(([key, targets]) => {
    if (key === specifier) return leaves(targets);
    const star = key.endsWith("/") ? "*" : "";
    const [prefix, suffix] = (key + star).split("*");
    if (suffix === undefined || !specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return leaves(targets).map((target) => (target + star).replaceAll("*", () => middle));
  });
}
