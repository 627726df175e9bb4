// What only the printed report of `deno test` tells: errors and exits outside any test.
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";

export interface Uncaught {
  file: string;
  lines: string[];
}

const MOST_LINES = 40;

export class ConsoleReport {
  readonly uncaught: Uncaught[] = [];
  readonly exits: Uncaught[] = [];
  #open?: Uncaught;

  constructor(readonly cwd: string) {}

  read(coloured: string): void {
    const line = stripVTControlCharacters(coloured);
    const failed = /^(.+) \(uncaught error\)$/.exec(line)?.[1];
    const exited = /^note (.+) called `Deno\.exit\(.*\)` from outside any test/.exec(line)?.[1];
    if (failed) this.#open = { file: this.#path(failed), lines: [] };
    else if (exited) this.exits.push({ file: this.#path(exited), lines: [line.slice("note ".length)] });
    else if (this.#open && line.startsWith("This error was not caught from a test")) {
      this.uncaught.push(this.#open);
      this.#open = undefined;
    } else if (this.#open && this.#open.lines.length < MOST_LINES) this.#open.lines.push(line.replace(/^error: /, ""));
  }

  #path(printed: string): string {
    return resolve(this.cwd, printed);
  }
}
