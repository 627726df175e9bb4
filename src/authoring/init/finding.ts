import type { SuiteOptions } from "../../config/types.ts";

/** The name of a suite's builder. */
export type Framework =
  | "vitest"
  | "jest"
  | "mocha"
  | "nodeTest"
  | "denoTest"
  | "bunTest"
  | "pytest"
  | "goTest"
  | "cargoTest";

/** How a project runs its tests. */
export interface Finding {
  /** A framework, or the words of a plain command. */
  runner: Framework | string[];
  options?: SuiteOptions;
  /** The words of a command that must run first. */
  build?: string[];
  foundIn: string;
  notices?: string[];
}
