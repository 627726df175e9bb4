// Tells a JavaScript framework from what the test files import or use.
import { picomatch } from "../../deps/picomatch.ts";
import { isHeniFile, isScript, isTestFile } from "../../file_kinds.ts";
import { DENO_CONFIGS } from "../../project_file.ts";
import type { Finding, Framework } from "./finding.ts";
import type { Folder } from "./folder.ts";

const MOST_FILES_READ = 2000;
const NOT_OWN = /(^|\/)(\.[^/]+|dist|build|coverage|vendor|_*fixtures_*|testdata|examples?|e2e)\//;
const SUFFIX = /[._-](test|spec)\.[cm]?[jt]sx?$/;

const imports = (names: string) => new RegExp(`(from|import|require)\\s*\\(?\\s*["'](${names})["']`);

/** The first that fits a file is its framework. */
const SIGNS: [Framework, RegExp][] = [
  ["vitest", imports("vitest")],
  ["jest", imports("@jest/globals")],
  ["bunTest", imports("bun:test")],
  ["denoTest", new RegExp(`\\bDeno\\.test\\b|${imports("(jsr:)?@std/testing[^\"']*").source}`)],
  ["nodeTest", imports("node:test")],
  ["mocha", imports("mocha")],
];

export class TestSources {
  /** By path. */
  readonly texts: Map<string, string>;

  constructor(readonly folder: Folder) {
    const paths = folder.files.filter((path) =>
      isScript(path) && isTestFile(path) && !NOT_OWN.test(path) && !isHeniFile(path)
    );
    this.texts = new Map(paths.slice(0, MOST_FILES_READ).map((path) => [path, folder.text(path)]));
  }

  get isEmpty(): boolean {
    return this.texts.size === 0;
  }

  /** The framework that most of them import. */
  imported(): Finding | undefined {
    const groups = Map.groupBy(
      this.texts.keys(),
      (path) => SIGNS.find(([, sign]) => sign.test(this.texts.get(path)!))?.[0],
    );
    groups.delete(undefined);
    const [runner, paths] = [...groups].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    if (!runner) return undefined;
    const isDeno = runner === "nodeTest" && this.folder.has(...DENO_CONFIGS) &&
      !this.folder.has("package.json");
    const foundIn = `the imports of ${paths[0]}`;
    if (isDeno) return { runner: "denoTest", foundIn };
    return { runner, foundIn, options: runner === "nodeTest" || runner === "mocha" ? this.options(runner, paths) : {} };
  }

  /** A guess from the globals that they call. */
  used(): Finding | undefined {
    const paths = this.#declaring();
    if (paths.length === 0) return undefined;
    const text = paths.map((path) => this.texts.get(path)).join("\n");
    if (imports("ava|tap|tape|uvu|@playwright/test|@japa/runner|qunit").test(text)) return undefined;
    const foundIn = `the globals of ${paths[0]}`;
    if (/\bvi\.\w+\(/.test(text)) return { runner: "vitest", foundIn, options: { arguments: ["--globals"] } };
    if (!/\bjest\.|\)\.(not\.)?to[A-Z]|^\s*test\(/m.test(text)) {
      return { runner: "mocha", foundIn, options: this.options("mocha") };
    }
    return { runner: this.folder.packageManager === "bun" ? "bunTest" : "jest", foundIn };
  }

  /** For a framework that does not find its files, or compile them, by itself. */
  options(runner: "nodeTest" | "mocha", paths = this.#declaring()): Finding["options"] {
    const { folder } = this;
    const isConfigured = folder.files.some((path) => path.startsWith(".mocharc")) || folder.json("package.json").mocha;
    if (paths.length === 0 || (runner === "mocha" && isConfigured)) return {};
    const isTyped = paths.some((path) => /\.[cm]?tsx?$/.test(path));
    const loader = folder.dependsOn("tsx")
      ? ["--import", "tsx"]
      : folder.dependsOn("ts-node") && ["--require", "ts-node/register"];
    return { files: this.#patternsFor(paths), arguments: isTyped && loader ? loader : undefined };
  }

  #declaring(): string[] {
    return [...this.texts].filter(([, text]) => /^\s*(describe|it|test|suite)(\.\w+)?\(/m.test(text)).map(([path]) =>
      path
    );
  }

  /** Globs, so that later tests are taken too; but not one that would also take a helper. */
  #patternsFor(paths: string[]): string[] {
    const tests = new Set(paths);
    const globOf = (path: string) => {
      const folder = /^[\w .-]+\//.exec(path)?.[0];
      return (folder ? `${folder}**/*` : path.includes("/") ? "**/*" : "*") +
        (SUFFIX.exec(path) ?? /\.\w+$/.exec(path)!)[0];
    };
    return [...Map.groupBy(paths, globOf)].flatMap(([glob, members]) => {
      const matches = picomatch(glob);
      return SUFFIX.test(glob) || this.folder.files.every((path) => tests.has(path) || !matches(path)) ? glob : members;
    });
  }
}
