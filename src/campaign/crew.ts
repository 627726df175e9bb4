import type { RunContext } from "./context.ts";
import type { Recorder } from "./recorder.ts";
import { Resources } from "./resources.ts";
import type { Station } from "./role.ts";
import { schedule } from "./schedule.ts";
import type { Suite } from "./suite.ts";
import { Worker } from "./worker.ts";

export interface Task {
  suite: Suite;
  caseId: string;
  /** The lease is released afterwards; a task that must know how that went does it itself. */
  run(station: Station): Promise<void>;
}

/** The workers of a run, and the resources that they hold. */
export class Crew implements AsyncDisposable {
  readonly #workers: Worker[];
  readonly #resources: Resources;

  constructor(readonly context: RunContext, readonly size: number, readonly recorder?: Recorder) {
    this.#workers = Array.from({ length: size }, (_, index) => new Worker(context, index));
    this.#resources = new Resources(context, recorder);
  }

  /** Tasks that have not started when the run is stopped never do. */
  async run(tasks: Task[]): Promise<void> {
    await this.context.protection.prepare();
    const jobs = tasks.map(({ suite, caseId, run }) => ({
      claims: suite.resources,
      run: async (index: number) => {
        const lease = await this.#resources.acquire(suite.resources, index, caseId);
        try {
          await run({ worker: this.#workers[index], lease });
        } finally {
          for (const error of await lease.release()) this.#distrust(error, []);
        }
      },
    }));
    await schedule(jobs, this.size, this.context.signal);
  }

  #distrust(error: string, caseIds: string[]): void {
    if (this.recorder) this.recorder.distrust(error, caseIds);
    else this.context.notice(error);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // A host may hold connections that a teardown waits for.
    await Promise.all(this.#workers.map((worker) => worker.endHost()));
    for (const { error, caseIds } of await this.#resources.releaseAll()) this.#distrust(error, caseIds);
    // What a test detached may still be writing in its workspace.
    await this.context.supervisor.endAll();
    await Promise.all([
      this.#resources.removeWorkspaces(),
      ...this.#workers.map((worker) => worker.discardWorkspace()),
    ]);
  }
}
