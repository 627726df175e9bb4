// Many writers put every kind of failure in `<failure>`, so its type and message must be read too.
import type { FailureKind, TestFailure } from "../../evidence/suite_evidence.ts";
import { isHookFailure, type TestLabel } from "./hooks.ts";
import type { JUnitFailure } from "./reader.ts";

const anyOf = (flags: string, ...patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** The classes that assertion libraries throw. */
const CHECK = anyOf(
  "i",
  /(assert|expectation|ComparisonFailure|MultipleFailures|ConditionNotSatisfied|TestFailedException)\w{0,80}$/,
  /^(Failed|TestingLibraryElementError)$/,
  /^(org\.mockito\.exceptions\.verification|Xunit\.Sdk)\./,
);
/** A `type` that names a class, and not just `failure` or `FAIL`. */
const CLASS = /(Exception|Error|Throwable)$|^([a-z_]\w*\.)+[A-Z]/;
/** Where Node's and pytest's reports name the class that their message leaves out. */
const CLASS_IN_DETAILS = /^ *cause: \[?(\w*Error)\b|\.py:\d+: (\w+)$(?![^])/m;
const CLASS_IN_MESSAGE = /^Error(?=:)|\b[A-Z]\w{0,80}(Exception|Error)\b/;
/** A message that starts so is a check's, whatever it goes on to quote. Jest's matchers throw a plain `Error`. */
const EXPECTATION = /^(Error: )?(expect|assert)/i;

const CRASH = anyOf(
  "im",
  /\b(C\+\+|SEH|unexpected|uncaught|unhandled|unknown) exception|^exception\b/,
  /\bSIG(ABRT|BUS|FPE|ILL|KILL|SEGV|TERM|TRAP)\b|\bsignal(:| \d|$)|\b(by|fatal) signal/,
  /^(panic: |fatal error: |test abort|((sub)?process )?aborted|illegal$)/,
  /\bseg(mentation )?fault|\bbus error|\billegal instruction|\bcore dumped/,
);
const TIMEOUT = anyOf(
  "i",
  /^([\w.]*\.TestTimedOutException|testTimeoutFailure|(test )?timeout)$/,
  /^(Error: )?(thrown: ")?(Exceeded timeout of|Timeout of \d+ms exceeded|Test timed out)/,
  /^(Failed: Timeout \(?>|\w+\(.*\) timed out after \d)/,
);
const FRAMES = /\n[\t ]+at .*/g;

export function classifyFailure(reported: JUnitFailure, test: TestLabel): TestFailure {
  const { element, type: stated, message, details } = reported;
  // Some writers leave the message out, or make it a word that says nothing.
  const silent = /^(|failed|failure|error)$/i.test(message.trim());
  const text = silent && details ? details.replace(FRAMES, "") : message.trimStart();
  const type = CLASS.test(stated) || CHECK.test(stated) ? stated : classShownBy(text, details);
  const causes = silent ? [] : details.match(/^Caused by: .*/gm) ?? [];
  const failure = (kind: FailureKind) => ({ kind, type: type ?? stated, message: [text, ...causes].join("\n") });
  const shows = (pattern: RegExp) => pattern.test(stated) || pattern.test(text);

  if (shows(TIMEOUT)) return failure("timeout");
  if (isHookFailure(reported, test)) return failure("hook");
  if (element === "error") return failure("error");
  if (type) return failure(CHECK.test(type) ? "assertion" : "error");
  return failure(CRASH.test(stated) || (!EXPECTATION.test(text) && CRASH.test(text)) ? "error" : "assertion");
}

function classShownBy(text: string, details: string): string | undefined {
  const [, inCause, inTrace] = CLASS_IN_DETAILS.exec(details) ?? [];
  return inCause ?? inTrace ??
    (EXPECTATION.test(text) ? undefined : CLASS_IN_MESSAGE.exec(text.split("\n", 1)[0])?.[0]);
}
