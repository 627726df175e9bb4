// How the project would call `bun test`, less whatever would falsify evidence.
import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { RequestedFile } from "../../../adapters/js/protocol.ts";
import { parseToml, stringifyToml } from "../../deps/smol_toml.ts";
import type { Attempt } from "../adapter.ts";
import { existingFiles } from "../expand_files.ts";

/** Flags that are dropped: with a value that may be the next argument, with an optional number, and with none. */
const WITH_VALUE = /^--(retry|rerun-each|reporter.*|coverage-.*|config)$/;
const WITHOUT_VALUE = /^(-u|-c|--(bail|update-snapshots|update-timings|coverage|watch|hot|changed|dots))$/;
const OVERRIDDEN_KEYS = /^(coverage.*|retry|rerunEach|bail|reporter)$/;
const TEST_NAME = /[._](test|spec)\.[cm]?[jt]sx?$/;
/** Systems limit the length of one argument. */
const LONGEST_PATTERN = 100_000;

/** The arguments that choose and configure the tests, or `undefined` if there is nothing to run. */
export function argumentsOf(attempt: Attempt, requested?: RequestedFile[]): string[] | undefined {
  const kept: string[] = [];
  let bunfig = "bunfig.toml";
  for (const words = [...attempt.arguments]; words.length > 0;) {
    const word = words.shift()!;
    const [flag, given] = word.split(/=(.*)/s);
    const takesNext = WITH_VALUE.test(flag) || flag === "-c" || (flag === "--bail" && /^\d+$/.test(words[0]));
    const value = given ?? (takesNext ? words.shift() : undefined);
    if (flag === "--config" || flag === "-c") bunfig = value ?? bunfig;
    const dropped = WITH_VALUE.test(flag) || WITHOUT_VALUE.test(flag) || (attempt.ignoreTypes && flag === "--check");
    if (!dropped) kept.push(word);
  }
  const files = fileArguments(attempt, kept, requested);
  const ownPattern = kept.some((word) => /^(-t|--test-name-pattern|--grep)/.test(word));
  return files && [...configArguments(attempt, bunfig), ...ownPattern ? [] : namePattern(requested), ...kept, ...files];
}

/** The command line cannot turn off what `bunfig.toml` turns on, so Bun gets a copy without it. */
function configArguments({ cwd, directory }: Attempt, name: string): string[] {
  const path = resolve(cwd, name);
  if (!existsSync(path)) return [];
  let config;
  try {
    config = parseToml(Deno.readTextFileSync(path));
  } catch {
    // Bun accepts more than TOML, and explains what it does not.
    return [`--config=${path}`];
  }
  const test = Object.entries(config.test ?? {}).filter(([key]) => !OVERRIDDEN_KEYS.test(key));
  const copy = join(directory, "bunfig.toml");
  Deno.writeTextFileSync(copy, stringifyToml({ ...config, test: Object.fromEntries(test) }));
  return [`--config=${copy}`];
}

/** Bun takes `./path` as a path, and any other word as a filter on the files that it finds by itself. */
function fileArguments({ cwd, files }: Attempt, own: string[], requested?: RequestedFile[]): string[] | undefined {
  const wanted = requested?.map(({ path }) => path);
  if (wanted?.length === 0) return undefined;
  if (files.length === 0) {
    const filters = wanted?.map((path) => relative(cwd, path)) ?? [];
    const ownFilters = own.some((word, index) => !word.startsWith("-") && !/^-[^=]*$/.test(own[index - 1] ?? ""));
    return ownFilters || filters.some((filter) => /^(-|\.\.\/)/.test(filter)) ? [] : filters;
  }
  const suite = existingFiles({ files, cwd });
  const folders = suite.filter((path) => statSync(path).isDirectory());
  const inFolder = (path: string) => TEST_NAME.test(path) && folders.some((folder) => path.startsWith(`${folder}/`));
  const paths = wanted?.filter((path) => suite.includes(path) || inFolder(path)) ?? suite;
  return paths.length > 0 ? paths.map((path) => `./${relative(cwd, path)}`) : undefined;
}

/** Bun matches the names joined by spaces, those of nameless groups included. */
function namePattern(requested?: RequestedFile[]): string[] {
  if (!requested?.every(({ tests }) => tests)) return [];
  const literal = (name: string) =>
    name.replace(/[^a-z\d ]/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const tests = requested.flatMap(({ tests = [] }) => tests).map((names) => names.map(literal).join(" +"));
  const pattern = `--test-name-pattern=^ *(?:${tests.join("|")})$`;
  return pattern.length > LONGEST_PATTERN ? [] : [pattern];
}
