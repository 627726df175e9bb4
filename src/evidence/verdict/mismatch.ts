// How a candidate's failure differs from the declared one. `undefined` means that it does not.
import type { Expectation } from "../../manifest/types.ts";
import { signalName } from "../../process/signals.ts";
import { executedIds, failedTests, type RoleEvidence, type StageEvidence } from "../case_evidence.ts";
import type { TestFailure, TestResult } from "../suite_evidence.ts";
import { brief, ending, errorText, type Finding, list, withOutput } from "./wording.ts";

type Expected<K> = Extract<Expectation, { kind: K }>;

const UNEXPLAINED: TestFailure = { kind: "error", type: "", message: "" };

const quoted = JSON.stringify;
const sameSet = (a: string[], b: string[]) => new Set(a).symmetricDifference(new Set(b)).size === 0;

export function witnessMismatch(
  { exitCode, outputContains }: Expected<"diagnostic" | "build-rejection">,
  stage: StageEvidence,
  baseline: StageEvidence | undefined,
): Finding | undefined {
  if (stage.exitCode !== exitCode) {
    return {
      reason: withOutput(`The command ${ending(stage)}, not ${exitCode}.`, stage),
      advice: stage.exitCode
        ? `If this is the failure that you meant, declare exitCode: ${stage.exitCode}.`
        : undefined,
    };
  }
  if (!stage.witnessed.includes(outputContains)) {
    return {
      reason: withOutput(`The command exited with ${exitCode}, but never printed ${quoted(outputContains)}.`, stage),
      advice: "If this is the failure that you meant, declare text from its output as outputContains.",
    };
  }
  if (!baseline?.witnessed.includes(outputContains)) return undefined;
  return {
    reason: `The baseline prints ${quoted(outputContains)} too, so it proves nothing. A sharper witness is needed.`,
    advice: "Declare as outputContains text that only this failure prints.",
  };
}

export function crashMismatch({ signal, probe }: Expected<"crash">, stage: StageEvidence): Finding | undefined {
  const wanted = signalName(signal);
  if (stage.signal === null) {
    const wrapped = stage.probe?.stale === false || stage.exitCode! > 128 || /\bSIG[A-Z]{3,4}\b/.test(stage.tail);
    const hint =
      " If a wrapper such as cargo test or a shell turned the signal into this exit code, run the binary directly.";
    return {
      reason: `The command ${ending(stage)}, which is no death by ${wanted}.${wrapped ? hint : ""}`,
      advice: "Name the crashing program itself as the test command, or expect a diagnostic.",
    };
  }
  if (stage.signal !== wanted) {
    return {
      reason: `The command died by ${stage.signal}, not ${wanted}.`,
      advice: `If you meant that, declare signal: "${stage.signal}".`,
    };
  }
  const advice = `Record the probe ${quoted(probe)} just before the operation that crashes.`;
  if (!stage.probe) return { reason: `The command died by ${wanted}, but recorded no probe.`, advice };
  if (stage.probe.stale) {
    return { reason: `The command died by ${wanted}, but its probe is another attempt's.`, advice };
  }
  if (stage.probe.name === probe) return undefined;
  return { reason: `The command died after the probe ${quoted(stage.probe.name)}, not ${quoted(probe)}.`, advice };
}

export function namedMismatch(expected: Expected<"named-tests">, stage: StageEvidence): Finding | undefined {
  const failed = failedTests(stage);
  const ids = failed.map(({ id }) => id);
  if (ids.length === 0) {
    return {
      reason: withOutput(`The command ${ending(stage)}, though no test failed.`, stage),
      advice: "If this is the failure that you meant, expect a diagnostic.",
    };
  }
  if (!sameSet(ids, expected.failures)) {
    const others = [...new Set(ids).difference(new Set(expected.failures))];
    const passing = [...new Set(expected.failures).difference(new Set(ids))];
    const narrowable = passing.length === 0 && failed[0].failure?.kind !== "unknown";
    return {
      reason: passing.length === 0
        ? `Besides the declared ${expected.failures.length > 1 ? "tests" : "test"}, ${list(others)} failed.`
        : `${list(passing)} passed; ${list(ids)} failed.`,
      advice: `If you meant that, declare failsTests(${ids.length > 5 ? "[...]" : quoted(ids)})` +
        (narrowable ? `, or add select: "expected" to judge only the declared tests.` : "."),
    };
  }
  if (stage.exitCode === 0) {
    return {
      reason: `${list(ids)} failed, but the command exited with 0.`,
      advice: "Make the command fail when a test does.",
    };
  }
  return mannerMismatch(expected, failed);
}

