// This runs while built-ins may be polluted or replaced, so it keeps its own, loops by index and inherits nothing.
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { setPrototypeOf } = Reflect;
const { is, hasOwn } = Object;

type Key = string | symbol;

/** The own properties and the prototype of one object, as they were. */
export class PropertySnapshot {
  readonly #object: object;
  readonly #ignores: ((key: Key) => boolean) | undefined;
  readonly #prototype: object | null;
  readonly #extensible: boolean;
  readonly #keys: Key[];
  readonly #descriptors: Record<Key, PropertyDescriptor> = Object.create(null);
  readonly #count: number;
  /** Whether the last `restore` found anything to undo. */
  changed = false;

  constructor(object: object, ignores?: (key: Key) => boolean) {
    this.#object = object;
    this.#ignores = ignores;
    this.#prototype = getPrototypeOf(object);
    this.#extensible = isExtensible(object);
    const keys = ownKeys(object);
    this.#count = keys.length;
    this.#keys = keys.filter((key) => !ignores?.(key));
    for (const key of this.#keys) {
      const descriptor = getOwnPropertyDescriptor(object, key)!;
      setPrototypeOf(descriptor, null);
      this.#descriptors[key] = descriptor;
    }
  }

  /** False if a change is permanent, as when the object was frozen. */
  restore(): boolean {
    const object = this.#object;
    let restored = isExtensible(object) === this.#extensible;
    this.changed = false;
    if (getPrototypeOf(object) !== this.#prototype && !setPrototypeOf(object, this.#prototype)) restored = false;
    for (let index = 0; index < this.#keys.length; index++) {
      const key = this.#keys[index];
      if (isSame(this.#descriptors[key], getOwnPropertyDescriptor(object, key))) continue;
      this.changed = true;
      if (!defineProperty(object, key, this.#descriptors[key])) restored = false;
    }
    const keys = ownKeys(object);
    if (keys.length === this.#count && !this.#ignores) return restored;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      if (key in this.#descriptors || this.#ignores?.(key)) continue;
      this.changed = true;
      if (!deleteProperty(object, key)) restored = false;
    }
    return restored;
  }
}

function isSame(before: PropertyDescriptor, now: PropertyDescriptor | undefined): boolean {
  if (now === undefined || now.configurable !== before.configurable || now.enumerable !== before.enumerable) {
    return false;
  }
  if (before.writable === undefined) return hasOwn(now, "get") && now.get === before.get && now.set === before.set;
  return now.writable === before.writable && is(now.value, before.value);
}
