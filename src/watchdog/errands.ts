// What the watchdog does for the engine, whose own permissions do not allow it.
import { dirname } from "node:path";
import { realPathOf, surveyHome } from "../barrier/home_survey.ts";
import { exists } from "../file_info.ts";
import { ancestors } from "../paths.ts";
import { sendSignal } from "../process/signals.ts";
import { linkAll } from "../workspace/files.ts";
import type { ProcessTable } from "./processes.ts";
import { MARK_VARIABLE, MARKS_A_RUN } from "./watchdog.ts";

const TERM_GRACE_MS = 200;
const LONGEST_MS = 5000;

/** Where a path leads. */
export interface Place {
  real: string;
  /** The nearest of it and its directories that exists. */
  existing: string;
  /** Whether its owner and mode let the user change or remove it. */
  isUsers: boolean;
}

export function errandsFor(table: ProcessTable, runMark: number) {
  /** Whether each is led by the barrier's entry, whose memory is not the command's. */
  const groups = new Map<number, boolean>();
  return {
    ready(): void {},

    watch({ group, mark, hasEntry }: { group: number; mark: number; hasEntry: boolean }): void {
      groups.set(group, hasEntry);
      table.mark(group, mark);
    },

    forget: (group: number): void => void groups.delete(group),

    /** The resident megabytes of each group that is watched. */
    memory(): Record<number, number> {
      const all = table.list();
      if (!all.some(({ pid, residentMb }) => pid === Deno.pid && residentMb > 0)) {
        throw new Error("the system does not list its processes");
      }
      const totals: Record<number, number> = {};
      for (const { pid, group, residentMb } of all) {
        if (groups.has(group) && !groups.get(pid)) totals[group] = (totals[group] ?? 0) + residentMb;
      }
      return totals;
    },

    /** Ends what the commands with these marks have detached. */
    endDetached: (marks: number[]): Promise<void> => end(() => table.marked((each) => marks.includes(each))),

    /** Ends every command of the run, and whatever left its group. */
    endProcesses: (): Promise<void> =>
      end(() => [
        ...table.marked((each) => each > runMark && each < runMark + MARKS_A_RUN, `${MARK_VARIABLE}=${runMark}`),
        ...(groups.size > 0 ? table.list() : []).filter(({ group }) => groups.has(group)).map(({ pid }) => pid),
      ]),

    link: linkAll,

    surveyHome,

    async locate(paths: string[]): Promise<Place[]> {
      const { access, constants } = await import("node:fs/promises");
      const mayWrite = (path: string) => access(path, constants.W_OK).then(() => true, () => false);
      return await Promise.all(paths.map(async (path) => {
        const real = realPathOf(path);
        const existing = ancestors(real).find(exists)!;
        return {
          real,
          existing,
          isUsers: await mayWrite(existing) || (existing === real && await mayWrite(dirname(real))),
        };
      }));
    },
  };
}

export type Errands = ReturnType<typeof errandsFor>;

/** With TERM and then KILL, until `find` finds no more. */
async function end(find: () => number[]): Promise<void> {
  const asked = new Set<number>();
  for (const started = performance.now();; await new Promise((wake) => setTimeout(wake, 10))) {
    const elapsedMs = performance.now() - started;
    const left = find().filter((pid) =>
      sendSignal(pid, elapsedMs > TERM_GRACE_MS ? "SIGKILL" : asked.has(pid) ? 0 : "SIGTERM")
    );
    if (left.length === 0) return;
    if (elapsedMs > LONGEST_MS) throw new Error(`The processes ${left.join(", ")} do not end.`);
    for (const pid of left) asked.add(pid);
  }
}
