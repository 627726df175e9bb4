// Stands in for `Deno.test` in a worker, where Deno's own does nothing. It runs tests, steps and hooks that take their
// plain course, and gives up on everything else, which a new `deno test` then judges.
import type { Definition } from "../definition.ts";
import { type Hook, HOOKS } from "../recorder.ts";

/** The reason `lasts` if it is how the tests are written, and not what a fault made them do. */
export type GiveUp = (reason: string, lasts?: boolean) => never;

/** Starts the message of the error that giving up throws. */
export const GAVE_UP = "Heni must run this in a new process: ";

/** A test or a step that has started. */
interface Scope {
  parent?: Scope;
  definition: Definition;
  running: Set<Scope>;
  ended: boolean;
  stepFailed: boolean;
}

const UNSUPPORTED = ["sanitizeOps", "sanitizeResources", "permissions", "timeout", "repeats"];

// Tests stub globals, and faults pollute them.
const runtime = Deno;
const origin = () => runtime.mainModule;

export class Runner {
  readonly #tests: Definition[] = [];
  readonly #hooks: Record<Hook, (() => unknown)[]> = { beforeAll: [], beforeEach: [], afterEach: [], afterAll: [] };
  readonly #giveUp: GiveUp;

  constructor(giveUp: GiveUp) {
    this.#giveUp = giveUp;
  }

  /** What to put in the place of `Deno.test`, for `observe` to wrap. */
  standIn(): unknown {
    const register = (definition: Definition) => {
      if (!definition?.name || !definition.fn) this.#giveUp("Deno would refuse a call of Deno.test");
      this.#tests.push(definition);
    };
    const hooks = HOOKS.map((kind) => [kind, (hook: () => unknown) => void this.#hooks[kind].push(hook)]);
    const sanitizer = (options: { ops?: boolean; resources?: boolean }) => {
      if (options.ops || options.resources) this.#giveUp("a test file turns sanitizers on", true);
    };
    return Object.assign(register, Object.fromEntries(hooks), { sanitizer });
  }

  /** `turn` lets the event loop run once, as Deno does between tests. */
  async run(turn: () => Promise<void>): Promise<void> {
    const only = this.#tests.filter((test) => test.only);
    const tests = (only.length > 0 ? only : this.#tests).filter((test) => !test.ignore);
    if (this.#tests.length === 0) return;
    await this.#runHooks(this.#hooks.beforeAll);
    for (let index = 0; index < tests.length; index++) {
      const option = UNSUPPORTED.find((name) => Reflect.get(tests[index], name));
      if (option) this.#giveUp(`a test sets ${option}`, true);
      await this.#runHooks(this.#hooks.beforeEach);
      await this.#run(tests[index]);
      await this.#runHooks(this.#hooks.afterEach.toReversed());
      await turn();
    }
    await this.#runHooks(this.#hooks.afterAll.toReversed());
  }

  async #runHooks(hooks: (() => unknown)[]): Promise<void> {
    try {
      for (let index = 0; index < hooks.length; index++) await hooks[index]();
    } catch {
      this.#giveUp("a hook failed");
    }
  }

  async #run(definition: Definition, parent?: Scope, outer?: Deno.TestContext): Promise<boolean> {
    const scope: Scope = { parent, definition, running: new Set(), ended: false, stepFailed: false };
    parent?.running.add(scope);
    if (this.#overlaps(scope)) this.#giveUp("steps with sanitizers overlap");
    let passed = true;
    try {
      await definition.fn(this.#context(scope, outer));
    } catch {
      passed = false;
    }
    if (scope.running.size > 0) this.#giveUp("a test ended before its steps");
    if (runtime.exitCode !== 0) this.#giveUp("a test set an exit code");
    scope.ended = true;
    parent?.running.delete(scope);
    passed &&= !scope.stepFailed;
    if (parent && !passed) parent.stepFailed = true;
    return passed;
  }

  /** Deno lets steps run at the same time only if none of them has a sanitizer. */
  #overlaps(scope: Scope): boolean {
    const others: Scope[] = [];
    for (let each = scope; each.parent; each = each.parent) {
      others.push(...[...each.parent.running].filter((other) => other !== each));
    }
    const sanitizes = ({ definition }: Scope) =>
      definition.sanitizeExit || definition.sanitizeOps || definition.sanitizeResources;
    return others.length > 0 && [scope, ...others].some(sanitizes);
  }

  #context(scope: Scope, parent?: Deno.TestContext): Deno.TestContext {
    if (!scope.parent && !("sanitizeExit" in scope.definition)) scope.definition.sanitizeExit = true;
    const context = {
      name: scope.definition.name,
      parent,
      origin: origin(),
      assertSnapshot: () => this.#giveUp("a test uses Deno's own snapshots", true),
      step: async (step: Definition) => {
        if (scope.ended || !step?.fn) this.#giveUp("Deno would refuse a step");
        if (step.ignore) return false;
        return await this.#run(
          { ...step, sanitizeExit: step.sanitizeExit ?? scope.definition.sanitizeExit },
          scope,
          context,
        );
      },
    } as unknown as Deno.TestContext;
    // Deno escapes them in `name`, by which snapshots are filed.
    if (/\p{Cc}/u.test(context.name)) {
      Object.defineProperty(context, "name", { get: () => this.#giveUp("a name holds control characters", true) });
    }
    return context;
  }
}
