import type { Flags } from "../launch/arguments.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { inert, type Paint, painter } from "../report/terminal/style.ts";

type Target = typeof Deno.stdout | typeof Deno.stderr;

/** One of the two output streams. */
export class Channel {
  readonly color: boolean;
  readonly paint: Paint;
  readonly isLive: boolean;

  constructor(readonly target: Target, when: Flags["color"]) {
    this.isLive = target.isTerminal() && Deno.env.get("TERM") !== "dumb";
    this.color = when === "always" || (when !== "never" && this.isLive && !Deno.env.get("NO_COLOR"));
    this.paint = painter(this.color);
  }

  write(text: string): void {
    const bytes = new TextEncoder().encode(text);
    for (let written = 0; written < bytes.length;) {
      try {
        written += this.target.writeSync(bytes.subarray(written));
      } catch (error) {
        if (error instanceof Deno.errors.WouldBlock) continue;
        // A reader that has gone, or progress that cannot be shown, must not cost the run its report.
        if (error instanceof Deno.errors.BrokenPipe || this.target === Deno.stderr) return;
        throw new Refusal(`The output could not be written: ${messageOf(error)}`);
      }
    }
  }

  note(message: string, label = "Note:"): void {
    this.write(`${this.paint("yellow", label)} ${inert(message)}\n`);
  }

  error(message: string): void {
    this.write(`${this.paint("red", "error:")} ${inert(message)}\n`);
  }

  writeJson(value: unknown): void {
    this.write(JSON.stringify(value, null, 2) + "\n");
  }
}
