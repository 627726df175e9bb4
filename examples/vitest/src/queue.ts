/** A first-in, first-out queue that holds at most `limit` jobs. */
export class Queue<Job> {
  readonly #jobs: Job[] = [];

  constructor(readonly limit: number) {
    if (limit < 1) throw new RangeError("A queue must hold at least one job");
  }

  /** False if the queue is full. */
  offer(job: Job): boolean {
    const fits = this.#jobs.length < this.limit;
    if (fits) this.#jobs.push(job);
    return fits;
  }

  take(): Job | undefined {
    return this.#jobs.shift();
  }
}
