// Which `go test` commands an attempt needs: one for each module, or for each package of a narrowed selection.
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { possibleNames } from "../../evidence/test_id.ts";
import type { Attempt } from "../adapter.ts";
import { expandFiles } from "../expand_files.ts";
import { namePattern } from "./command_line.ts";

export interface Module {
  directory: string;
  /** Its import path. */
  path: string;
}

export interface Target {
  module: Module;
  /** Package patterns, from the module's directory. */
  packages: string[];
  /** A `-run` pattern. */
  run?: string;
}

/** A directory and, for a pattern that ends in `...`, those below it. */
interface Tree {
  directory: string;
  deep: boolean;
}

const TEST_FUNCTION = /^(Test|Example|Fuzz)/;
/** Go appends this to a repeated subtest's name. */
const REPEAT = "(#[0-9]+)?";

export async function targetsOf(attempt: Attempt, packages: string[]): Promise<Target[]> {
  const { selection, root } = attempt;
  const given = [...expandFiles(attempt), ...packages].map((pattern) => treeOf(pattern, attempt));
  const target = (directory: string, packages: string[], run?: string): Target[] => {
    const module = moduleOf(directory, root);
    return module ? [{ module, packages, run }] : [];
  };
  const patternFor = ({ directory, deep }: Tree) =>
    `./${join(relative(moduleOf(directory, root)?.directory ?? directory, directory), deep ? "..." : "")}`;

  if (selection.kind === "all") {
    const trees = await Promise.all(
      (given.length > 0 ? given : [{ directory: attempt.cwd, deep: true }]).map((tree) => splitByModule(tree, attempt)),
    );
    return [...Map.groupBy(trees.flat(), (tree) => moduleOf(tree.directory, root)?.directory)]
      .flatMap(([directory, trees]) => directory ? target(directory, trees.map(patternFor)) : []);
  }
  const located = selection.kind === "tests"
    ? selection.ids.flatMap((id) => locate(id, root))
    : selection.files.map((folder) => ({ directory: resolve(root, folder), pattern: undefined }));
  const isInSuite = ({ directory }: { directory: string }) =>
    given.length === 0 ||
    given.some((tree) => directory === tree.directory || tree.deep && directory.startsWith(`${tree.directory}/`));
  return [...Map.groupBy(located.filter(isInSuite), (test) => test.directory)].flatMap(([directory, tests]) => {
    const run = tests.flatMap((test) => test.pattern ?? []).join("|") || undefined;
    return target(directory, [patternFor({ directory, deep: false })], run);
  });
}

/** The directory of a package of `module`. */
export function directoryOf(importPath: string, module: Module): string {
  return join(module.directory, importPath.slice(module.path.length));
}

/** A folder may be named like a test, so every package that the ID could belong to is asked. */
function locate(id: string, root: string): { directory: string; pattern: string }[] {
  const parts = id.split("/");
  const found = [];
  for (let length = 0; length < parts.length; length++) {
    const directory = join(root, ...parts.slice(0, length));
    const last = parts[length - 1] ?? "";
    if (last === ".." || last.length > 255 || last.includes("\0") || !isDirectory(directory)) break;
    if (!TEST_FUNCTION.test(parts[length]) || !readdirSync(directory).some(isTestFile)) continue;
    // Any level may be a repeat, which is numbered only if its namesakes run too.
    const levels = parts.slice(length).map((part) => possibleNames([part]).flat());
    const spellings = new Set([0, -1].map((choice) => levels.map((names) => names.at(choice)).join("/")));
    found.push(...[...spellings].map((name) => ({ directory, pattern: namePattern(name, REPEAT) })));
  }
  return found;
}

function treeOf(pattern: string, { cwd, root }: Attempt): Tree {
  const module = moduleOf(cwd, root);
  const path = pattern.replace(/(^|\/)\.\.\.$/, "");
  const isImportPath = module && `${path}/`.startsWith(`${module.path}/`) && !existsSync(resolve(cwd, path));
  const place = isImportPath ? directoryOf(path, module) : resolve(cwd, path);
  return { directory: place.endsWith(".go") && !isDirectory(place) ? dirname(place) : place, deep: path !== pattern };
}

/** `...` stops at a module's border. It is carried into a `go.work`'s modules, or into all where it starts in none. */
async function splitByModule(tree: Tree, attempt: Attempt): Promise<Tree[]> {
  if (!tree.deep || !isDirectory(tree.directory)) return [tree];
  const own = moduleOf(tree.directory, attempt.root);
  const starts = new Set(testedModules(tree.directory, tree.directory));
  const nested = [...starts].filter((directory) => directory !== tree.directory);
  let members = own ? [] : nested;
  if (nested.length > 0 && nearest("go.work", tree.directory, attempt.root) && attempt.environment.GOWORK !== "off") {
    const list = ["list", "-C", tree.directory, "-m", "-f", "{{.Dir}}"];
    const { code, stdout } = await attempt.exec({ program: attempt.program, arguments: list, query: true });
    // What is wrong with a broken `go.work`, `go test` will say.
    members = code === 0 ? nested.filter((directory) => stdout.split("\n").includes(directory)) : nested;
  }
  return [...starts.has(tree.directory) ? [tree] : [], ...members.map((directory) => ({ directory, deep: true }))];
}

/** For each test file, its module's directory or else `start`. Go fails on a pattern that matches no package. */
function* testedModules(directory: string, start: string): Generator<string> {
  const entries = readdirSync(directory, { withFileTypes: true }).sort((a, b) => a.name < b.name ? -1 : 1);
  const module = entries.some(({ name }) => name === "go.mod") ? directory : start;
  if (entries.some(({ name }) => isTestFile(name))) yield module;
  for (const entry of entries) {
    if (entry.isDirectory() && !/^([._]|(testdata|vendor|node_modules)$)/.test(entry.name)) {
      yield* testedModules(join(directory, entry.name), module);
    }
  }
}

function moduleOf(from: string, root: string): Module | undefined {
  const directory = nearest("go.mod", from, root);
  if (directory === undefined) return undefined;
  const text = Deno.readTextFileSync(join(directory, "go.mod")).replace(/\/\/.*/g, "");
  return { directory, path: /^\s*module\b[\s(]*"?([^\s"]+)/m.exec(text)?.[1] ?? "" };
}

function nearest(name: string, from: string, root: string): string | undefined {
  for (let directory = from; `${directory}/`.startsWith(`${root}/`); directory = dirname(directory)) {
    if (existsSync(join(directory, name))) return directory;
  }
}

const isTestFile = (name: string) => name.endsWith("_test.go");
const isDirectory = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
