import type { Progress } from "../../mod.ts";
import { type ProgressState, resultLine, statusLine } from "../report/terminal/progress.ts";
import { inert, plural } from "../report/terminal/style.ts";
import type { Channel } from "./terminal.ts";

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";
/** In a log, a sweep's thousands of faults are told in this many lines. */
const SWEEP_LINES = 10;

/** Shows a run's progress: one line that is redrawn on a terminal, and plain lines anywhere else. */
export class ProgressView implements Disposable {
  readonly #state: ProgressState = { total: 0, done: 0, caught: 0, casesMs: 0, activity: "Copying the project" };
  readonly #running = new Set<string>();
  readonly #timer: ReturnType<typeof setInterval> | undefined;
  #casesStarted: number | undefined;

  constructor(readonly channel: Channel) {
    if (channel.isLive) this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
  }

  readonly show = (event: Progress): void => {
    const state = this.#state;
    const { isLive, paint } = this.channel;
    switch (event.type) {
      case "start":
        state.total = event.total;
        return this.#line(`Running ${plural(event.total, "case")} on ${plural(event.workers, "worker")}`, !isLive);
      case "phase":
        state.activity = event.description;
        return this.#line(inert(event.description), !isLive);
      case "case-start":
        this.#casesStarted ??= performance.now();
        return void this.#running.add(event.caseId);
      case "case-end": {
        const { caseId, verdict, generated } = event.result;
        this.#running.delete(caseId);
        state.done++;
        if (verdict === "caught") state.caught++;
        if (!generated) return this.#line(resultLine(event.result, state, paint), !isLive || verdict !== "caught");
        const isMilestone = state.done % Math.ceil(state.total / SWEEP_LINES) === 0;
        return this.#line(`${state.done}/${state.total}, ${state.caught} caught`, !isLive && isMilestone);
      }
      case "notice":
        return this.#line(`${paint("yellow", "Note:")} ${inert(event.message)}`, true);
    }
  };

  #line(text: string, isShown: boolean): void {
    if (isShown) this.channel.write(`${this.channel.isLive ? CLEAR_LINE : ""}${text}\n`);
  }

  #draw(): void {
    const casesMs = performance.now() - (this.#casesStarted ?? 0);
    const activity = this.#casesStarted === undefined ? this.#state.activity : [...this.#running].join(", ");
    this.channel.write(
      CLEAR_LINE + statusLine({ ...this.#state, casesMs, activity }, Deno.consoleSize().columns || 80),
    );
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    if (this.channel.isLive) this.channel.write(CLEAR_LINE);
  }
}
