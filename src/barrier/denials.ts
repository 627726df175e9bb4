// What a command says of being denied. On macOS, and for reads, Heni has no other way to learn of that.
import { stripVTControlCharacters } from "node:util";

const DENIED = new RegExp(
  "permission ?denied|operation not permitted|AccessDeniedException|cross-device link" +
    // SQLite's words.
    "|readonly database|unable to open database file",
  "gi",
);
/** A program's own "Permission denied", with no path, is no word of the system's. */
const SYSTEMS = /EACCES|EPERM|EXDEV|errno|os error|Os \{ code|database/i;
/** In this order, since a message with the one kind may stand inside the next. */
const QUOTES = [/(?<!\w)'([^']+)'/g, /(?<!\w)[`‘]([^`'’]+)[`'’]/g, /(?<!\w)"([^"]+)"/g];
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
    const line = before.pop() + rest;
    const own = pathsIn(line);
    // Rust's programs name the file first, and the cause on a later line.
    const cause = before.slice(-4).findLastIndex((line) => line.includes("Caused by:"));
    const paths = own.length > 0 || cause < 0 ? own : before.slice(-4).slice(0, cause).flatMap(pathsIn);
    if ((paths.length > 0 || SYSTEMS.test(line)) && denials.push(paths) === MOST_LINES) break;
  }
  return denials;
}

function pathsIn(coloured: string): string[] {
  const line = stripVTControlCharacters(coloured).replaceAll('\\"', '"');
  const quoted = QUOTES.map((kind) => [...line.matchAll(kind)].map(([, text]) => text));
  const named = quoted.map((texts) => texts.filter((text) => !text.match(DENIED)));
  const paths = named.find((texts) => texts.some((text) => text.includes("/")));
  if (paths) return paths;
  // An unquoted message goes from the program to the file, as in "/bin/sh: 1: cannot create /a b: Permission denied".
  const fields = [line, ...quoted.flat()].flatMap((text) => text.split(/: | \((?=\w)/));
  const bare = fields.findLast((field) => field.includes("/") && !/["']/.test(field));
  return bare ? [/(?<!\S)[^\s/]*\/.*/.exec(bare)![0].trim()] : named.flat();
}
