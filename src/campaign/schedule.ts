import { breathe } from "../breathe.ts";
import type { Resource } from "../manifest/types.ts";

export type Claim = Pick<Resource, "name" | "scope" | "capacity">;

export interface Job {
  claims: readonly Claim[];
  run(worker: number): Promise<void>;
}

/** How many jobs with these claims can run at once. */
export function mostAtOnce(claims: readonly Claim[], workers: number): number {
  return Math.min(workers, ...claims.map(({ capacity }) => capacity));
}

/**
 * Runs jobs in order on the workers. A job takes all its claims at once, so none deadlock, and one that is blocked
 * lets later ones pass. A worker-scoped resource lives on the first `capacity` workers, which bounds its instances.
 */
export async function schedule(jobs: readonly Job[], workers: number, signal?: AbortSignal): Promise<void> {
  // Jobs with the same claims are blocked together, so only the first of each kind is looked at.
  const lines = [...Map.groupBy(jobs.keys(), (index) => jobs[index].claims.map(({ name }) => name).join()).values()]
    .map((indexes) => indexes.reverse());
  const users = new Map<string, number>();
  const failures: unknown[] = [];
  let released = Promise.withResolvers<void>();

  const count = (job: Job, step: number) =>
    job.claims.forEach(({ name }) => users.set(name, (users.get(name) ?? 0) + step));
  const work = async (worker: number) => {
    const mayHost = (line: number[]) =>
      line.length > 0 &&
      jobs[line.at(-1)!].claims.every(({ scope, capacity }) => scope !== "worker" || worker < capacity);
    const isFree = (line: number[]) =>
      jobs[line.at(-1)!].claims.every(({ name, capacity }) => (users.get(name) ?? 0) < capacity);
    while (!signal?.aborted && failures.length === 0 && lines.some(mayHost)) {
      const [line] = lines.filter((each) => mayHost(each) && isFree(each)).sort((a, b) => a.at(-1)! - b.at(-1)!);
      if (!line) {
        await released.promise;
        continue;
      }
      const job = jobs[line.pop()!];
      count(job, 1);
      await job.run(worker).catch((error) => failures.push(error));
      count(job, -1);
      released.resolve();
      released = Promise.withResolvers();
      await breathe();
    }
  };
  await Promise.all(Array.from({ length: workers }, (_, worker) => work(worker)));
  if (failures.length > 0) throw failures[0];
}
