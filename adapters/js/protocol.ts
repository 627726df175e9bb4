// What Heni and the code that it loads into a JavaScript test run say to each other. Reporters and warm hosts get the
// same request and write the same events.

export interface RequestedFile {
  /** Absolute. It may be no test file of this suite, and then does not run. */
  path: string;
  /** Each test as its groups and name. Repeats of a name, and a test's subtests, run with it. Absent: all tests. */
  tests?: string[][];
}

export interface RunRequest {
  /** In this order. Absent: the whole suite, in the order of its paths. */
  files?: RequestedFile[];
  /** A file that just adds other tests to the same process may stay unloaded. */
  onlyTheirFiles?: boolean;
  /** The run may stop at the first failed test, but not at a file that fails to load. */
  bail: boolean;
  /** Whether to collect reach points: see `reach.ts`. */
  reach: boolean;
  /** The one test whose fast-check failure is recorded and, given a token, replayed. */
  replay?: { file: string; names: string[][]; token?: string; generator?: string };
  /** Where `RunEvent`s are appended, one JSON document a line. */
  eventsFile: string;
  /** The user's own source root: a module loaded from there, outside `node_modules`, is reported. */
  checkout: string;
}

/** A line that Heni writes to a warm host. */
export interface HostRequest extends RunRequest {
  /** Absolute paths whose content differs from what this host last ran, or that were written since. */
  changed: string[];
  /** The files that the fault changed, from the source root. */
  edited: string[];
  /** This attempt's `HENI_*` variables. */
  environment: Record<string, string>;
}

/** The line that a warm host answers with. */
export interface HostReply {
  /** What the framework's command line would have exited with. */
  exitCode: number;
  /** This run left state that the host cannot undo: its result stands, but the host must be replaced. */
  spent?: boolean;
  /** Why the host cannot vouch for this run, as when a changed file is part of its configuration. It is run cold. */
  refused?: string;
}

/** An error as plain data; Heni decides from it whether it is an assertion. */
export interface ErrorFacts {
  name: string;
  message: string;
  /** With positions in the source as written. */
  stack?: string;
  /** The framework knows this to be a failed check, whatever its name. */
  assertion?: boolean;
  /** Its `cause`, and the members of an aggregate. */
  causes?: ErrorFacts[];
}

export interface TestName {
  /** Absolute. */
  file: string;
  names: string[];
}

export interface TestEvent extends TestName {
  type: "test";
  status: "passed" | "failed" | "skipped";
  /** The first error of the first try. */
  error?: ErrorFacts;
  /**
   * Set when the failure is not the body's own. A failed hook fails the tests that it served: all in its scope for a
   * hook before them, the last that ran for a hook after them.
   */
  blame?: "hook" | "timeout";
  /** The place in declaration order, where events may come in another: it numbers repeated names. */
  order?: number;
  reached?: number[];
}

export type RunEvent =
  | { type: "begin"; version: string }
  | TestEvent
  | { type: "problem"; kind: "load" | "hook" | "stray" | "timeout"; message: string }
  /** Reach points that ran outside any test. */
  | { type: "reached"; points: number[] }
  | { type: "loaded-from-checkout"; path: string }
  /** A test is waiting, not spinning, so its framework's time limit will end it and the host need not be killed. */
  | { type: "asleep" }
  /** If a test of this run times out, it has waited for nothing but timers. */
  | { type: "stalled" }
  /** Without it the run counts as cut off. */
  | { type: "end" };
