// What the watchdog does for the engine, whose own permissions do not allow it.
import { dirname } from "node:path";
import { realPathOf, surveyHome } from "../barrier/home_survey.ts";
import { exists } from "../file_info.ts";
import { ancestors } from "../paths.ts";
import { linkAll } from "../workspace/files.ts";
import type { ProcessTable } from "./processes.ts";
import { MARK_VARIABLE } from "./watchdog.ts";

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

export function errandsFor(table: ProcessTable, mark: number) {
  const groups = new Set<number>();
  return {
    watch(group: number): void {
      groups.add(group);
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
      for (const { group, residentMb } of all) if (groups.has(group)) totals[group] = (totals[group] ?? 0) + residentMb;
      return totals;
    },

    /** Ends every command of the run, and whatever left its group. */
    async endProcesses(): Promise<void> {
      const asked = new Set<number>();
      for (const started = performance.now();; await new Promise((wake) => setTimeout(wake, 10))) {
        const members = groups.size > 0 ? table.list().filter(({ group }) => groups.has(group)) : [];
        const left = [...table.marked(mark, `${MARK_VARIABLE}=${mark}`), ...members.map(({ pid }) => pid)];
        const elapsedMs = performance.now() - started;
        const reached = left.filter((pid) =>
          send(pid, elapsedMs > TERM_GRACE_MS ? "SIGKILL" : asked.has(pid) ? 0 : "SIGTERM")
        );
        if (reached.length === 0) return;
        if (elapsedMs > LONGEST_MS) throw new Error(`The processes ${reached.join(", ")} do not end.`);
        for (const pid of reached) asked.add(pid);
      }
    },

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

/** Whether the process was there, and the user's. */
function send(pid: number, signal: Deno.Signal | 0): boolean {
  try {
    Deno.kill(pid, signal);
    return true;
  } catch {
    return false;
  }
}
