// Many writers put every kind of failure in `<failure>`, so its type and message must be read too.
import type { FailureKind, TestFailure } from "../../evidence/suite_evidence.ts";
import type { JUnitFailure } from "./reader.ts";

const CHECK = new RegExp(
  [
    "assert",
    "ComparisonFailure",
    "MultipleFailures",
    "Expectation",
    "ConditionNotSatisfied",
    "TestFailedException",
    "TestingLibraryElementError",
    "FailException",
    String.raw`^(org\.mockito\.exceptions\.verification|Xunit\.Sdk)\.`,
    "^Failed$",
  ].join("|"),
  "i",
);

const CLASS = String.raw`(?:[\w$]+(?:\.|::|\\))*(?:[A-Z][\w$]*)?(?:Exception|Error|Throwable|Interrupt|Exit)`;
/** `TypeError: ...`, or pytest's `package.Refused: ...`, but not `expected TypeError`. */
const LEADING_CLASS = new RegExp(
  String.raw`^(?:Uncaught |Unhandled |\(in promise\) )*(${CLASS}(?=$|[:\n]| [:[(-])|(?:[a-z_]\w*\.)+[A-Z]\w*(?=$|: ))`,
);
/** Where Node's and pytest's reports name the class that their message leaves out. */
const CLASS_IN_DETAILS = new RegExp(
  String.raw`^\s*(?:cause: |\[cause\]: )\[?(${CLASS})\b|\.py:\d+: (\w+)$(?![^])`,
  "m",
);

const CRASH =
  /^(?:(?:unknown file\s+)?(?:unknown )?(?:C\+\+|SEH) exception|(?:unexpected|uncaught|unhandled) exception|exception\b|panic: |fatal error: |test abort|seg(?:mentation )?fault|(?:(?:sub)?process )?aborted|bus error|illegal|SIG[A-Z]{3,4}\b)|\b(?:(?:killed|terminated|aborted|died|crashed|exited) (?:by|with|from|on|due to)|received|caught|fatal) (?:fatal )?(?:signal\b|SIG[A-Z]{3,4}\b)|^signal\b/i;
const TIMEOUT = /^(?:[\w.]*\.TestTimedOutException|testTimeoutFailure|(?:test )?timeout)$/i;
const TIMEOUT_MESSAGE =
  /^(?:(?:Error: )?(?:thrown: ")?(?:Exceeded timeout of|Timeout of \d+ms exceeded|Test timed out)|(?:Failed: )?Timeout(?:$| \(?>)|\S+\(.*\) timed out after \d|panic: test timed out)/i;
const HOOK = /^(?:hookFailed$|failed on (?:setup|teardown) with)/;

export function classifyFailure({ element, type: stated, message, details }: JUnitFailure): TestFailure {
  // Some writers leave the message out, or make it a word that says nothing.
  const text = /^(|failed|failure|error)$/i.test(message.trim()) ? details || message : message;
  const named = new RegExp(`^${CLASS}$`).test(stated) || CHECK.test(stated) || /^([a-z_]\w*\.)+[A-Z]/.test(stated);
  const [, inCause, inTrace] = CLASS_IN_DETAILS.exec(details) ?? [];
  const type = named ? stated : inCause ?? inTrace ?? LEADING_CLASS.exec(text.trimStart())?.[1] ?? "";
  const causes = text === details ? [] : details.match(/^Caused by: .*/gm) ?? [];
  const failure = (kind: FailureKind) => ({ kind, type: type || stated, message: [text, ...causes].join("\n") });

  if (TIMEOUT.test(stated) || TIMEOUT_MESSAGE.test(text)) return failure("timeout");
  if (HOOK.test(stated) || HOOK.test(text)) return failure("hook");
  if (element === "error") return failure("error");
  // Jest's matchers throw a plain `Error`.
  if (CHECK.test(type) || /^(Error: )?expect\(/.test(text)) return failure("assertion");
  const crashed = CRASH.test(stated) || CRASH.test(text.trimStart()) || /^panic: /m.test(text);
  return failure(type || crashed ? "error" : "assertion");
}
