import type { Comment } from "../../deps/babel_types.ts";
import type { SourceText } from "./source_text.ts";
import type { Site } from "./survey.ts";

const HENI_IGNORE = /^[\s*]*heni-ignore(?![\w-])/;
const STRYKER_DIRECTIVE = /^[\s*]*Stryker (disable|restore)( next-line)?\b([a-zA-Z, ]*)/;

interface Directive {
  at: number;
  disables: boolean;
  /** Lower-case operator names or `all`, each followed by the line that it is confined to, if any. */
  keys: string[];
}

/** The code that comments exclude. Ask about sites in the order of their starts. */
export class Exclusions {
  readonly #source: SourceText;
  readonly #ignoredLines = new Set<number>();
  /** 1 at each offset of an ignored statement or member. */
  readonly #ignored: Uint8Array;
  /** Last first, so that the next is popped. */
  readonly #ahead: Directive[] = [];
  readonly #inForce = new Map<string, Directive>();

  constructor(comments: Comment[], sites: Site[], source: SourceText) {
    this.#source = source;
    this.#ignored = new Uint8Array(source.text.length + 1);
    const targets = new Set<number>();
    let nextToken = 0;
    for (const comment of comments) {
      const [start, end] = [comment.start!, comment.end!];
      if (nextToken < end) nextToken = source.nextToken(end);
      if (HENI_IGNORE.test(comment.value)) {
        if (startsLine(start, source.text)) targets.add(nextToken);
        else this.#ignoredLines.add(source.lineOf(start));
      }
      const [, verb, nextLine, names] = STRYKER_DIRECTIVE.exec(comment.value) ?? [];
      if (!verb) continue;
      const line = nextLine ? source.lineOf(nextToken) : "";
      const keys = (names.toLowerCase().match(/[a-z]+/g) ?? ["all"]).map((name) => name + line);
      this.#ahead.push({ at: start, disables: verb === "disable", keys });
    }
    this.#ahead.reverse();
    if (targets.size) this.#ignoreNodesAt(targets, sites);
  }

  #ignoreNodesAt(targets: Set<number>, sites: Site[]): void {
    for (const { node, parent } of sites) {
      const start = targets.has(node.start) ? node.start : node.extra?.parenStart as number;
      if (parent && targets.delete(start)) this.#ignored.fill(1, start, node.end);
    }
    // What follows is no node of its own, such as the next link of a chain of calls.
    for (const offset of targets) this.#ignoredLines.add(this.#source.lineOf(offset));
  }

  /** Whether a comment excludes this operator's fault at `site`, whose edit starts at `offset`. */
  covers(operator: string, site: Site, offset: number): boolean {
    const editedLine = this.#source.lineOf(offset);
    if (this.#ignored[offset] || this.#ignoredLines.has(editedLine)) return true;
    while (this.#ahead.length && this.#ahead.at(-1)!.at < site.node.start) {
      const directive = this.#ahead.pop()!;
      for (const key of directive.keys) this.#inForce.set(key, directive);
    }
    if (!this.#inForce.size) return false;
    let latest: Directive | undefined;
    for (const line of ["", this.#source.lineOf(site.node.start)]) {
      for (const name of ["all", operator.toLowerCase()]) {
        const directive = this.#inForce.get(name + line);
        if (directive && directive.at > (latest?.at ?? -1)) latest = directive;
      }
    }
    return latest?.disables ?? false;
  }
}

function startsLine(offset: number, text: string): boolean {
  while (offset > 0 && /[^\S\n]/.test(text[offset - 1])) offset--;
  return offset === 0 || text[offset - 1] === "\n";
}
