import type { Expectation } from "../manifest/types.ts";
import type { FaultExpectation, NonEmpty } from "./types.ts";

/** What a declared test's failure must look like. */
export interface FailureOptions {
  /** Accepts an error in place of an assertion, if its type or message holds this text. */
  throws?: string;
  /** Text that the assertion's message must hold. */
  message?: string;
  /** The failed property must fail again when its seed is replayed. */
  replay?: boolean;
}

/** How a command shows that it noticed a fault. */
export interface Witness {
  /** Its exit code, not 0. */
  exitCode: number;
  /** Literal text on stdout or stderr that it does not print for unchanged source. */
  outputContains: string;
}

/** Exactly these tests must fail, each by an assertion. */
export function failsTests(ids: string | NonEmpty<string>, options: FailureOptions = {}): FaultExpectation {
  const { replay = false, ...rest } = options;
  return { kind: "named-tests", failures: [ids].flat(), replayRequired: replay, ...rest };
}

/** The test command must exit so, and print this. Weaker evidence than a named test, but any command can give it. */
export function diagnostic(witness: Witness): FaultExpectation {
  return { kind: "diagnostic", stage: "test", ...witness };
}

/** The build must exit so, and print this. */
export function rejectsBuild(witness: Witness): FaultExpectation {
  return { kind: "build-rejection", ...witness };
}

/** The test command must record `probe` and then die by `signal`. */
export function crashes(crash: Omit<Extract<Expectation, { kind: "crash" }>, "kind">): FaultExpectation {
  return { kind: "crash", ...crash };
}
