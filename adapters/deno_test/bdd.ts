// `node:test` and `@std/testing/bdd` run their hooks inside a test or a step, so Deno takes them for its own code.
import { watched, watching } from "../js/hook_watch.ts";
import type { Body } from "./definition.ts";
import { type FileRecorder, type Hook, HOOKS } from "./recorder.ts";

/** The module of `@std/testing/bdd` that declares its tests to Deno. */
const STD_FRAME = /((?:https?|file):\/\/.*\/_test_suite\.[jt]s):\d+:\d+\)?$/m;
const NODE_FRAME = /ext:deno_node\/testing\.ts:/;

interface StdModule {
  TestSuiteInternal: { suites: Map<symbol, { describe: Partial<Record<Hook, unknown>> }> };
}

interface NodeContext {
  name: string;
  skip(...parameters: unknown[]): unknown;
  todo(...parameters: unknown[]): unknown;
}

const isNodeContext = (store: unknown): store is NodeContext => store?.constructor?.name === "NodeTestContext";
// Imported, a `node:` module would load for every test file.
const builtIn = <T>(name: string): T | undefined => Reflect.get(globalThis, "process")?.getBuiltinModule?.(name) as T;

/** Tells a recorder what those libraries keep from Deno. */
export class BddWatch {
  readonly #recorder: FileRecorder;
  readonly #hookFailed = (thrown: unknown) => void this.#recorder.hookErrors.add(thrown);
  readonly #stdModules = new Map<string, Promise<void>>();
  #followsNode?: boolean;
  #nodeCodeStarted = false;

  constructor(recorder: FileRecorder) {
    this.#recorder = recorder;
  }

  /** `stack` is that of the call of `Deno.test` that declared `body`. */
  follow(body: Body, stack: string): Body {
    if (NODE_FRAME.test(stack) && (this.#followsNode ??= this.#watchNode())) {
      // The file's own `before` hooks run in its first test, ahead of anything that enters a context.
      return (context) => watching(() => body(context), (thrown) => this.#nodeCodeStarted || this.#hookFailed(thrown));
    }
    const url = STD_FRAME.exec(stack)?.[1];
    if (!url) return body;
    if (!this.#stdModules.has(url)) this.#stdModules.set(url, this.#watchStd(url));
    return async (context) => {
      await this.#stdModules.get(url);
      return await body(context);
    };
  }

  /** Every group keeps its hooks in a registry, and looks them up only when it runs them. */
  async #watchStd(url: string): Promise<void> {
    // In a worker, the URLs of a stack are decoded.
    const encoded = encodeURI(url).replace(/[#?]/g, encodeURIComponent);
    const loading: Promise<Partial<StdModule>> = import(url).catch(() => import(encoded)).catch(() => ({}));
    await new Promise((loaded) => addEventListener("load", loaded));
    for (const { describe } of (await loading).TestSuiteInternal?.suites.values() ?? []) {
      for (const kind of HOOKS) {
        describe[kind] &&= [describe[kind]].flat().map((hook) => watched(hook, this.#hookFailed));
      }
    }
  }

  /** Where `node:test` has `getTestContext`, it gives a hook its context by `run`, and a test's body by `enterWith`. */
  #watchNode(): boolean {
    if (!builtIn<{ getTestContext?: unknown }>("node:test")?.getTestContext) return false;
    const { prototype } = builtIn<typeof import("node:async_hooks")>("node:async_hooks")!.AsyncLocalStorage;
    const { run, enterWith } = prototype;
    const entered = (store: unknown): store is NodeContext => isNodeContext(store) && (this.#nodeCodeStarted = true);
    const [hookFailed, recorder] = [this.#hookFailed, this.#recorder];
    prototype.run = function (store: unknown, callback: () => unknown, ...rest: unknown[]) {
      return Reflect.apply(run, this, [store, entered(store) ? watched(callback, hookFailed) : callback, ...rest]);
    };
    prototype.enterWith = function (store) {
      if (entered(store)) watchSkipping(store, recorder);
      enterWith.call(this, store);
    };
    return true;
  }
}

/** Deno counts a test that skips itself as passed, whatever it goes on to throw. */
function watchSkipping(context: NodeContext, recorder: FileRecorder): void {
  for (const method of ["skip", "todo"] as const) {
    const skip = context[method];
    context[method] = (...parameters) => {
      recorder.skipRunning(context.name);
      return skip.apply(context, parameters);
    };
  }
}
