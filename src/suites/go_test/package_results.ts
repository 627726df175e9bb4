import { relative } from "node:path";
import type { TestFailure, TestResult } from "../../evidence/suite_evidence.ts";
import { escapeName } from "../../evidence/test_id.ts";
import type { GoTest, PackageRun } from "./events.ts";
import { ownFailure, panicked } from "./failures.ts";

interface Entry {
  /** Go's name. */
  name: string;
  id: string;
  parent?: Entry;
  /** Nothing under it is left to run. */
  done: boolean;
  result?: TestResult;
}

/** The results of one package, which takes several runs if tests panic. */
export class PackageResults {
  /** By Go's name and, for a name that `-cpu` or two test packages repeat, its number. */
  readonly #entries = new Map<string, Entry>();
  readonly #timesUsed = new Map<string, number>();
  readonly #folder: string;

  constructor(readonly directory: string, root: string) {
    this.#folder = relative(root, directory);
  }

  get tests(): TestResult[] {
    return [...this.#entries.values()].flatMap((entry) => entry.result ?? []);
  }

  /** Go's names of the outermost tests that need not run again. */
  get done(): string[] {
    return [...this.#entries.values()].filter((entry) => entry.done && !entry.parent?.done).map(({ name }) => name);
  }

  /** Takes in a run, and says whether a test's panic ended it. */
  add(run: PackageRun): boolean {
    const panic = panicked(run, this.directory);
    const cutOff = new Set<GoTest>();
    for (let test = panic?.tests[0].parent; test; test = test.parent) cutOff.add(test);
    const failedParents = new Set(run.ended.filter((test) => test.state === "fail").map((test) => test.parent));

    const entries = new Map<GoTest | undefined, Entry>();
    const counts = new Map<string, number>();
    for (const test of run.tests) {
      counts.set(test.name, (counts.get(test.name) ?? 0) + 1);
      const entry = this.#entry(`${test.name} ${counts.get(test.name)}`, test.name, entries.get(test.parent));
      entries.set(test, entry);
      if (test.state === "running" || test.state === "paused" || entry.done) continue;
      entry.done = !cutOff.has(test);
      const failure = panic?.tests.includes(test)
        ? panic.failure
        : test.state === "fail"
        ? ownFailure(test, failedParents.has(test), this.directory)
        : undefined;
      // A parent runs again for the sake of its children, but only its first failure counts.
      if (!entry.result?.failure) entry.result = this.#result(entry, test, failure);
    }
    return panic !== undefined;
  }

  #result({ id }: Entry, { state }: GoTest, failure?: TestFailure): TestResult {
    const file = this.#folder || ".";
    return failure
      ? { id, file, status: "failed", failure }
      : { id, file, status: state === "skip" ? "skipped" : "passed" };
  }

  #entry(key: string, name: string, parent?: Entry): Entry {
    const known = this.#entries.get(key);
    if (known) return known;
    const prefix = parent ? `${parent.id}/` : this.#folder && `${this.#folder}/`;
    const own = prefix + escapeName(parent ? name.slice(parent.name.length + 1) : name);
    // Go calls the second `twin` `twin#01`.
    const first = own.replace(/#\d\d+$/, "");
    const base = this.#timesUsed.has(first) ? first : own;
    const number = (this.#timesUsed.get(base) ?? 0) + 1;
    this.#timesUsed.set(base, number);
    const entry = { name, id: number === 1 ? base : `${base}~${number}`, parent, done: false };
    this.#entries.set(key, entry);
    return entry;
  }
}
