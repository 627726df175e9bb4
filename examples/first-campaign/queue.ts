export class Queue<T> {
  readonly #jobs: T[] = [];

  constructor(readonly limit: number) {}

  /** False if the queue is full. */
  add(job: T): boolean {
    if (this.#jobs.length >= this.limit) return false;
    this.#jobs.push(job);
    return true;
  }

  take(): T | undefined {
    return this.#jobs.shift();
  }
}
