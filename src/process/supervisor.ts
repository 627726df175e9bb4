import { isAbsolute } from "node:path";
import { findProgram, searchPath } from "./find_program.ts";
import { Group, type GroupLaunch } from "./group.ts";
import { runTool } from "./tool.ts";

const MEMORY_POLL_MS = 400;
/** While every attempt is brief, only the hosts' slow growth needs watching. */
const QUIET_POLLS = 5;

/**
 * Outlives Heni, to end its groups and remove its directory if it is killed. On Linux it also finds a process by the
 * run's ID, which covers one that Heni started and had not yet announced.
 */
const WATCHDOG = `
trap '' HUP INT TERM PIPE
groups=' '
while read -r sign group; do
  case $sign in
    +) groups="$groups$group " ;;
    -) groups="\${groups%% $group *} \${groups#* $group }" ;;
    .) exit ;;
  esac
done
for signal in TERM KILL; do
  for group in $groups; do kill -s $signal -- -$group; done
  for found in $(grep -lzx "HENI_RUN_ID=$2" /proc/[0-9]*/environ); do
    found=\${found#/proc/}
    kill -s $signal \${found%/environ}
  done
  sleep 0.2
done
rm -rf "$1" || { chmod -R u+rwX "$1"; rm -rf "$1"; }`;

/** Owns every process that a run starts for the user. */
export class Supervisor {
  readonly #groups = new Set<Group>();
  readonly #launched = new Set<string>();
  readonly #setsid = Deno.build.os === "linux"
    ? findProgram("setsid", searchPath({ PATH: Deno.env.get("PATH") }), "/")
    : undefined;
  readonly #watchdog: Deno.ChildProcess;
  readonly #announcements: WritableStreamDefaultWriter<Uint8Array>;
  readonly #poll = setInterval(() => this.#tick(), MEMORY_POLL_MS);
  #ticks = 0;
  #measuring: Promise<void> | undefined;

  constructor(readonly directory: string, runId: string) {
    this.#watchdog = new Deno.Command("/bin/sh", {
      args: ["-c", WATCHDOG, "heni-watchdog", directory, runId],
      cwd: "/",
      stdin: "piped",
      stdout: "null",
      stderr: "null",
      detached: true,
    }).spawn();
    this.#announcements = this.#watchdog.stdin.getWriter();
  }

  start(launch: GroupLaunch): Group {
    const group = new Group(launch, this.#setsidFor(launch), () => {
      this.#groups.delete(group);
      this.#announce(`- ${group.child.pid}`);
    });
    this.#launched.add(launch.program);
    this.#groups.add(group);
    this.#announce(`+ ${group.child.pid}`);
    return group;
  }

  /**
   * To make a group Deno forks, which takes longer the more memory the engine holds. `setsid` needs no fork, but gives a
   * failed launch as an exit code, so it starts only programs that have started before and that no fault can change.
   */
  #setsidFor({ program }: GroupLaunch): string | undefined {
    return this.#launched.has(program) && isAbsolute(program) && !program.startsWith(`${this.directory}/`)
      ? this.#setsid
      : undefined;
  }

  #announce(line: string): Promise<void> {
    // Without its watchdog a run is still right; it only cannot tidy up after SIGKILL.
    return this.#announcements.write(new TextEncoder().encode(line + "\n")).catch(() => {});
  }

  #tick(): void {
    const isLasting = ({ watchedSince }: Group) => performance.now() - (watchedSince ?? Infinity) > MEMORY_POLL_MS / 4;
    if (++this.#ticks % QUIET_POLLS === 0 || this.#groups.values().some(isLasting)) this.#measuring ??= this.#measure();
  }

  /** Reading /proc needs all of Deno's permissions, and limiting the address space breaks V8 and sanitizers. */
  async #measure(): Promise<void> {
    const listing = await runTool("ps", ["-A", "-o", "pgid=", "-o", "rss="]).catch(() => undefined);
    const kilobytes = new Map<number, number>();
    for (const [, group, resident] of listing?.stdout.matchAll(/(\d+) +(\d+)/g) ?? []) {
      kilobytes.set(Number(group), (kilobytes.get(Number(group)) ?? 0) + Number(resident));
    }
    for (const group of this.#groups) {
      group.residentMb = (kilobytes.get(group.child.pid) ?? 0) / 1024;
      group.onMemory?.(group.residentMb);
    }
    this.#measuring = undefined;
  }

  async endAll(): Promise<void> {
    clearInterval(this.#poll);
    await Promise.allSettled([this.#measuring, ...[...this.#groups].map((group) => group.end())]);
  }

  /** Call once nothing is left for the watchdog to do. */
  async dismissWatchdog(): Promise<void> {
    await this.#announce(".");
    await this.#announcements.close().catch(() => {});
    await this.#watchdog.status;
  }
}
