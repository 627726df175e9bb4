// This runs while built-ins may be polluted or replaced, so it keeps its own, loops by index and inherits nothing.
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { setPrototypeOf } = Reflect;
const { is, hasOwn } = Object;

const ACCESSOR = Symbol();

type Key = string | symbol;

/** The own properties and the prototype of one object, as they were. */
export class PropertySnapshot {
  readonly #object: object;
  readonly #ignores: ((key: Key) => boolean) | undefined;
  readonly #prototype: object | null;
  readonly #extensible: boolean;
  readonly #keys: Key[];
  readonly #descriptors: Record<Key, PropertyDescriptor> = Object.create(null);
  readonly #values: unknown[];
  /** Whether the last `restore` found anything to undo. */
  changed = false;

  constructor(object: object, ignores?: (key: Key) => boolean) {
    this.#object = object;
    this.#ignores = ignores;
    this.#prototype = getPrototypeOf(object);
    this.#extensible = isExtensible(object);
    this.#keys = ownKeys(object).filter((key) => !ignores?.(key));
    for (const key of this.#keys) {
      const descriptor = getOwnPropertyDescriptor(object, key)!;
      setPrototypeOf(descriptor, null);
      this.#descriptors[key] = descriptor;
    }
    this.#values = this.#keys.map((key) => "value" in this.#descriptors[key] ? this.#descriptors[key].value : ACCESSOR);
  }

  /** False if a change is permanent, as when the object was frozen. */
  restore(): boolean {
    const object = this.#object;
    let restored = isExtensible(object) === this.#extensible;
    this.changed = false;
    if (getPrototypeOf(object) !== this.#prototype && !setPrototypeOf(object, this.#prototype)) restored = false;
    for (let index = 0; index < this.#keys.length; index++) {
      const key = this.#keys[index];
      const value = this.#values[index];
      if (value === ACCESSOR ? hasAccessor(object, key, this.#descriptors[key]) : hasValue(object, key, value)) {
        continue;
      }
      this.changed = true;
      if (!defineProperty(object, key, this.#descriptors[key])) restored = false;
    }
    const keys = ownKeys(object);
    if (keys.length === this.#keys.length && !this.#ignores) return restored;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      if (key in this.#descriptors || this.#ignores?.(key)) continue;
      this.changed = true;
      if (!deleteProperty(object, key)) restored = false;
    }
    return restored;
  }
}

/** Reading is several times faster than asking for a descriptor, but may meet a getter that a run installed. */
function hasValue(object: object, key: Key, value: unknown): boolean {
  try {
    return is((object as Record<Key, unknown>)[key], value) && (value !== undefined || hasOwn(object, key));
  } catch {
    return false;
  }
}

function hasAccessor(object: object, key: Key, { get, set }: PropertyDescriptor): boolean {
  const now = getOwnPropertyDescriptor(object, key);
  return now !== undefined && hasOwn(now, "get") && now.get === get && now.set === set;
}
