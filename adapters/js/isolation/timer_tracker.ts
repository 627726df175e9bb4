import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";

const KINDS = [
  ["setTimeout", "clearTimeout"],
  ["setInterval", "clearInterval"],
  ["setImmediate", "clearImmediate"],
] as const;

const { apply } = Reflect;

/** Notes the timers that are set from now on. Node's own, and a framework's that kept the functions, stay alone. */
export class TimerTracker {
  #cancellations: (() => void)[] = [];

  constructor() {
    for (const [set, clear] of KINDS) {
      for (const owner of [globalThis, timers]) {
        const cancel = owner[clear];
        const tracked = new Proxy(owner[set], {
          apply: (original, self, parameters) => {
            const timer = apply(original, self, parameters);
            this.#cancellations[this.#cancellations.length] = () => apply(cancel, undefined, [timer]);
            return timer;
          },
        });
        Object.assign(owner, { [set]: tracked });
      }
    }
    syncBuiltinESMExports();
  }

  cancelAll(): void {
    for (const cancel of this.#cancellations.splice(0)) cancel();
  }
}
