// The objects that outlive a run because Node or the language owns them.
import { createRequire } from "node:module";
import { type CoreModule, coreModule, hasInternals, internal } from "./internals.ts";

const require = createRequire(import.meta.url);
const { getPrototypeOf, getOwnPropertyDescriptor, getOwnPropertyNames } = Object;

type Library = () => Record<string, unknown>;

const LAZY_GLOBALS: [RegExp, Library][] = [
  [
    /^(FormData|Headers|Request|Response|(Message|Close)Event|EventSource|WebSocket)$/,
    () => internal("deps/undici/undici"),
  ],
  [
    /^(Readable|Writable|Transform|Text(En|De)coder|(Dec|C)ompression)(Byte)?Stream|QueuingStrategy$/,
    () => require("node:stream/web"),
  ],
];

// Recent versions of Node load `fetch` and web streams, at 60 ms, as soon as one of their globals is so much as described.
for (const name of hasInternals ? getOwnPropertyNames(globalThis) : []) {
  const [, library] = LAZY_GLOBALS.find(([names]) => names.test(name)) ?? [];
  if (!library) continue;
  Reflect.deleteProperty(globalThis, name);
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get: () => library()[name],
    set: (value) => Reflect.defineProperty(globalThis, name, { value, writable: true, configurable: true }),
  });
}

function isObject(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

/** A property's value, unless reading it would run a getter. */
function dataOf(object: object, key: string): unknown {
  return getOwnPropertyDescriptor(object, key)?.value;
}

/** A class with its prototype, or a namespace with the classes in it. */
export function familyOf(value: unknown): object[] {
  if (!isObject(value)) return [];
  const classes = getOwnPropertyNames(value).filter((key) => /^[A-Z]/.test(key)).map((key) => dataOf(value, key));
  const prototypes = [value, ...classes].map((each) => typeof each === "function" && dataOf(each, "prototype"));
  return [value, ...prototypes].filter(isObject);
}

/** The language's objects that have no global name. */
export function hiddenIntrinsics({ Array, Int8Array, Map, Object, Set, String } = globalThis): object[] {
  const iterators = [Array, Map, Set, String].map((kind) => Reflect.construct(kind, [])[Symbol.iterator]());
  const prototypes: object[] = [...iterators, Int8Array, Int8Array.prototype].map(getPrototypeOf);
  // A path such as `toString.x` pollutes a method that every object inherits.
  const inherited = getOwnPropertyNames(Object.prototype).map((key) => dataOf(Object.prototype, key));
  return [...prototypes, getPrototypeOf(prototypes[0]), ...inherited.filter(isObject)];
}

const OFTEN_MOCKED = ["assert", "child_process", "events", "fs", "fs/promises", "module", "net", "os", "path", "util"];

/** Tells of each core module before the code that asked for it can change it. It may tell of one twice. */
export function watchCoreModules(onLoad: (id: string, exports: object) => void): void {
  if (!hasInternals) {
    for (const id of [...OFTEN_MOCKED, "timers"]) onLoad(id, require(`node:${id}`));
    return;
  }
  const prototype: CoreModule = getPrototypeOf(coreModule("events"));
  const compile = prototype.compileForPublicLoader;
  prototype.compileForPublicLoader = function () {
    const exports = compile.call(this);
    if (!this.id.startsWith("internal/")) onLoad(this.id, exports);
    return exports;
  };
  // These can be reached without being asked for.
  for (const id of ["events", "fs/promises", "module", "timers"]) require(`node:${id}`);
}
