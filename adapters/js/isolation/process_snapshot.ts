import type { EventEmitter } from "node:events";
import process from "node:process";

type Listener = (...parameters: unknown[]) => void;

/** These come with each request, which may span several restores. */
const isAttempts = (name: string) => name.startsWith("HENI_") || name === "TMPDIR";

/** What a run can change in `process` without replacing a property: variables, directory, listeners, exit code. */
export class ProcessSnapshot {
  readonly #environment = new Map(Object.entries(process.env));
  readonly #directory = process.cwd();
  readonly #listeners = new Map<EventEmitter, Map<string | symbol, Listener[]>>();

  constructor() {
    for (const emitter of [process, process.stdout, process.stderr] as EventEmitter[]) {
      const events = emitter.eventNames().map((name) => [name, emitter.rawListeners(name) as Listener[]] as const);
      this.#listeners.set(emitter, new Map(events));
    }
  }

  restore(): void {
    this.#restoreEnvironment();
    this.#restoreListeners();
    process.exitCode = undefined;
    if (process.cwd() !== this.#directory) process.chdir(this.#directory);
  }

  #restoreEnvironment(): void {
    const { env } = process;
    for (const name of Object.getOwnPropertyNames(env)) {
      if (!this.#environment.has(name) && !isAttempts(name)) delete env[name];
    }
    for (const [name, value] of this.#environment) {
      if (env[name] !== value && !isAttempts(name)) env[name] = value;
    }
  }

  #restoreListeners(): void {
    for (const [emitter, events] of this.#listeners) {
      for (const name of new Set([...emitter.eventNames(), ...events.keys()])) {
        const before = events.get(name) ?? [];
        const now = emitter.rawListeners(name) as Listener[];
        if (now.length === before.length && now.every((listener, index) => listener === before[index])) continue;
        for (const listener of now) emitter.removeListener(name, listener);
        for (const listener of before) emitter.on(name, listener);
      }
    }
  }
}
