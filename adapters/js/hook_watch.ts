// Wraps hooks and fixtures where a framework reports their errors as the test's own. It imports nothing.

export type Callable = (...parameters: unknown[]) => unknown;
export type OnError = (thrown: unknown) => void;

// Tests stub globals, and faults pollute them.
const { apply, get } = Reflect;
const { Proxy } = globalThis;

/** Gives what `action` gives, and tells `onError` what it throws or rejects with. */
export function watching(action: () => unknown, onError: OnError): unknown {
  const rethrow = (thrown: unknown) => {
    onError(thrown);
    throw thrown;
  };
  try {
    const result = action() as PromiseLike<unknown> | undefined;
    return typeof result?.then === "function" ? result.then((value) => value, rethrow) : result;
  } catch (thrown) {
    return rethrow(thrown);
  }
}

/** Frameworks read a function's arity and text to learn which callback or fixtures it wants, so both are kept. */
export function standIn(original: Callable, call: (self: unknown, parameters: unknown[]) => unknown): Callable {
  return new Proxy(original, {
    apply: (_, self, parameters) => call(self, parameters),
    get: (_, key) => key === "toString" ? () => original.toString() : get(original, key),
  });
}

/** A function as one that tells `onError` of its failure. Anything else is left for the framework to judge. */
export function watched(hook: unknown, onError: OnError): unknown {
  if (typeof hook !== "function") return hook;
  return standIn(hook as Callable, (self, parameters) => watching(() => apply(hook, self, parameters), onError));
}
