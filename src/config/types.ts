// What the builders return: plain data, in which commands and resources stand by value.
import type { AdapterSetting, Edit, Expectation } from "../manifest/types.ts";

/** A list with at least one item. */
export type NonEmpty<T> = readonly [T, ...T[]];

/** What any command may be given. */
export interface CommandOptions {
  /** The wall-clock budget. The default, `"auto"`, derives a candidate's from its baseline. */
  timeoutSeconds?: number | "auto";
  /** Added to the inherited environment. */
  environment?: Record<string, string>;
  /** From the source root. */
  workingDirectory?: string;
  /** Indexes, from 0, of arguments never to record. */
  sensitiveArguments?: number[];
  /** How much of each stream its log keeps. */
  outputLimitBytes?: number;
  /** The most resident memory of its process group. */
  memoryLimitMb?: number;
  /** Paths from the source root that last from one case to the next. */
  retain?: string[];
  /** A file that must hold `HENI_BUILD_INPUT_ID` after this build. */
  observe?: string;
}

/** A program to run. */
export interface CommandSpec extends CommandOptions {
  /** A program on `PATH`, or `./...` in the workspace. */
  executable: string;
  /** Its arguments. */
  arguments: string[];
}

/** A test command that gives named evidence. */
export interface SuiteSpec {
  /** What to run. */
  command: CommandSpec;
  /** How its evidence is read. */
  adapter: AdapterSetting;
}

/** What a built-in suite may be given. */
export interface SuiteOptions extends CommandOptions {
  /** Test files or globs. Without them the framework chooses. */
  files?: string[];
  /** More flags for the framework. */
  arguments?: string[];
  /** The program to run in place of the framework's usual one. */
  executable?: string;
}

/** One change to the source. The last two kinds become plain edits when the config is compiled. */
export type EditSpec =
  | Edit
  | { kind: "delete"; path: string; expected?: undefined }
  | { kind: "transform"; path: string; change: (text: string) => string };

/** How a fault must be caught. */
export type FaultExpectation = Exclude<Expectation, { kind: "control" }>;

/** What a resource may be given. */
export interface ResourceOptions {
  /** Makes an instance. It may start a server, and write `NAME=value` lines to `$HENI_RESOURCE_OUTPUT`. */
  setup?: CommandSpec;
  /** Runs before each role. */
  reset?: CommandSpec;
  /** Ends an instance. */
  teardown?: CommandSpec;
  /** How long an instance lives. The default is `"case"`. */
  scope?: "case" | "worker" | "campaign";
  /** How many cases may use it at once. The default is 1. */
  capacity?: number;
  /** Says that every reset gives the same state, so that cases may share a baseline. */
  epoch?: string;
  /** A label that joins the baseline key. */
  identity?: string;
  /** A label that joins the baseline key. */
  version?: string;
  /** Variables named `HENI_RESOURCE_<NAME>_*`. */
  environment?: Record<string, string>;
  /** The tests' own names for those variables: `{ DATABASE_URL: "HENI_RESOURCE_DB_URL" }`. */
  bind?: Record<string, string>;
}

/** Something outside the workspace that tests need. */
export interface ResourceSpec extends ResourceOptions {
  /** Capitals, digits and `_`. */
  name: string;
}

/** What the config sets for all cases, and a case may override. */
export interface SuiteChoice {
  /** The tests. */
  test?: SuiteSpec | CommandSpec;
  /** What runs before them. */
  build?: CommandSpec;
  /** `"expected"` runs and judges only the declared tests. The default is `"all"`. */
  select?: "all" | "expected";
  /** The resources claimed. */
  resources?: readonly ResourceSpec[];
}

/** What a control is given. */
export interface ControlOptions extends SuiteChoice {
  /** What the case shows. */
  description: string;
  /** Labels for `--tag`. */
  tags?: readonly string[];
  /** `HENI_SELECTOR`; for a built-in suite, text that the selected test IDs hold. */
  selector?: string;
}

/** What a fault is given. */
export interface FaultOptions extends ControlOptions {
  /** Applied in order. */
  edits: NonEmpty<EditSpec>;
  /** How it must be caught. */
  expect: FaultExpectation;
  /** Runs it behind the write barrier. A case that was saved from a generated fault has this. */
  confined?: boolean;
}

/** A fault or a control. */
export interface CaseSpec extends ControlOptions {
  /** Letters, digits, `_`, `.` and `-`. */
  id: string;
  /** None for a control. */
  edits: readonly EditSpec[];
  /** How it must end. */
  expect: Expectation;
  /** Whether it runs behind the write barrier. */
  confined?: boolean;
}

/** A campaign as its author writes it. */
export interface Config extends SuiteChoice {
  /** In the order in which they are reported. */
  cases?: readonly CaseSpec[];
  /** The project's directory, from the config's. */
  sourceRoot?: string;
  /** If given, only these subtrees or globs are copied. */
  include?: string[];
  /** Subtrees or globs that are not copied. */
  exclude?: string[];
  /** Links whose targets are copied in their place. */
  follow?: string[];
  /** Paths outside the project that generated faults may write, and so delete: absolute, or from `~` or the source root. */
  writable?: string[];
  /** How many cases run at once. The default is the number of cores. */
  workers?: number;
}
