// The format does not mark a failure in a set-up or tear-down method, but its message or its stack trace often shows one.
import type { JUnitCase, JUnitFailure } from "./reader.ts";

/** How node:test, pytest, NUnit and MSTest word it. */
const WORDINGS = [
  /^hookFailed$/,
  /^failed on (setup|teardown) with/,
  /^(OneTime)?(SetUp|TearDown) ?: /,
  /^(Initialization|TestCleanup) method \S+ threw exception/,
];

/** Frames through which a framework calls hooks, and nothing else. */
const HOOK_FRAMES = [
  /^\s*at .*org\.junit\.jupiter\.engine\..*\.(invoke|intercept)(Before|After)(Each|All)Methods?\(/m,
  /^\s*at .*org\.junit\.internal\.runners\.statements\.Run(Befores|Afters)\.invokeMethod\(/m,
  /^\s*at .*org\.testng\..*\.invokeConfigurationMethod\(/m,
  /^\s*at _callCircusHook /m,
  /^\s*at Hook\.(Runnable\.)?run /m,
];

/** Python's outermost frame, and pytest's first excerpt of source. */
const UNITTEST_HOOK =
  /^(Traceback \(most recent call last\):\r?\n {2}File ".*", line \d+, in |self = <.* testMethod=.*>\s+(async )?def )(async[ST]|[st])(etUp|earDown)\b/;

/** A method that the JVM called by reflection, as frameworks do. */
const INVOKED =
  /^\s*at (?:\S*\/)?([\w.$]+)\.([\w$]+)\(.*\)\r?\n\s*at (?:\S*\/)?(?:java\.lang|jdk\.internal|sun)\.reflect\./gm;
const HOOK_NAME = /^(set_?up|tear_?down|before|after|init|clean_?up)/i;

/** The entry that Mocha, Gradle or Surefire adds for a hook, named after the hook or not at all. */
const HOOK_ENTRY = /"(?:before|after) (?:each|all)" hook|^(?:classMethod|executionError|)$/;

/** The test's class and name, as the report gives them. */
export interface TestLabel {
  className?: string;
  name: string;
}

/**
 * Some writers give a failed hook an entry of its own, which a narrowed selection would not judge. It is laid on the
 * tests that failed beside it: under pytest the one of its name, and elsewhere those of its class.
 */
export function withHooksFolded(cases: JUnitCase[]): JUnitCase[] {
  const key = ({ attributes }: JUnitCase, name?: string) => JSON.stringify([attributes.classname, name]);
  const hooks = new Map<string, JUnitFailure>();
  for (const each of cases) {
    const { name, failure } = each;
    if (failure?.message.startsWith("failed on teardown with")) hooks.set(key(each, name), failure);
    else if (failure && HOOK_ENTRY.test(name)) hooks.set(key(each), { ...failure, type: "hookFailed" });
  }
  return cases.map((each) => {
    const failure = each.failure && (hooks.get(key(each, each.name)) ?? hooks.get(key(each)));
    return failure ? { ...each, failure } : each;
  });
}

export function isHookFailure({ type, message, details }: JUnitFailure, test: TestLabel): boolean {
  return WORDINGS.some((wording) => wording.test(type) || wording.test(message.trimStart() || details)) ||
    HOOK_FRAMES.some((frame) => frame.test(details)) || UNITTEST_HOOK.test(details) ||
    invokesOtherMethod(details, test);
}

/** JUnit 5.10 and later prune their own frames, and leave the method of the test's class that they called. */
function invokesOtherMethod(details: string, { className = "", name }: TestLabel): boolean {
  const [trace] = details.split(/^\s*(?:Caused by|Suppressed): /m, 1);
  const [, owner, method] = [...trace.matchAll(INVOKED)].findLast(([, owner]) => !owner.includes(".reflect.")) ?? [];
  if (!method || name.includes(method)) return false;
  // Any other name may be the test's display name, which says nothing of its method.
  const namesMethod = /^[a-z_][\w$]*\([\w$.,[\] ]*\)/.test(name);
  const isOwnClass = `${className}$`.startsWith(`${owner}$`);
  return namesMethod
    ? isOwnClass || HOOK_NAME.test(method)
    : /^[a-z_][\w$]*(\[.*\])?$/.test(name) && HOOK_NAME.test(method);
}
