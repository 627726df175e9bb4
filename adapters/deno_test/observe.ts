// Runs before each test file, in its isolate, and puts a recorder between the file and `Deno.test`. It needs no
// permission, and imports no `node:` module, which would double the cost of a test file.
import { replayFastCheck } from "../js/fast_check.ts";
import type { RunRequest, TestName } from "../js/protocol.ts";
import { ReachRecorder } from "../js/reach.ts";
import { BddWatch } from "./bdd.ts";
import { type Definition, definitionOf, eachCalls } from "./definition.ts";
import type { Note } from "./notes.ts";
import { FileRecorder, HOOKS } from "./recorder.ts";

/** What the test files of one run share. */
export interface Notebook {
  write(note: Note): void;
  /** Whether a selected test has failed in a run that may stop there. */
  bailed: boolean;
  bail(): void;
}

const LOCATION = Symbol.for("Deno.test.location");

/** `writable` is a directory that even a test with permissions of its own must be able to write. */
export function observe(request: RunRequest, notebook: Notebook, writable?: string): void {
  const origin = Deno.mainModule;
  const file = decodeURIComponent(new URL(origin).pathname);
  const selected = request.files?.find(({ path }) => path === file)?.tests;
  const selectedTests = selected && new Set(selected.map(([name]) => name));
  const isSelected = ({ names }: TestName) =>
    selected?.some((wanted) => wanted.every((name, depth) => name === names[depth])) ?? true;

  const write = (note: Note) => {
    notebook.write(note);
    if (request.bail && !notebook.bailed && note.type === "test" && note.error && isSelected(note)) notebook.bail();
  };
  const recorder = new FileRecorder(file, write, request.reach ? new ReachRecorder(globalThis) : undefined);
  const bdd = new BddWatch(recorder);

  write({ type: "begin", version: `deno/${Deno.version.deno}` });
  write({ type: "file", file, stage: "started" });
  addEventListener("load", () => {
    write({ type: "file", file, stage: "loaded" });
    recorder.noteOutsideReach();
  });
  addEventListener("unload", () => recorder.noteOutsideReach());
  addEventListener("error", (event) => void recorder.unhandled.add(event.error));
  addEventListener("unhandledrejection", (event) => void recorder.unhandled.add(event.reason));
  replayFastCheck(globalThis, request);

  const native = Deno.test;
  const register = (call: unknown[], overrides: Partial<Definition>): void => {
    const given = definitionOf(call);
    if (!given) return Reflect.apply(native, Deno, call);
    const definition = { ...given, ...overrides };
    // `--doc` names an example after its URL, which differs from one workspace to the next.
    if (definition.name === origin) definition.name = new URL(origin).hash || origin;
    if (notebook.bailed || selectedTests?.has(definition.name) === false) {
      // An `only` still keeps the selected tests from running.
      if (!definition.only) return;
      definition.ignore = true;
    }
    const stack = String(new Error().stack);
    const body = recorder.test({ ...definition, fn: bdd.follow(definition.fn, stack) });
    const fn = (context: Deno.TestContext) => notebook.bailed ? undefined : body(context);
    native({
      ...definition,
      ...{ retry: 0, sanitizeOnly: false },
      permissions: writable ? alsoWriting(definition.permissions, writable) : definition.permissions,
      fn: Object.assign(fn, { [LOCATION]: placeIn(origin, stack) }),
    } as Deno.TestDefinition);
  };
  const variant = (overrides: Partial<Definition>) =>
    Object.assign((...call: unknown[]) => register(call, overrides), {
      each: (rows: unknown[]) => (...call: unknown[]) => {
        for (const rowCall of eachCalls(rows, call)) register(rowCall, overrides);
      },
    });
  const hooks = HOOKS.filter((kind) => kind in native).map((kind) => [
    kind,
    (body: () => unknown) =>
      notebook.bailed ? undefined : native[kind](typeof body === "function" ? recorder.hook(kind, body) : body),
  ]);
  const plain = variant({});
  const variants = { each: plain.each, only: variant({ only: true }), ignore: variant({ ignore: true }) };
  Object.assign(Deno, { test: Object.assign(plain, native, variants, Object.fromEntries(hooks)) });
}

/** Where the test file declared the test, or else Deno's report would point at this module. */
function placeIn(origin: string, stack: string): string {
  const frame = stack.split("\n").find((line) => line.includes(`${origin}:`));
  return origin + (frame?.match(/:\d+:\d+(?=\)?$)/)?.[0] ?? ":1:1");
}

function alsoWriting(permissions: Deno.PermissionOptions | undefined, directory: string) {
  if (!permissions || permissions === "inherit") return permissions;
  const own = permissions === "none" ? {} : permissions;
  return { ...own, write: Array.isArray(own.write) ? [...own.write, directory] : own.write || [directory] };
}