function mannerMismatch({ throws, message }: Expected<"named-tests">, failed: TestResult[]): Finding | undefined {
  const failures = failed.map(({ id, failure = UNEXPLAINED }) => ({ id, ...failure }));
  const isDeclaredError = (failure: TestFailure) =>
    throws !== undefined && `${failure.type}: ${failure.message}`.includes(throws);
  for (const { id, ...failure } of failures) {
    if (failure.kind === "error" && !isDeclaredError(failure)) {
      return {
        reason: `${id} failed by an error, not by an assertion: ${errorText(failure)}`,
        advice: `If that error is the point, declare { throws: ${
          quoted(failure.type || brief(failure.message, 1))
        } }; else choose a fault that an assertion sees.`,
      };
    }
    if (message !== undefined && !failure.message.includes(message)) {
      return {
        reason: `${id} failed, but its message lacks ${quoted(message)}: ${brief(failure.message, 3)}`,
        advice: "If this is the failure that you meant, declare text from that message.",
      };
    }
  }
  if (throws === undefined || failures.some(isDeclaredError)) return undefined;
  const [first] = failures;
  return {
    reason: `${first.id} failed by an assertion, not by an error with ${quoted(throws)}: ${errorText(first)}`,
    advice: "If this is the failure that you meant, remove throws.",
  };
}

/** Says so if the framework's own time limit fired. */
export function frameworkTimeout(stage: StageEvidence | undefined): string | undefined {
  const slow = failedTests(stage).find(({ failure }) => failure?.kind === "timeout");
  if (slow) return `The framework's own timeout fired in ${slow.id}.`;
  const problem = stage?.suite?.problems.find(({ kind }) => kind === "timeout");
  return problem && `The framework's own timeout fired: ${brief(problem.message, 1)}`;
}

/** A failure that stopped other tests from running may be hiding theirs. */
export function vanishedTests(baseline: StageEvidence | undefined, stage: StageEvidence): Finding | undefined {
  const vanished = [...executedIds(baseline).difference(executedIds(stage))];
  if (vanished.length === 0) return undefined;
  return {
    reason: `${list(vanished)} ran in the baseline but not with the fault.`,
    advice: `Choose a fault that leaves the other tests running, or add select: "expected".`,
  };
}

export function replayMismatch(expected: Expected<"named-tests">, { test, replay }: RoleEvidence): Finding | undefined {
  const mismatch = (reason: string) => ({
    reason,
    advice: "Declare one failing property whose outcome depends on its seed alone, or drop replay.",
  });
  const records = test?.suite?.replays ?? [];
  if (records.length !== 1) {
    return mismatch(`A replay needs one replay record, and the failure left ${records.length}.`);
  }
  const [record] = records;
  if (record.token === "") return mismatch("The replay record has no token.");
  if (record.failures.length === 0 || record.failures.some((id) => !expected.failures.includes(id))) {
    return mismatch(`The replay record is for ${list(record.failures) || "no test"}, not for a declared test.`);
  }
  if (!replay) return mismatch("The failure was not replayed.");
  if (replay.cutShort || replay.signal) return mismatch(`The replay ${ending(replay)}.`);
  const hang = frameworkTimeout(replay);
  if (hang) return mismatch(`In the replay: ${hang}`);
  if (failedTests(replay).length === 0) return mismatch(`Replaying the token ${quoted(record.token)} failed no test.`);
  const other = replay.suite?.problems[0]?.message ?? namedMismatch(expected, replay)?.reason;
  if (other) return mismatch(`In the replay: ${brief(other)}`);
  const again = replay.suite?.replays ?? [];
  if (again.length !== 1) return mismatch(`The replay left ${again.length} replay records, not one.`);
  for (const field of ["token", "generator"] as const) {
    if (again[0][field] !== record[field]) {
      return mismatch(`The replay's ${field} is ${quoted(again[0][field])}, not ${quoted(record[field])}.`);
    }
  }
  return sameSet(again[0].failures, record.failures) ? undefined : mismatch("The replay's record names other tests.");
}
