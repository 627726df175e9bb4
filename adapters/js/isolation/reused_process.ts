import Module, { createRequire, syncBuiltinESMExports } from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { checkoutEvents } from "../checkout.ts";
import { emit } from "../events.ts";
import type { HostRequest } from "../protocol.ts";
import { closeConnections, closeIdleConnections } from "./connections.ts";
import { esmLoader } from "./internals.ts";
import { ModuleReset } from "./module_reset.ts";
import type { Preload } from "./preloads.ts";
import { settleRequireHooks } from "./require_hooks.ts";
import { StateGuard } from "./state_guard.ts";

/** Starts a program. It ends when nothing is left to do, or at once when it calls `exit`. */
export type Program = (exit: (code: number) => void) => void | Promise<void>;

// The processes and threads that tests start must get the flags of a cold run.
process.execArgv = process.execArgv.filter((flag) => !flag.startsWith("--max-semi-space-size"));

// Kept from before any test can fake it or the guard can cancel it.
const { setImmediate } = globalThis;
const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

/** Lets programs live in this process one after another, each from its preloads to its `exit` listeners. */
export class ReusedProcess {
  readonly #preloads: Preload[];
  readonly modules: ModuleReset;
  readonly #hooks: { deregister(): void }[] = [];
  readonly guard: StateGuard;
  /** Why no further run can be vouched for. */
  #unfit: string | undefined;
  /** The last program left something that could not be undone. */
  spent = false;

  /** `sample` is any one of the files that the programs will load. */
  constructor(preloads: Preload[], sample: string | undefined) {
    settleRequireHooks(sample);
    this.#preloads = preloads;
    this.#watchLoaderHooks();
    this.modules = new ModuleReset();
    this.guard = new StateGuard();
  }

  refusal({ changed }: HostRequest): string | undefined {
    const held = changed.find((path) => this.modules.holds(path));
    if (held) this.#unfit ??= `${held} cannot be reloaded`;
    return this.#unfit;
  }

  async preload(): Promise<void> {
    const base = `${process.cwd()}/`;
    for (const { kind, specifier } of this.#preloads) if (kind === "require") createRequire(base)(specifier);
    for (const { kind, specifier } of this.#preloads) {
      if (kind === "import") await esmLoader().import(specifier, pathToFileURL(base).href, Object.create(null));
    }
  }

  /** Gives the program's exit code. */
  async run(request: HostRequest, program: Program): Promise<number> {
    Object.assign(process.env, request.environment);
    const residents = process.rawListeners("exit");
    const forced = await new Promise<number | undefined>((exit) => this.#start(program, exit));
    process.exitCode = forced ?? process.exitCode;
    for (const listener of process.rawListeners("exit")) {
      if (!residents.includes(listener)) listener.call(process, Number(process.exitCode ?? 0));
    }
    const code = Number(process.exitCode ?? 0);
    if (forced !== undefined) await this.#silence();
    if (!this.guard.restore()) this.spent = true;
    emit(request, ...checkoutEvents(request, this.modules.loaded()));
    for (const hooks of this.#hooks.splice(0)) hooks.deregister();
    this.modules.reset();
    return code;
  }

  /** Tell it when the tests are done, so that it need not wait for what is bound to happen. */
  async windDown(): Promise<void> {
    await nextTurn();
    closeIdleConnections();
  }

  /** The host holds no handle of its own, so Node says when the program has nothing left to do. */
  #start(program: Program, end: (code?: number) => void): void {
    const exit = (code?: number) => {
      process.off("beforeExit", onIdle);
      end(code);
    };
    // The program's own listeners may find more to do.
    const onIdle = async () => {
      await nextTurn();
      if (!this.guard.isBusy()) exit();
    };
    process.on("beforeExit", onIdle);
    setImmediate(() => program(exit));
  }

  /** What a program still had under way when it ended at once must not reach the next. */
  async #silence(): Promise<void> {
    this.guard.restore();
    process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
    await nextTurn();
    closeConnections();
    // A handle is gone in the turn after the one that closes it.
    await nextTurn().then(nextTurn);
  }

  #watchLoaderHooks(): void {
    const loader = Module as unknown as Record<string, (...parameters: unknown[]) => unknown>;
    const { register, registerHooks } = loader;
    loader.register = (...parameters) => {
      this.#unfit ??= "a run registers loader hooks, which cannot be removed";
      return register(...parameters);
    };
    if (registerHooks) {
      loader.registerHooks = (hooks) =>
        this.#hooks[this.#hooks.length] = registerHooks(hooks) as { deregister(): void };
    }
    syncBuiltinESMExports();
  }
}
