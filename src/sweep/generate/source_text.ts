import type { Node } from "../../deps/babel_types.ts";

/** Offsets in UTF-16 code units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in the place of a span, which may be empty. */
export interface Splice extends Span {
  text: string;
}

/** A place in a file, counted from 1. */
export interface Position {
  line: number;
  column: number;
}

/** The parser gives every node its offsets, though its types do not say so. */
export type Syntax = Node & Span;

export const spanOf = (node: Node): Span => ({ start: node.start!, end: node.end! });

export const isWithin = (inner: Span, outer: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

export const splice = (start: number, end: number, text: string): Splice => ({ start, end, text });

const TRIVIA = /\s+|\/\/.*|\/\*[^]*?\*\//y;
const POSTFIXES = /(?:(?:[ \t]|\/\*[^*]*\*\/)*(?:as\b|satisfies\b|!(?!=)))*/y;

/** A file's text, with what the syntax tree leaves out: lines, punctuation and parentheses. */
export class SourceText {
  readonly #lineStarts = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
  }

  lineOf(offset: number): number {
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#lineStarts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  positionOf(offset: number): Position {
    const line = this.lineOf(offset);
    return { line, column: offset - this.#lineStarts[line - 1] + 1 };
  }

  /** Where the first token at or after `offset` starts. */
  nextToken(offset: number): number {
    TRIVIA.lastIndex = offset;
    while (TRIVIA.test(this.text)) offset = TRIVIA.lastIndex;
    return offset;
  }

  /** Where an operand ends, with its closing parentheses. It must be followed by some other token. */
  operandEnd(operand: Node): number {
    let end = operand.end!;
    for (let next = this.nextToken(end); this.text[next] === ")"; next = this.nextToken(end)) end = next + 1;
    return end;
  }

  /** Where the operator or punctuation after an operand starts. */
  tokenAfter(operand: Node): number {
    return this.nextToken(this.operandEnd(operand));
  }

  /** Where the `as`, `satisfies` or `!` after an expression ends: TypeScript wants them on their operand's line. */
  postfixEnd(offset: number): number {
    POSTFIXES.lastIndex = offset;
    POSTFIXES.test(this.text);
    return POSTFIXES.lastIndex;
  }
}
