// The system does not tell Heni what the barrier denied, so that is read from what a command says.
import { stripVTControlCharacters } from "node:util";

const DENIED = new RegExp(
  "permission ?denied|operation not permitted|AccessDeniedException|cross-device link" +
    // SQLite's words.
    "|readonly database|unable to open database file",
  "gi",
);
const QUOTED = /(?<!\w)(?:'([^']+)'|"([^"]+)"|[`‘]([^`'’]+)[`'’])/g;
const MOST_LINES = 200;
const LONGEST_LINE = 4096;

/** One list for each line that tells of a denial, with the paths that it may mean. They may be relative. */
export function denialsIn(text: string): string[][] {
  const denials: string[][] = [];
  let end = 0;
  for (const { index } of text.matchAll(DENIED)) {
    if (index < end) continue;
    const before = text.slice(Math.max(0, index - LONGEST_LINE), index).split("\n");
    const [rest] = text.slice(index, index + LONGEST_LINE).split("\n");
    end = index + rest.length;
    const own = pathsIn(before.pop() + rest);
    // Rust's programs name the file first, and the cause on a later line.
    const cause = before.slice(-4).findLastIndex((line) => line.includes("Caused by:"));
    const paths = own.length > 0 || cause < 0 ? own : before.slice(-4).slice(0, cause).flatMap(pathsIn);
    if (denials.push(paths) === MOST_LINES) break;
  }
  return denials;
}

function pathsIn(coloured: string): string[] {
  const line = stripVTControlCharacters(coloured).replaceAll('\\"', '"');
  const quoted = [...line.matchAll(QUOTED)].map(([, ...texts]) => texts.find(Boolean)!);
  const named = quoted.filter((text) => !text.match(DENIED));
  if (named.some((text) => text.includes("/"))) return named;
  // An unquoted message goes from the program to the file, as in "/bin/sh: 1: cannot create /a b: Permission denied".
  const fields = [line, ...quoted].flatMap((text) => text.split(/: | \((?=\w)/));
  const bare = fields.findLast((field) => field.includes("/") && !/["']/.test(field));
  return bare ? [/(?<!\S)[^\s/]*\/.*/.exec(bare)![0].trim()] : named;
}
