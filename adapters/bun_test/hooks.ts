// Bun reports the error of a hook around a test as that test's own, so each such hook is wrapped as it is declared.
import { createRequire } from "node:module";
import { type Callable, standIn, watched, watching } from "../js/hook_watch.ts";

const require = createRequire(import.meta.url);
const hookErrors = new Set<unknown>();
const note = (thrown: unknown) => void hookErrors.add(thrown);

/** Bun's `node:test` is written in JavaScript, and runs every hook from this function. */
const NODE_HOOK_FRAME = /^\s*at (async )?runHook \(node:test:/m;

export function isFromHook(thrown: unknown): boolean {
  return hookErrors.has(thrown) || NODE_HOOK_FRAME.test(String((thrown as Error | undefined)?.stack));
}

/** Call it before any test file loads. Bun's globals, and its `@jest/globals`, are those of `bun:test`. */
export function watchHooks(): void {
  // Bun reads from a function's own source which of Vitest's fixtures it wants, and no wrapper has that source.
  watchDeclared(require("vitest"), (hook) => hook.length === 0 ? withCleanup(hook) : hook);
  watchDeclared(require("bun:test"), withCallback);
  watchDeclared(require("node:test"), withCallback);
}

function watchDeclared(api: Record<string, Callable | undefined>, watch: (hook: Callable) => Callable): void {
  for (const kind of ["beforeEach", "afterEach", "aroundEach", "onTestFinished"]) {
    const declare = api[kind];
    if (declare) {
      api[kind] = (hook, ...rest) => declare(typeof hook === "function" ? watch(hook as Callable) : hook, ...rest);
    }
  }
}

/** A hook may fail by handing an error to its callback. */
function withCallback(hook: Callable): Callable {
  const noting = (done: unknown) =>
    typeof done !== "function" ? done : (error: unknown) => {
      if (error) note(error);
      return done(error);
    };
  return standIn(hook, (self, parameters) => watching(() => hook.apply(self, parameters.map(noting)), note));
}

/** A hook of Vitest's may give the function that undoes it. */
function withCleanup(hook: Callable): Callable {
  return standIn(hook, (self, parameters) => {
    const result = watching(() => hook.apply(self, parameters), note);
    return result instanceof Promise ? result.then((cleanup) => watched(cleanup, note)) : watched(result, note);
  });
}
