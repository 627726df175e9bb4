import { distance } from "../deps/levenshtein.ts";
import { readable, typedView } from "./draft.ts";

const MOST_LINES = 12;
const MOST_CHARACTERS = 300;

/** Lines that show, as a diff, the passage of a file that comes closest to an anchor. Both texts are raw. */
export function closestPassage(rawText: string, rawAnchor: string, path: string): string {
  if (/^(\xFF\xFE|\xFE\xFF)/.test(rawText)) return " The file is UTF-16; save it as UTF-8.";
  const lines = readable(typedView(rawText)).split("\n");
  const wanted = readable(typedView(rawAnchor)).replace(/^\n+|\n+$/g, "").split("\n");
  const opening = wanted.slice(0, MOST_LINES);
  const cost = (anchorLine: string, line = "") => {
    const [sought, found] = [anchorLine, line].map((text) => text.trim().slice(0, MOST_CHARACTERS));
    // An anchor may be part of a line, so the line's further length costs little.
    return distance(sought, found) - 0.9 * Math.max(0, found.length - sought.length);
  };
  let [best, least] = [0, Infinity];
  for (let start = 0; start < lines.length; start++) {
    let total = 0;
    for (let index = 0; index < opening.length && total < least; index++) {
      total += cost(opening[index], lines[start + index]);
    }
    if (total < least) [best, least] = [start, total];
  }
  const shown = (sign: string, line: string) => `${sign} ${line.slice(0, MOST_CHARACTERS)}`;
  // A long anchor may first differ past its opening.
  const differsAt = wanted.findIndex((line, index) => !lines[best + index]?.includes(line));
  const skipped = Math.max(0, differsAt + 1 - MOST_LINES);
  const first = best + skipped;
  const diff = wanted.slice(skipped, skipped + MOST_LINES).flatMap((line, index) => {
    const found = lines[first + index] ?? "";
    return found === line ? [shown(" ", line)] : [shown("-", line), shown("+", found)];
  });
  return `\nThe closest text is at ${path}:${first + 1} (- declared, + in the file):\n${diff.join("\n")}`;
}
