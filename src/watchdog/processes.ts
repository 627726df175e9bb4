// The system's processes: from /proc on Linux, where slim images have no `ps`, and from `ps` on macOS.

export interface RunningProcess {
  pid: number;
  group: number;
  residentMb: number;
}

export interface ProcessTable {
  /** Those that have not ended. */
  list(): RunningProcess[];
  /** Gives a command, and all that it goes on to start, a mark that a new environment does not remove. */
  mark(pid: number, mark: number): void;
  /** The processes whose mark is wanted, or that have the variable. */
  marked(isWanted: (mark: number) => boolean, variable?: string): number[];
}

export async function processTable(): Promise<ProcessTable> {
  return Deno.build.os === "linux" ? await linuxTable() : MAC_TABLE;
}

async function linuxTable(): Promise<ProcessTable> {
  const { libc } = await import("../barrier/libc.ts");
  const { markOf, setMark } = await import("../barrier/mark.ts");
  const pageMb = libc.getpagesize() / 2 ** 20;
  const engine = Deno.ppid;
  const textOf = (pid: number, name: string) => {
    try {
      return Deno.readTextFileSync(`/proc/${pid}/${name}`);
    } catch {
      // It has ended, or is another user's.
      return "";
    }
  };
  /** The fields after the program's name, which may hold anything. */
  const statusOf = (pid: number) => textOf(pid, "stat").replace(/^.*\) /s, "").split(" ");
  const pids = () => [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter(Boolean);
  const isAlive = ([state]: string[]) => /^[^ZX]/.test(state);
  const list = () =>
    pids().flatMap((pid) => {
      const status = statusOf(pid);
      return isAlive(status) ? { pid, group: Number(status[2]), residentMb: Number(status[21]) * pageMb } : [];
    });
  return {
    list,
    mark: (pid, mark) => void (Number(statusOf(pid)[1]) === engine && setMark(pid, mark)),
    marked: (isWanted, variable) =>
      pids().filter((pid) =>
        (isWanted(markOf(pid)) || (variable && textOf(pid, "environ").includes(variable))) &&
        isAlive(statusOf(pid))
      ),
  };
}

/** Each row of `ps`, after its state and its ID. */
function rowsOf(...flags: string[]): { pid: number; rest: string }[] {
  const { success, stdout } = new Deno.Command("/bin/ps", { args: ["-Aww", "-o", "stat=", "-o", "pid=", ...flags] })
    .outputSync();
  if (!success) throw new Error("/bin/ps failed");
  return [...new TextDecoder().decode(stdout).matchAll(/^ *[^Z\s]\S* +(\d+) +(.*)/gm)]
    .map(([, pid, rest]) => ({ pid: Number(pid), rest }));
}

const MAC_TABLE: ProcessTable = {
  list: () =>
    rowsOf("-o", "pgid=", "-o", "rss=").map(({ pid, rest }) => {
      const [group, kilobytes] = rest.split(/ +/).map(Number);
      return { pid, group, residentMb: kilobytes / 1024 };
    }),
  mark() {},
  marked: (_, variable) =>
    variable ? rowsOf("-E", "-o", "command=").filter(({ rest }) => rest.includes(variable)).map(({ pid }) => pid) : [],
};
