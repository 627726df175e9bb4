import type { ExecutionOptions } from "../../campaign/options.ts";
import type { AdapterName } from "../../manifest/types.ts";

/** What `init` accepts. `directory` is the project's, by default the current one. */
export type InitOptions = Pick<ExecutionOptions, "directory" | "signal" | "temporaryDirectory">;

/** What `init` wrote. */
export interface InitResult {
  /** The config, an absolute path. */
  path: string;
  /** Its text. */
  config: string;
  /** The adapter of its suite, or `command` for a plain one. */
  framework: AdapterName | "command";
  /** What showed it. */
  foundIn: string;
  /** What was left out of the config, or is worth a look. */
  notices: string[];
  /** What `check` would refuse, such as a framework that is not installed yet. */
  problems: string[];
  /** How to get the config's types in an editor. */
  types: {
    /** In a Deno project. */
    deno: string;
    /** In a Node project. */
    node: string;
  };
  /** Commands to run next. */
  next: string[];
}
