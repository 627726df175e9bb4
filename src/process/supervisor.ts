import { isAbsolute, join } from "node:path";
import { behindBarrier } from "../barrier/launch.ts";
import { Receipt } from "../barrier/receipt.ts";
import type { Rules } from "../barrier/rules.ts";
import { messageOf } from "../refusal.ts";
import { MARK_VARIABLE, type Watchdog } from "../watchdog/watchdog.ts";
import { findProgram, searchPath } from "./find_program.ts";
import { Group, type GroupLaunch } from "./group.ts";

const MEMORY_POLL_MS = 400;
/** While every attempt is brief, only the hosts' slow growth needs watching. */
const QUIET_POLLS = 5;

export interface SupervisedLaunch extends GroupLaunch {
  /** With these it runs behind the barrier. */
  rules?: Rules;
}

/** Owns every process that a run starts for the user. */
export class Supervisor {
  readonly #groups = new Set<Group>();
  readonly #launched = new Set<string>();
  readonly #setsid = Deno.build.os === "linux"
    ? findProgram("setsid", searchPath({ PATH: Deno.env.get("PATH") }), "/")
    : undefined;
  #poll: ReturnType<typeof setInterval> | undefined;
  #ticks = 0;
  #starts = 0;
  /** The marks of the commands that have ended behind the barrier, by their rules. */
  readonly #ended = new WeakMap<Rules, number[]>();
  #measuring: Promise<void> | undefined;

  constructor(readonly directory: string, readonly watchdog: Watchdog) {}

  /** What a command's environment must hold for its descendants to be found. */
  get variables(): Record<string, string> {
    return { [MARK_VARIABLE]: String(this.watchdog.mark) };
  }

  start({ rules, ...given }: SupervisedLaunch): Group {
    const number = ++this.#starts;
    const mark = this.watchdog.mark + number;
    const receipt = rules && new Receipt(join(this.directory, `receipt-${number}`));
    const hasEntry = rules !== undefined && Deno.build.os === "linux";
    const launch = rules ? behindBarrier(given, { rules, mark, receipt: receipt!.path }) : given;
    const group = new Group(launch, { setsid: this.#setsidFor(launch), receipt }, () => {
      this.#groups.delete(group);
      this.watchdog.tell("forget", group.child.pid);
      if (hasEntry) this.#ended.getOrInsert(rules, []).push(mark);
    });
    this.#launched.add(launch.program);
    this.#groups.add(group);
    this.#poll ??= setInterval(() => this.#tick(), MEMORY_POLL_MS);
    this.watchdog.tell("watch", { group: group.child.pid, mark, hasEntry });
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

  #tick(): void {
    const isLasting = ({ watchedSince }: Group) => performance.now() - (watchedSince ?? Infinity) > MEMORY_POLL_MS / 4;
    if (++this.#ticks % QUIET_POLLS === 0 || this.#groups.values().some(isLasting)) this.#measuring ??= this.#measure();
  }

  /** Limiting the address space would break V8 and sanitizers. */
  async #measure(): Promise<void> {
    try {
      const totals = await this.watchdog.ask("memory");
      for (const group of this.#groups) {
        group.residentMb = totals[group.child.pid] ?? 0;
        group.watcher?.measured(group.residentMb);
      }
    } catch (error) {
      const failure = new Error(`The memory limit cannot be kept: ${messageOf(error)}`);
      for (const group of this.#groups) group.watcher?.failed(failure);
    }
    this.#measuring = undefined;
  }

  /** What a command detached behind the barrier cannot outlive the barrier's entry unharmed, so no later role may meet it. */
  async endDetached(rules: Rules | undefined): Promise<void> {
    const marks = rules && this.#ended.get(rules)?.splice(0);
    if (marks?.length) await this.watchdog.ask("endDetached", marks);
  }

  /** Ends every command, and then whatever they detached. */
  async endAll(): Promise<void> {
    if (this.#poll === undefined) return;
    clearInterval(this.#poll);
    this.#poll = undefined;
    await Promise.allSettled([this.#measuring, ...[...this.#groups].map((group) => group.end())]);
    await this.watchdog.ask("endProcesses");
  }
}
