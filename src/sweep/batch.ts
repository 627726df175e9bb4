// Two checks serve many faults at once: a run on unchanged source vouches for their failures in the same host, and a
// look at the whole workspace shows that none of them left a change for the next.
import { hostVouches } from "../campaign/candidate.ts";
import type { Role, Station } from "../campaign/role.ts";
import type { LiveHost } from "../campaign/worker.ts";
import type { Fault } from "./faults.ts";
import type { Hunt } from "./hunt.ts";

const MOST_WAITING = 32;
/** Results are not shown or journalled while they wait. */
const LONGEST_WAIT_MS = 30_000;

type Outcome = [fault: Fault, candidate: Role | undefined];

/** The candidate of each fault, in the order in which they become certain. Several stations may share `faults`. */
export async function* huntInBatches(hunt: Hunt, station: Station, faults: Iterable<Fault>): AsyncGenerator<Outcome> {
  const { worker } = station;
  const hasty = { ...station, inBatch: true };
  const hostOf = new WeakMap<Role, LiveHost>();
  const postpone = (role: Role) => Boolean(worker.live && hunt.isDecisive(role) && hostOf.set(role, worker.live));
  const hasLostHost = ([, role]: [Fault, Role]) => hostOf.has(role) && hostOf.get(role) !== worker.live;
  const waiting: [Fault, Role][] = [];
  let [room, since, workspace] = [MOST_WAITING, 0, worker.workspace];

  /** A fault for which a check fails, or whose host is gone, is run again with checks of its own. */
  async function* settle(): AsyncGenerator<Outcome> {
    const batch = waiting.splice(0);
    const failures = batch.map(([, role]) => role).filter((role) => worker.live && hostOf.get(role) === worker.live);
    const doubted = new Set(batch.filter(hasLostHost).map(([, role]) => role));
    if (failures.length > 0 && !await hostVouches(hasty, hunt.spec, failures)) {
      await worker.endHost();
      failures.forEach((role) => doubted.add(role));
    }
    const wasClean = workspace === worker.workspace && await workspace.verify().catch(() => false);
    if (!wasClean) await worker.endHost();
    const { sound = [], again = [] } = Object.groupBy(
      batch,
      ([, role]) => wasClean && !doubted.has(role) ? "sound" : "again",
    );
    // Hosts that seldom last would have every fault run twice.
    room = again.length > 0 ? Math.ceil(Math.min(room, again.length) / 2) : Math.min(2 * room, MOST_WAITING);
    yield* sound;
    for (const [fault] of again) yield [fault, await hunt.run(station, fault)];
  }

  for (const fault of faults) {
    if (waiting.length === 0) [since, workspace] = [performance.now(), worker.workspace];
    const role = await hunt.run(hasty, fault, postpone);
    if (role && (hostOf.has(role) || workspace.needsVerifying)) waiting.push([fault, role]);
    else yield [fault, role];
    const isLarge = worker.live?.host.isBloated;
    const isDue = isLarge || waiting.length >= room || performance.now() - since > LONGEST_WAIT_MS ||
      waiting.some(hasLostHost) || workspace !== worker.workspace;
    if (isDue && waiting.length > 0) yield* settle();
    if (isLarge && worker.live?.host.isBloated) await worker.endHost();
  }
  if (waiting.length > 0) yield* settle();
}
