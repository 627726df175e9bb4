import { type AST, RegExpParser, visitRegExpAST } from "../../deps/regexpp.ts";
import { type Splice, splice } from "./source_text.ts";

const parser = new RegExpParser();

/** Small changes to a regular expression, by offsets in its pattern. An invalid pattern has none. */
export function regexChanges(pattern: string, flags: string): Splice[] {
  const tree = parsePattern(pattern, flags);
  if (!tree) return [];
  const changes: Splice[] = [];
  const negateClass = ({ start, negate }: AST.CharacterClass | AST.ExpressionCharacterClass) =>
    changes.push(negate ? splice(start, start + 2, "[") : splice(start, start + 1, "[^"));
  visitRegExpAST(tree, {
    onAssertionEnter(node) {
      if (node.kind === "lookahead" || node.kind === "lookbehind") {
        const opening = node.kind === "lookahead" ? "(?" : "(?<";
        changes.push(splice(node.start, node.start + opening.length + 1, opening + (node.negate ? "=" : "!")));
      } else if (node.kind !== "word") changes.push(withoutAnchor(node, pattern));
    },
    onCharacterClassEnter: negateClass,
    onExpressionCharacterClassEnter: negateClass,
    onCharacterSetEnter(node) {
      if (node.kind === "any") return;
      const letter = node.negate ? node.raw[1].toLowerCase() : node.raw[1].toUpperCase();
      changes.push(splice(node.start, node.start + 2, `\\${letter}`));
    },
    onQuantifierEnter: ({ element, end }) => changes.push(splice(element.end, end, "")),
  });
  // A set of strings has no complement, and what a removal brings together may read as something else.
  const isRisky = ({ start, end, text }: Splice) =>
    flags.includes("v") || (text === "" ? /[\d{},]/.test(pattern[end] ?? "") : /[-^]/.test(pattern[start + 2] ?? ""));
  return changes
    .filter(({ start, end, text }) => text !== "" || end - start < pattern.length)
    .filter((change) => !isRisky(change) || parsePattern(applyToPattern(pattern, change), flags));
}

/** An anchor that is a whole alternative, as in `(^|,)`, goes with its bar. */
function withoutAnchor({ start, end, parent }: AST.Assertion, pattern: string): Splice {
  if (parent.start !== start || parent.end !== end) return splice(start, end, "");
  if (pattern[end] === "|") return splice(start, end + 1, "");
  return splice(pattern[start - 1] === "|" ? start - 1 : start, end, "");
}

export function applyToPattern(pattern: string, { start, end, text }: Splice): string {
  return pattern.slice(0, start) + text + pattern.slice(end);
}

function parsePattern(pattern: string, flags: string): AST.Pattern | undefined {
  try {
    return parser.parsePattern(pattern, 0, pattern.length, {
      unicode: flags.includes("u"),
      unicodeSets: flags.includes("v"),
    });
  } catch {
    return undefined;
  }
}
