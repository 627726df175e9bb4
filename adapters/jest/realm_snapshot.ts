import vm from "node:vm";
import { familyOf, hiddenIntrinsics } from "../js/isolation/built_ins.ts";
import { PropertySnapshot } from "../js/isolation/property_snapshot.ts";

/** The globals and built-ins of one `vm` context, and whatever else is added, as they were. */
export class RealmSnapshot {
  readonly #snapshots = new Map<object, PropertySnapshot>();

  constructor(context: vm.Context) {
    const global: typeof globalThis = vm.runInContext("globalThis", context);
    const values = Object.values(Object.getOwnPropertyDescriptors(global)).map((descriptor) => descriptor.value);
    // What the context shares with the process, such as `Buffer`, is in the care of the process's own guard.
    const own = values.filter((value) => value instanceof global.Object || value === global.Object.prototype);
    for (const object of [global.Object.prototype, global, ...own.flatMap(familyOf), ...hiddenIntrinsics(global)]) {
      this.add(object);
    }
  }

  /** Adds an object and, down to `depth`, the plain data in it. */
  add(value: unknown, depth = 0): void {
    if (value === null || (typeof value !== "object" && typeof value !== "function")) return;
    if (!this.#snapshots.has(value)) this.#snapshots.set(value, new PropertySnapshot(value));
    if (depth === 0) return;
    for (const key of Reflect.ownKeys(value)) {
      const child = Reflect.getOwnPropertyDescriptor(value, key)!.value;
      if (typeof child === "object") this.add(child, depth - 1);
    }
  }

  /** False if a change is permanent. */
  restore(): boolean {
    let restored = true;
    for (const snapshot of this.#snapshots.values()) restored = snapshot.restore() && restored;
    return restored;
  }
}
