// Undoes what tests register with Vitest itself, whose modules stay loaded.
import type { StateGuard } from "../../js/isolation/state_guard.ts";
import type { ModuleRunner } from "../types.ts";

interface Serializer {
  test(value: unknown): boolean;
  serialize?(...parameters: unknown[]): string;
  print?(...parameters: unknown[]): string;
}

/** The module `vitest`. */
export interface TestApi {
  vi: Record<"useRealTimers" | "restoreAllMocks" | "unstubAllGlobals" | "unstubAllEnvs", () => void>;
  expect: { not: object; getState(): object; addSnapshotSerializer(serializer: Serializer): void };
  chai: { Assertion: { prototype: object }; assert: object; expect: object; config: object; util: object };
}

const registry = (name: string) => Reflect.get(globalThis, Symbol.for(name));

export class VitestState {
  readonly #api: TestApi;
  readonly #runner: ModuleRunner;
  #serializers: { serializer?: Serializer }[] = [];

  /** `serializerFiles` are the config's, which Vitest imports and registers for each test file. */
  constructor(api: TestApi, runner: ModuleRunner, serializerFiles: string[]) {
    this.#api = api;
    this.#runner = runner;
    const add = api.expect.addSnapshotSerializer;
    // A test's own `expect` starts as a copy of Chai's.
    for (const owner of [api.expect, api.chai.expect]) {
      Object.assign(owner, {
        addSnapshotSerializer: (serializer: Serializer) => Reflect.apply(add, owner, [this.#revocable(serializer)]),
      });
    }
    const load = runner.import.bind(runner);
    runner.import = async (id, options) => {
      const module = await load(id, options);
      if (!serializerFiles.includes(id) || !module.default) return module;
      return { default: this.#revocable(module.default as Serializer) };
    };
  }

  /** Has `guard` take back added matchers, equality testers and Chai plug-ins. */
  guardWith(guard: StateGuard): void {
    const { vi, expect, chai } = this.#api;
    const matchers = registry("$$jest-matchers-object");
    const ofExpect = [expect, expect.not, expect.getState(), registry("asymmetric-matchers-object")];
    const ofChai = [chai.Assertion.prototype, chai.assert, chai.expect, chai.config, chai.util];
    for (const object of [vi, ...ofExpect, ...ofChai, matchers.matchers, matchers.customEqualityTesters]) {
      guard.guard(object);
    }
  }

  reset(): void {
    const { vi } = this.#api;
    vi.useRealTimers();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    for (const slot of this.#serializers.splice(0)) slot.serializer = undefined;
    const { mocker } = this.#runner;
    mocker.reset();
    // Vitest 4 keeps a `vi.doMock` that no import has followed.
    mocker.constructor.pendingIds.length = 0;
  }

  /** Vitest cannot remove a serializer, so it gets one that stops matching. */
  #revocable(serializer: Serializer): Serializer {
    const slot: { serializer?: Serializer } = { serializer };
    const method = typeof serializer.serialize === "function" ? "serialize" : "print";
    this.#serializers.push(slot);
    return {
      test: (value) => slot.serializer?.test(value) ?? false,
      [method]: (...parameters: unknown[]) => slot.serializer![method]!(...parameters),
    };
  }
}
