import { syncBuiltinESMExports } from "node:module";
import type { Server } from "node:net";
import process from "node:process";
import { familyOf, hiddenIntrinsics, watchCoreModules } from "./built_ins.ts";
import { ProcessSnapshot } from "./process_snapshot.ts";
import { PropertySnapshot } from "./property_snapshot.ts";
import { TimerTracker } from "./timer_tracker.ts";

type Key = string | symbol;

const activeResources = process.getActiveResourcesInfo.bind(process);
const isListenerTable = (key: Key) => key === "_events" || key === "_eventsCount";
const isStreamState = (key: Key) => key !== "write" && key !== "isTTY" && key !== "columns";

/** Node's `fetch` defines this for good when it is first used. A mock in its place is a leftover. */
function isOwnDispatcher(key: Key): boolean {
  return typeof key === "symbol" && key.description?.startsWith("undici.globalDispatcher") === true &&
    /^(Agent|Dispatcher1Wrapper)$/.test(Reflect.get(globalThis, key)?.constructor?.name);
}

/**
 * Undoes what a run left in the process. Construct it once the framework is loaded, and after any `ModuleReset`.
 * Under `ISOLATION_ARGUMENTS` it guards every core module that gets loaded; otherwise the often mocked ones.
 */
export class StateGuard {
  readonly #timers = new TimerTracker();
  readonly #process = new ProcessSnapshot();
  readonly #guarded = new Set<object>();
  readonly #snapshots: PropertySnapshot[] = [];
  readonly #coreModules = new Map<string, PropertySnapshot | undefined>();
  readonly #servers = new Set<Server>();
  readonly #resources = activeResources();

  constructor() {
    this.guard(Object.prototype);
    this.guard(process, isListenerTable);
    this.guard(process.stdout, isStreamState);
    this.guard(process.stderr, isStreamState);
    const globals = Object.getOwnPropertyNames(globalThis).flatMap((name) => this.#globalValue(name));
    this.guard(globalThis, isOwnDispatcher);
    for (const object of [...globals.flatMap(familyOf), ...hiddenIntrinsics(), process.argv, process.execArgv]) {
      this.guard(object);
    }
    watchCoreModules((id, exports) => this.#guardCoreModule(id, exports));
  }

  /** Has `restore` put back the own properties of one more object, such as a framework's prototype. */
  guard(object: object, ignores?: (key: Key) => boolean): PropertySnapshot | undefined {
    if (this.#guarded.has(object)) return undefined;
    this.#guarded.add(object);
    const snapshot = new PropertySnapshot(object, ignores);
    this.#snapshots.push(snapshot);
    return snapshot;
  }

  /** Guards a framework's exports, with the prototypes of its classes. */
  guardLibrary(exports: unknown): void {
    for (const object of familyOf(exports)) this.guard(object);
  }

  /** Whether a timer, a handle or a request is pending that would keep a new process from ending. */
  isBusy(): boolean {
    const expected = [...this.#resources];
    return activeResources().some((type) => !expected.includes(type) || !expected.splice(expected.indexOf(type), 1));
  }

  /**
   * False if something is left that cannot be undone: a frozen built-in, an open server, a running child process.
   * A handle that is closing counts as open until the event loop has turned.
   */
  restore(): boolean {
    let restored = true;
    // Nothing else can be trusted to work until the built-ins are back.
    for (let index = 0; index < this.#snapshots.length; index++) {
      if (!this.#snapshots[index].restore()) restored = false;
    }
    if (!restored) return false;
    if ([...this.#coreModules.values()].some((snapshot) => snapshot?.changed)) syncBuiltinESMExports();
    this.#timers.cancelAll();
    this.#process.restore();
    const listening = [...this.#servers].some((server) => server.listening);
    this.#servers.clear();
    // Loading `domain` rewires the handling of errors for good.
    return !listening && !this.isBusy() && !this.#coreModules.has("domain");
  }

  /** Node loads many globals on first use, which is slow, so those are guarded from then on. */
  #globalValue(name: string): unknown[] {
    const { value, get, set, configurable } = Object.getOwnPropertyDescriptor(globalThis, name)!;
    if (!get || !configurable) return [value];
    let known = false;
    const guarded = () => {
      const loaded = get.call(globalThis);
      if (!known) this.guardLibrary(loaded);
      known = true;
      return loaded;
    };
    Object.defineProperty(globalThis, name, { get: guarded, set });
    return [];
  }

  #guardCoreModule(id: string, exports: object): void {
    if (this.#coreModules.has(id)) return;
    if (id === "net") this.#watchServers((exports as { Server: typeof Server }).Server.prototype);
    this.#coreModules.set(id, this.guard(exports));
    this.guardLibrary(exports);
    if (id === "module") this.guard(Reflect.get(exports, "_extensions"));
  }

  /** A server that does not keep the process alive still holds its port. */
  #watchServers(prototype: Server): void {
    prototype.unref = new Proxy(prototype.unref, {
      apply: (unref, server) => {
        this.#servers.add(server);
        return unref.call(server);
      },
    });
  }
}
