import type { AdapterName } from "../manifest/types.ts";
import type { CommandOptions, CommandSpec, NonEmpty, SuiteOptions, SuiteSpec } from "./types.ts";

/** A program and its arguments. No shell is involved. */
export function command(executable: string, args: readonly string[] = [], options: CommandOptions = {}): CommandSpec {
  // A run does not check types: a string must reach the schema whole, not letter by letter.
  const list = Array.isArray(args) ? [...args] : args as string[];
  return { executable, arguments: list, timeoutSeconds: "auto", ...options };
}

function suite(name: AdapterName, program: string, options: SuiteOptions = {}): SuiteSpec {
  const { files, executable = program, arguments: args, ...rest } = options;
  return { command: command(executable, args, rest), adapter: files ? { name, files } : name };
}

/** The project's Vitest suite. */
export function vitest(options?: SuiteOptions): SuiteSpec {
  return suite("vitest", "vitest", options);
}

/** The project's Jest suite. */
export function jest(options?: SuiteOptions): SuiteSpec {
  return suite("jest", "jest", options);
}

/** The project's Mocha suite. */
export function mocha(options?: SuiteOptions): SuiteSpec {
  return suite("mocha", "mocha", options);
}

/** The tests of `node --test`. */
export function nodeTest(options?: SuiteOptions): SuiteSpec {
  return suite("node-test", "node", options);
}

/** The tests of `deno test`, with the permissions of the project's config or its `test` task. */
export function denoTest(options?: SuiteOptions): SuiteSpec {
  return suite("deno-test", "deno", options);
}

/** The tests of `bun test`. */
export function bunTest(options?: SuiteOptions): SuiteSpec {
  return suite("bun-test", "bun", options);
}

/** The project's pytest suite. */
export function pytest(options?: SuiteOptions): SuiteSpec {
  return suite("pytest", "pytest", options);
}

/** The tests of `go test`. */
export function goTest(options?: SuiteOptions): SuiteSpec {
  return suite("go-test", "go", options);
}

/** The tests of `cargo test`. */
export function cargoTest(options?: SuiteOptions): SuiteSpec {
  return suite("cargo-test", "cargo", options);
}

/** Any command that writes JUnit XML to `reports`: paths or globs from its working directory. */
export function junit(test: CommandSpec, options: { reports: string | NonEmpty<string> | string[] }): SuiteSpec {
  return { command: test, adapter: { name: "junit", reports: [options.reports].flat() } };
}

/** Any command that speaks the heni-v1 protocol itself. */
export function heniV1(test: CommandSpec): SuiteSpec {
  return { command: test, adapter: "heni-v1" };
}
