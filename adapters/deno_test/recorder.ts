// Follows the tests, steps and hooks of one test file.
import { errorFacts } from "../js/error_facts.ts";
import type { ErrorFacts } from "../js/protocol.ts";
import type { ReachRecorder } from "../js/reach.ts";
import { type Body, type Definition, definitionOf } from "./definition.ts";
import type { Note, TestNote } from "./notes.ts";

export const HOOKS = ["beforeAll", "beforeEach", "afterEach", "afterAll"] as const;
export type Hook = (typeof HOOKS)[number];

/** Leaves room in `order` for a test's steps. */
const MOST_STEPS = 2 ** 24;

/** The checks that Deno's `node:test` makes for a test: `t.plan` and `expectFailure`. */
const NODE_CHECK = /^(plan expected \d|test was expected to fail)/;

interface Entry {
  note: TestNote;
  parent?: Entry;
  stepFailed?: boolean;
  skippedItself?: boolean;
}

export class FileRecorder {
  /** Errors that reached the global handlers. Deno's `node:test` blames them on the running test. */
  readonly unhandled = new Set<unknown>();
  /** Errors of hooks that a library runs inside a test or a step. */
  readonly hookErrors = new Set<unknown>();
  readonly #file: string;
  readonly #write: (note: Note) => void;
  readonly #reach?: ReachRecorder;
  readonly #tests: { entry: Entry; definition: Definition }[] = [];
  /** By `order`, so that a repeated test finds its steps again. */
  readonly #steps = new Map<number, Entry>();
  readonly #stepMethods = new WeakMap<Deno.TestContext, Deno.TestContext["step"]>();
  readonly #running = new Set<Entry>();
  #nextOrder = 0;
  #latest?: Entry;
  /** A `beforeEach` failed, so the `afterEach` that follows is not the latest test's. */
  #unprepared = false;

  constructor(file: string, write: (note: Note) => void, reach?: ReachRecorder) {
    this.#file = file;
    this.#write = write;
    this.#reach = reach;
  }

  /** Notes a test as skipped, and gives the body that notes more if it runs. */
  test(definition: Definition): Body {
    const entry = this.#declare([definition.name], this.#tests.length * MOST_STEPS);
    this.#tests.push({ entry, definition });
    return (context) => {
      this.#latest = entry;
      this.#unprepared = false;
      this.#nextOrder = entry.note.order + 1;
      return this.#run(entry, definition.fn, context);
    };
  }

  hook(kind: Hook, body: () => unknown): () => Promise<void> {
    return async () => {
      try {
        await body();
      } catch (thrown) {
        this.#blameHook(kind, errorFacts(thrown));
        throw thrown;
      } finally {
        if (kind === "afterEach" && this.#latest) this.#update(this.#latest, {});
        else if (kind !== "beforeEach") this.noteOutsideReach();
      }
    };
  }

  /** The innermost test or step of this name that is under way will count as skipped, unless it fails. */
  skipRunning(name: string): void {
    const entry = [...this.#running].findLast(({ note }) => note.names.at(-1) === name);
    if (entry) entry.skippedItself = true;
  }

  noteOutsideReach(): void {
    if (this.#reach) this.#write({ type: "reached", points: this.#reach.take() });
  }

  #declare(names: string[], order: number, parent?: Entry): Entry {
    const note: TestNote = { type: "test", file: this.#file, names, order, status: "skipped" };
    this.#write(note);
    return { note, parent };
  }

  /** The points that were reached since the last change go to this test. */
  #update(entry: Entry, change: Partial<TestNote>): void {
    const reached = this.#reach && [...new Set([...entry.note.reached ?? [], ...this.#reach.take()])];
    entry.note = { ...entry.note, ...change, reached };
    this.#write(entry.note);
  }

  #fail(entry: Entry, error: ErrorFacts, blame?: TestNote["blame"]): void {
    if (entry.parent) entry.parent.stepFailed = true;
    const first = blame || !entry.note.error;
    this.#update(entry, { status: "failed", unfinished: false, ...(first ? { error, blame } : {}) });
  }

  async #run(entry: Entry, body: Body, context: Deno.TestContext): Promise<void> {
    this.#followSteps(entry, context);
    this.#update(entry, { status: "failed", unfinished: true });
    this.#running.add(entry);
    try {
      await body(context);
    } catch (thrown) {
      this.#threw(entry, thrown);
      throw thrown;
    } finally {
      this.#running.delete(entry);
    }
    const status = entry.note.error ? "failed" : entry.skippedItself ? "skipped" : "passed";
    this.#update(entry, { status, unfinished: false });
  }

  #threw(entry: Entry, thrown: unknown): void {
    const error = errorFacts(thrown);
    if (this.unhandled.has(thrown)) {
      this.#write({ type: "problem", kind: "stray", message: `${error.name}: ${error.message}` });
    }
    if (this.hookErrors.has(thrown)) {
      for (const served of this.#withSteps(entry)) this.#fail(served, error, "hook");
    } else {
      const timedOut = (thrown as { failureType?: string } | undefined)?.failureType === "testTimeoutFailure";
      if (NODE_CHECK.test(error.message)) error.assertion = true;
      this.#fail(entry, error, timedOut ? "timeout" : undefined);
    }
  }

  #followSteps(parent: Entry, context: Deno.TestContext): void {
    const step = this.#stepMethods.get(context) ?? context.step;
    this.#stepMethods.set(context, step);
    context.step = async (...call: unknown[]) => {
      const definition = definitionOf(call);
      if (!definition) return await Reflect.apply(step, context, call);
      if (this.#reach) this.#update(parent, {});
      const entry = this.#step(parent, definition.name);
      const passed = await step({ ...definition, fn: (inner) => this.#run(entry, definition.fn, inner) });
      if (passed || definition.ignore) return passed;
      parent.stepFailed = true;
      if (!entry.note.error && !entry.stepFailed) {
        const message = "Deno failed this step: it overlapped another, left a step running or set an exit code.";
        this.#fail(entry, { name: "", message });
      }
      return passed;
    };
  }

  #step(parent: Entry, name: string): Entry {
    const order = this.#nextOrder++;
    const entry = this.#steps.get(order) ?? this.#declare([...parent.note.names, name], order, parent);
    this.#steps.set(order, entry);
    return entry;
  }

  /** Which test a `beforeEach` served is known only to Deno, which fails that test without running it. */
  #blameHook(kind: Hook, error: ErrorFacts): void {
    if (kind === "beforeEach") this.#unprepared = true;
    if (kind.endsWith("Each") && this.#unprepared) return;
    const served = kind === "beforeAll"
      ? this.#tests.filter(({ definition }) => !definition.ignore).map(({ entry }) => entry)
      : this.#latest
      ? this.#withSteps(this.#latest)
      : [];
    for (const entry of served) this.#fail(entry, error, "hook");
    if (kind.endsWith("All") && served.length > 0) {
      this.#write({ type: "file", file: this.#file, stage: "hook-failed" });
    }
  }

  /** The latest test or one of its steps, and the steps inside it that ran. */
  #withSteps(outer: Entry): Entry[] {
    const entries = new Set<Entry>([outer]);
    for (let order = outer.note.order + 1; order < this.#nextOrder; order++) {
      const step = this.#steps.get(order)!;
      if (entries.has(step.parent!)) entries.add(step);
    }
    return [...entries].filter(({ note }) => note.status !== "skipped");
  }
}
