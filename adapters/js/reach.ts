// Instrumented source adds the number of each point that it passes to `globalThis.__heniReach`. Where that set is
// missing, as in a child process, it appends the number to a file that Heni reads.

interface ReachGlobal {
  __heniReach?: Set<number>;
}

/** Collects the points that code running under `global` passes. */
export class ReachRecorder {
  readonly #points = new Set<number>();

  constructor(global: object) {
    Object.defineProperty(global as ReachGlobal, "__heniReach", { value: this.#points, configurable: true });
  }

  /** The points passed since the last call: take them when a test starts (they are outside it) and when it ends. */
  take(): number[] {
    const points = [...this.#points];
    this.#points.clear();
    return points;
  }
}
