// The parts of Mocha, 9 to 12, that Heni uses.
import type { EventEmitter } from "node:events";

export interface Runnable {
  type?: "test" | "hook";
  /** A hook's begins with its kind: `"before each" hook`. */
  title: string;

  file?: string;
  parent: Suite;
  titlePath(): string[];
  isPending(): boolean;
  retries(count?: number): number | undefined;
  run(done: unknown): unknown;
}

export interface Suite extends EventEmitter {
  file?: string;
  parent?: Suite;
  tests: Runnable[];
  suites: Suite[];
  bail(on: boolean): void;
  eachTest(visit: (test: Runnable) => void): void;
}

export interface Runner extends EventEmitter {
  suite: Suite;
  state: "idle" | "running" | "stopped";
  currentRunnable?: Runnable;
  fullStackTrace: boolean;
}

export interface Mocha {
  version: string;
  files: string[];
  suite: Suite;
  loadFilesAsync(...parameters: unknown[]): Promise<void>;
  loadFiles(): void;
  lazyLoadFiles(enable: boolean): Mocha;
  run(done: (failures: number) => void): Runner;
  runGlobalSetup(...parameters: unknown[]): Promise<unknown>;
  runGlobalTeardown(...parameters: unknown[]): Promise<unknown>;
}

export interface MochaClass {
  new (options: object): Mocha;
  prototype: Mocha;
  Runnable: { prototype: Runnable };
}
