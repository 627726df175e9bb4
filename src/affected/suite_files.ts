// The files that a JavaScript framework loads by itself: tests, setup files and its configuration.
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Suite } from "../campaign/suite.ts";
import { isFrameworkConfig, isHeniFile, isScript, isTestFile } from "../file_kinds.ts";
import { isInside } from "../paths.ts";
import { projectJson, projectText } from "../project_file.ts";
import { filePatterns } from "../suites/js/file_patterns.ts";
import type { ImportGraph, Project } from "./graph.ts";
import { leaves } from "./resolver.ts";

const FRAMEWORKS = /^(vitest|jest|mocha|node-test|deno-test|bun-test)$/;
const PROGRAMS = /^(vitest|jest|_?mocha|node|deno|bun)(\.[cm]?js)?$/;
const TEST_NAME = /[._-](test|spec)\.\w+$/;
const NO_SETUP = /(^|\/)(_*fixtures_*|testdata|types|examples?|benchmarks?)\/|(^|[/._-])(test-d|tst|bench)[./]/;
const MAY_DECLARE = /(?<![.\w])(Deno\.test|describe|suite|it|test)[(.]/;

/** Why the imports of a suite's tests do not show all that it reads. */
export function suiteDoubt({ build, test, adapter, resources }: Suite): string | undefined {
  if (build) return "a build may read any file";
  if (!test || !adapter) return "a plain command may read any file";
  if (!FRAMEWORKS.test(adapter.name)) return `a ${adapter.name} suite may read any file`;
  if (resources.some(({ steps }) => Object.values(steps).some(Boolean))) {
    return "a resource's commands may read any file";
  }
  const { executable, arguments: flags } = test.command;
  if (!PROGRAMS.test(basename(executable))) return `${executable} may load any file`;
  return flags.includes("--doc") ? "documentation tests may be in any file" : undefined;
}

/** Paths are absolute. */
export class SuiteFiles {
  readonly #scripts: string[];
  readonly #tests: string[];
  /** What any suite may load before its tests. */
  readonly #shared: string[];

  /** Adds the project's tests to `graph`. */
  constructor(readonly project: Project, graph: ImportGraph) {
    const { root, known, resolver, scanOf } = project;
    const files = [...resolver.files].filter((path) => known.has(path));
    const inRoot = files.filter((path) => isInside(path, root) && !isHeniFile(path));
    this.#scripts = inRoot.filter(isScript);
    const testing = this.#scripts.filter((path) => isTestFile(relative(root, path)));
    // A framework can be told to take any file, so a test is also known by what it calls.
    this.#tests = this.#scripts.filter((path) =>
      TEST_NAME.test(path) || (MAY_DECLARE.test(Deno.readTextFileSync(path)) && scanOf(path).declaresTests)
    );
    graph.add(this.#tests);

    const tests = new Set(this.#tests);
    // A helper that nothing imports is loaded by a setting or a convention, as setup files and `__mocks__` are.
    const helpers = [...testing, ...this.#scripts.filter((path) => /setup|preload/i.test(basename(path)))]
      .filter((path) => !tests.has(path) && (!graph.isImported(path) || path.includes("/__mocks__/")))
      .filter((path) => !NO_SETUP.test(relative(root, path)));
    const near = files.filter((path) => isInside(path, root) || isInside(root, dirname(path)));
    this.#shared = [...helpers, ...near.flatMap((path) => this.#configured(path))];
  }

  /** What the framework loads for every test. */
  setupOf(suite: Suite): string[] {
    const { arguments: flags, environment } = suite.test!.command;
    const cwd = this.#cwd(suite);
    const options = environment.NODE_OPTIONS ?? Deno.env.get("NODE_OPTIONS") ?? "";
    const words = [...flags, ...options.split(/\s+/), ...Object.values(environment)]
      .map((word) => word.replace(/^-[^=]*=/, ""));
    const configs = words.map((word) => resolve(cwd, word)).filter((path) => this.project.resolver.files.has(path));
    return [
      ...this.#shared,
      ...this.#named(words, cwd),
      ...configs.flatMap((path) => isScript(path) ? [] : this.#namedInText(path)),
    ];
  }

  /** Every test of the suite. */
  testsOf(suite: Suite): string[] {
    const { files = [], name } = suite.adapter!;
    const cwd = this.#cwd(suite);
    const patterns = filePatterns({ files, cwd }).map((source) => new RegExp(source));
    const isNamed = (path: string) => patterns.some((pattern) => pattern.test(relative(cwd, path)));
    const mayHaveMore = files.length === 0 || name === "mocha" ||
      suite.test!.command.arguments.some((word) => !word.startsWith("-"));
    return [...this.#scripts.filter(isNamed), ...mayHaveMore ? this.#tests : []];
  }

  /** The file that a test's ID starts with. */
  fileOf(id: string): string | undefined {
    const { root, resolver } = this.project;
    const parts = id.split("/");
    return parts.map((_, index) => join(root, ...parts.slice(0, index + 1))).find((path) => resolver.files.has(path));
  }

  #cwd({ test }: Suite): string {
    return resolve(this.project.root, test!.command.workingDirectory ?? ".");
  }

  /** A configuration that is a script, or the scripts that another kind names. */
  #configured(path: string): string[] {
    if (isFrameworkConfig(path)) return isScript(path) ? [path] : this.#namedInText(path);
    if (!/^(package\.json|deno\.jsonc?)$/.test(basename(path))) return [];
    const { jest, mocha, babel, test, tasks } = projectJson<Record<string, unknown>>(path);
    const preloads = leaves(tasks).flatMap((task) => [...task.matchAll(/--(?:preload|import|require)[= ](\S+)/g)]);
    return this.#named([...leaves([jest, mocha, babel, test]), ...preloads.map(([, file]) => file)], dirname(path));
  }

  #namedInText(path: string): string[] {
    const text = projectText(path);
    const quoted = [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, double, single]) => double ?? single);
    return this.#named([...quoted, ...text.split(/[\s,[\]]+/)], dirname(path));
  }

  #named(words: string[], directory: string): string[] {
    return words.flatMap((word) => this.project.resolver.named(word, directory));
  }
}
