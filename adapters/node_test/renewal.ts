// node:test keeps one tree of tests for the life of a process. Evaluating its own modules again gives a new one.
import { createRequire } from "node:module";
import { coreModule, esmLoader, internal } from "../js/isolation/internals.ts";
import type { Test } from "./types.ts";

const require = createRequire(import.meta.url);
const RUNNER = "internal/test_runner";
const EXTRAS = ["snapshot", "assert"].filter((name) => name in require("node:test"));

/** Gives each test file a node:test that no other has used. */
export class Renewal {
  readonly #onTestClass: (prototype: Test) => void;
  readonly #always = ["test", `${RUNNER}/harness`].map(coreModule);
  /** These are costlier, and hold state only once snapshots or assertions of the file's own are in use. */
  readonly #seldom = ["test", "runner", ...EXTRAS].map((name) => coreModule(`${RUNNER}/${name}`));
  #isSeldomUsed = true;

  constructor(onTestClass: (prototype: Test) => void) {
    this.#onTestClass = onTestClass;
    // Nothing reads the stream of results, so no reporter is set up.
    const utilities = internal<{ parseCommandLine(): object }>("test_runner/utils");
    Object.assign(utilities, { setupTestReporters: () => Promise.resolve() });
    Object.assign(utilities.parseCommandLine(), { setup: () => Promise.resolve() });
    this.renew();
  }

  /** Undoes what the last file did through `mock`. */
  resetMocks(): void {
    require("node:test").mock.reset();
  }

  renew(): void {
    const all = this.#isSeldomUsed;
    for (const module of all ? [...this.#always, ...this.#seldom] : this.#always) {
      Object.assign(module, { loaded: false, exports: {}, module: undefined });
    }
    Map.prototype.delete.call(esmLoader().loadCache, "node:test");
    this.#isSeldomUsed = false;
    if (all) this.#watchSeldom();
  }

  #watchSeldom(): void {
    this.#onTestClass(internal<{ Test: { prototype: Test } }>("test_runner/test").Test.prototype);
    const note = (owner: object, name: string) =>
      Reflect.set(
        owner,
        name,
        new Proxy(Reflect.get(owner, name), {
          apply: (original, self, parameters) => {
            this.#isSeldomUsed = true;
            return Reflect.apply(original, self, parameters);
          },
        }),
      );
    for (const { id } of this.#seldom) {
      const exports = require(id);
      if (exports.SnapshotManager) note(exports.SnapshotManager.prototype, "resolveSnapshotFile");
      for (const name of ["register", "setDefaultSnapshotSerializers", "setResolveSnapshotPath"]) {
        if (name in exports) note(exports, name);
      }
    }
  }
}
