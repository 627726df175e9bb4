import type { Change } from "./operators.ts";
import type { SourceText, Splice } from "./source_text.ts";
import type { Site } from "./survey.ts";

/** Two characters that would be read as one token, or open a comment. */
const FUSING = /^(?:[\w$\\\u0080-\uffff]{2}|\+\+|--|\/[/*]|<!)$/;
/** Characters that continue the line before, where that has no semicolon. */
const CONTINUING = /[([`+\-/*<]/;

/** What a change's splices amount to, as one splice. */
export function hullOf(splices: Splice[], source: SourceText): Splice {
  let text = splices[0].text;
  for (let i = 1; i < splices.length; i++) {
    text += source.text.slice(splices[i - 1].end, splices[i].start) + splices[i].text;
  }
  return { start: splices[0].start, end: splices.at(-1)!.end, text };
}

/** Adds the spaces and semicolons that keep a change from running into the code around it. */
export function mendSeams({ operator, splices }: Change, site: Site, source: SourceText): void {
  if (operator === "Regex") return;
  const { text } = source;
  const [first, last] = [splices[0], splices.at(-1)!];
  const { statement } = site;

  if (first.start === statement.start && site.node !== statement && site.probe.form === "listed-statement") {
    const opening = first.text[0] ?? text[first.end];
    if (CONTINUING.test(opening) && opening !== text[first.start] && !followsSemicolon(first.start, text)) {
      first.text = `;${first.text}`;
    }
  }
  const isExpression = site.node !== statement && site.node.type !== "BlockStatement" &&
    site.node.type !== "SwitchCase";
  if (isExpression && last.end === statement.end && CONTINUING.test(text[source.nextToken(last.end)] ?? "")) {
    last.text += ";";
  }
  if (fuses(text[first.start - 1], first.text[0] ?? text[first.end])) first.text = ` ${first.text}`;
  if (fuses(last.text.at(-1), text[last.end])) last.text += " ";
}

const fuses = (left = "", right = "") => FUSING.test(left + right) && !/\s/.test(left + right);

/** Whether the line before surely ended its statement. A comment there could end in anything. */
function followsSemicolon(offset: number, text: string): boolean {
  let at = offset - 1;
  while (at >= 0 && /\s/.test(text[at])) at--;
  if (at < 0) return true;
  const lineEnd = text.slice(Math.max(0, at - 200), at).split("\n");
  return /[;{]/.test(text[at]) && !lineEnd.at(-1)!.includes("//") && (lineEnd.length > 1 || at <= 200);
}
