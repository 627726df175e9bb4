import { createHash } from "node:crypto";
import type { Change } from "./operators.ts";
import type { Site } from "./survey.ts";

/** How many characters on each side of an edit identify it. */
const CONTEXT = 60;

/**
 * Names the faults of one file by what they change and what that is declared in, never by line or offset.
 * Layout and line ends play no part. Twins are told apart by their order.
 */
export class FaultIds {
  readonly #path: string;
  readonly #text: string;
  readonly #stem: string;
  readonly #seen = new Map<string, number>();

  constructor(path: string, text: string) {
    this.#path = path;
    this.#text = text;
    this.#stem = /([^/]*?)(\.[^./]*)?$/.exec(path)![1].replace(/\W+/g, "_").slice(0, 16) || "_";
  }

  next({ operator, splices }: Change, { node, statement, scope }: Site): string {
    const { start } = splices[0];
    const key = [
      scope,
      operator,
      this.#visible(start - 1, statement.start - 1, -1),
      this.#visible(start, node.end, 1),
      ...splices.map(({ text }) => text.replace(/[\s;]/g, "")),
    ].join("\n");
    const twins = this.#seen.get(key) ?? 0;
    this.#seen.set(key, twins + 1);
    return `${this.#stem}-${createHash("sha1").update(`${this.#path}\n${twins}\n${key}`).digest("hex").slice(0, 12)}`;
  }

  /** The nearest characters that are not white space. Backwards they stop at a brace, beyond which lies other code. */
  #visible(from: number, to: number, step: 1 | -1): string {
    const codes: number[] = [];
    for (let at = from; (to - at) * step > 0 && codes.length < CONTEXT; at += step) {
      const code = this.#text.charCodeAt(at);
      if (step < 0 && "{},".includes(this.#text[at])) break;
      if (code > 32) codes.push(code);
    }
    return String.fromCharCode(...codes);
  }
}
