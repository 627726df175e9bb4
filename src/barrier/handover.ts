// What the engine and the barrier's entry tell each other.
import type { Rules } from "./rules.ts";

/** The entry's first argument, as JSON. The program and its arguments follow. */
export interface Handover {
  rules: Rules;
  cwd: string;
  /** By which what the command detaches is found. */
  mark: number;
  /** A file that gets `STARTED` once the command is behind the barrier, and then each `Breach` as a line; or else why it is not. */
  receipt: string;
}

export const STARTED = "started";

/** A change that the barrier refused. */
export interface Breach {
  /** As the command spelt it. */
  path: string;
  real: string;
}

/** Each of the command's variables comes under this prefix, so that none of them is taken for the entry's own. */
export const PASSED_ON = "HENI_PASSED_";
