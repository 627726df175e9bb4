// A reporter cannot tell which file a test belongs to or when it runs, nor pick tests by their full names. The tests
// themselves can, and `async_hooks` hands them out.
import { createHook } from "node:async_hooks";
import type { Recorder } from "./recorder.ts";
import type { Test } from "./types.ts";

/** Calls back with the prototype of node:test's tests, as soon as there is one. */
export function onTestPrototype(callback: (prototype: Test) => void): void {
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== "Test" || !("createSubtest" in resource)) return;
      hook.disable();
      let prototype = resource;
      while (!Object.hasOwn(prototype, "createSubtest")) prototype = Object.getPrototypeOf(prototype);
      callback(prototype as Test);
    },
  }).enable();
}

/** Has the tests report to the recorder of the moment. */
export function observe(prototype: Test, recorder: () => Recorder): void {
  const { createSubtest, run, runHook, postRun } = prototype;
  prototype.createSubtest = function (factory, name, options, ...rest) {
    if (recorder().admits(this, name, options)) return createSubtest.call(this, factory, name, options, ...rest);
    return { root: this.root, start: () => Promise.resolve() };
  };
  prototype.run = function (...parameters) {
    recorder().starting(this);
    const result = run.apply(this, parameters);
    if (this === recorder().root) result.then(() => recorder().onAllDone());
    return result;
  };
  prototype.runHook = function (name, parameters) {
    const result = runHook.call(this, name, parameters);
    result.catch((error) => recorder().hookFailed(parameters.ctx.signal, name, error));
    return result;
  };
  prototype.postRun = function (...parameters) {
    recorder().ended(this);
    postRun.apply(this, parameters);
  };
}
