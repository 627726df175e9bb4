// Generated from `schema.ts` by `deno task schemas`.

/** A source of named evidence. */
export type AdapterName =
  | "heni-v1"
  | "vitest"
  | "jest"
  | "mocha"
  | "node-test"
  | "deno-test"
  | "bun-test"
  | "pytest"
  | "go-test"
  | "cargo-test"
  | "junit";

/** An adapter, by name or with options. */
export type AdapterSetting =
  | AdapterName
  | {
    /** A source of named evidence. */
    name: AdapterName;
    /** Test files or globs; absent, the framework chooses. */
    files?: string[];
    /** For `junit`: the XML files or globs that the command writes. */
    reports?: string[];
  };

/** A fault and how it must be caught, or a control. */
export interface Case {
  /** Unique. */
  id: string;
  /** What the case shows. */
  description: string;
  /** Labels for `--tag`. */
  tags: string[];
  /** The fault; a control has none. */
  edits: Edit[];
  /** The name of the build command. */
  build?: string;
  /** The name of the test command. */
  test?: string | null;
  /** How named evidence is read from the test command. */
  adapter?: AdapterSetting | null;
  /** The names of the resources claimed. */
  resources: string[];
  /** HENI_SELECTOR; for a built-in adapter, text that selected test IDs hold. */
  selector?: string | null;
  /** `expected` runs and judges only the declared tests. */
  select: "all" | "expected";
  /** Whether it runs behind the write barrier, as a generated fault does. */
  confined?: boolean;
  /** How a case must fail. */
  expect: Expectation;
}

/** A program to run. */
export interface Command {
  /** A program on PATH, or `./...` in the workspace. No shell is involved. */
  executable: string;
  /** Its arguments. */
  arguments: string[];
  /** Indexes, from 0, of arguments never to record. */
  sensitiveArguments: number[];
  /** From the source root. */
  workingDirectory?: string | null;
  /** Added to the inherited environment. */
  environment: {
    [k: string]: string;
  };
  /** The wall-clock budget; `"auto"` derives a candidate's from its baseline. */
  timeoutSeconds: number | "auto";
  /** How much of each stream its log keeps. */
  outputLimitBytes: number;
  /** Paths from the source root that last from one case to the next. */
  retain?: string[];
  /** A file that must hold HENI_BUILD_INPUT_ID after this build. */
  observe?: string;
  /** The most resident memory of the process group. */
  memoryLimitMb?: number;
}

/** One change to the source. */
export type Edit =
  | {
    /** Tells the variants apart. */
    kind: "replace";
    /** The file, from the source root. */
    path: string;
    /** The literal text to find. */
    old: string;
    /** What takes its place. */
    new: string;
    /** How often `old` must occur. */
    occurrences: number;
  }
  | {
    /** Tells the variants apart. */
    kind: "create";
    /** The new file, from the source root. */
    path: string;
    /** Its text. */
    content: string;
  }
  | {
    /** Tells the variants apart. */
    kind: "delete";
    /** The file, from the source root. */
    path: string;
    /** The text that it must have. */
    expected: string;
  }
  | {
    /** Tells the variants apart. */
    kind: "patch";
    /** A unified or git diff of text files. */
    content: string;
  };

/** How a case must fail. */
export type Expectation =
  | {
    /** Tells the variants apart. */
    kind: "named-tests";
    /**
     * Exactly the tests that must fail.
     *
     * @minItems 1
     */
    failures: string[];
    /** Whether the failed property must fail again when replayed. */
    replayRequired: boolean;
    /** Text in the type or message of an error that may stand for an assertion. */
    throws?: string;
    /** Text that the assertion's message must hold. */
    message?: string;
  }
  | {
    /** Tells the variants apart. */
    kind: "diagnostic";
    /** `build` makes it a build rejection. */
    stage: "test" | "build";
    /** The exit code, not 0. */
    exitCode: number;
    /** Literal text on stdout or stderr that the baseline does not print. */
    outputContains: string;
  }
  | {
    /** Tells the variants apart. */
    kind: "build-rejection";
    /** The exit code, not 0. */
    exitCode: number;
    /** Literal text on stdout or stderr that the baseline does not print. */
    outputContains: string;
  }
  | {
    /** Tells the variants apart. */
    kind: "crash";
    /** The signal that must end the process. */
    signal:
      | number
      | (
        | "SIGHUP"
        | "SIGINT"
        | "SIGQUIT"
        | "SIGILL"
        | "SIGTRAP"
        | "SIGABRT"
        | "SIGBUS"
        | "SIGFPE"
        | "SIGKILL"
        | "SIGUSR1"
        | "SIGSEGV"
        | "SIGUSR2"
        | "SIGPIPE"
        | "SIGALRM"
        | "SIGTERM"
        | "SIGXCPU"
        | "SIGXFSZ"
        | "SIGVTALRM"
        | "SIGPROF"
        | "SIGSYS"
      );
    /** The probe that it must record first. */
    probe: string;
  }
  | {
    /** Tells the variants apart. */
    kind: "control";
  };

/** The canonical form of a campaign. */
export interface Manifest {
  /** For editors. */
  $schema?: string;
  /** The format's version. */
  schemaVersion: 1;
  /** The project's directory, from the manifest's. */
  sourceRoot: string;
  /** What the snapshot holds. */
  sourcePolicy: {
    /** If any, only these subtrees or globs are copied. */
    includes: string[];
    /** Subtrees or globs that are not copied. */
    excludes: string[];
    /** Links whose targets are copied in their place. */
    follow: string[];
  };
  /** Paths outside the project that generated faults may write: absolute, or from `~` or the source root. */
  writable?: string[];
  /** Commands by name. */
  commands: {
    /** A program to run. */
    [k: string]: Command;
  };
  /** In the order of acquisition. */
  resources: Resource[];
  /** How the campaign runs. */
  execution: {
    /** Default: the number of cores. */
    workers?: number;
    /** Labels that join the baseline key. */
    baselineReuse?: {
      /** A label that joins the baseline key. */
      toolchain?: string;
      /** The version that the evidence's producer must have. */
      adapter?: string | null;
    } | null;
  };
  /** The suite of `sweep`, `try` and `tests`. */
  defaults?: {
    /** The name of the build command. */
    build?: string;
    /** The name of the test command. */
    test?: string | null;
    /** How named evidence is read from the test command. */
    adapter?: AdapterSetting | null;
    /** The names of the resources claimed. */
    resources: string[];
  };
  /**
   * In author order.
   *
   * @maxItems 100000
   */
  cases: Case[];
}

/** Something outside the workspace that tests need. */
export interface Resource {
  /** What cases claim it by. */
  name: string;
  /** How long an instance lives. */
  scope: "case" | "worker" | "campaign";
  /** How many cases may use it at once. */
  capacity: number;
  /** A label that joins the baseline key. */
  identity?: string;
  /** A label that joins the baseline key. */
  version?: string;
  /** Says that every reset gives the same state, so baselines may be shared. */
  epoch?: string | null;
  /** Variables named HENI_RESOURCE_<NAME>_*. */
  environment: {
    [k: string]: string;
  };
  /** The tests' own names for those variables. */
  bind: {
    [k: string]: string;
  };
  /** The name of the command that makes an instance. */
  setup?: string;
  /** The name of the command that runs before each role. */
  reset?: string;
  /** The name of the command that ends an instance. */
  teardown?: string;
}
