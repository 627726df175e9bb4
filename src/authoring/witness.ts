// Chooses text by which a plain command's failure can be known again.

const MOST_WITNESSES = 20;
const LONGEST = 120;

const anyOf = (flags: string, patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** What differs from one run, machine or edit to the next. */
const VOLATILE = anyOf("giu", [
  // Terminal escapes, bytes that are no text, and masked secrets.
  /\p{Cc}(?:\[[\d;?]*[a-z])?|\uFFFD|\*\*\*/u,
  // Absolute paths, and places in a file.
  /(?:file:\/\/|(?<![\w./]))\/[^\s/][^:"')]*|(?::\d+)+:?|\bline \d+/,
  // Durations and dates.
  /\d[\d.:]*\s?(?:[mµun]?s|sec(?:ond)?s?)\b|\d{4}-\d\d-\d\d[\dTZ_:.-]*/,
  // Addresses, hashes and process IDs.
  /0x[\da-f]+|\b[\da-f]{8,}\b|\d{5,}/,
]);

/** Lines that any failure would print: a wrapper's, a stack's, a total. */
const GENERIC = anyOf("i", [
  /^\s*(npm (error|ERR!)|make(\[\d+\])?:|ELIFECYCLE|error Command failed|\[\.\.\. \d+ bytes)/,
  /^\s*(at |Node\.js v|node:|Traceback|throw )/,
  /^\W*(\d+ (fail|pass|test)|(tests?|fail(ed|ures)?|pass(ed)?|duration_ms):? +\d|failing tests)/,
]);

/** The sharpest kind of line first. */
const TELLING = [
  /^\W*(not ok|FAIL(ED|URE)?\b|Assertion\w*( \[\w+\])?:|E {2,}assert)|^\s*[✖✗×✕●] |assertion.*failed/i,
  /\b(\w*error|expected|fail\w*|panic\w*|mismatch)\b/i,
  /./,
];

/** Pieces of the failed command's output that the baseline did not print, the likeliest to name the fault first. */
export function witnessesIn(failed: string, baseline: string): string[] {
  const lines = [...new Set(failed.split("\n")).difference(new Set(baseline.split("\n")))];
  const ranks = Map.groupBy(lines, (line) => {
    const plain = line.slice(0, 1000).replace(VOLATILE, "");
    return GENERIC.test(plain) ? TELLING.length : TELLING.findIndex((pattern) => pattern.test(plain));
  });
  const pieces = [...TELLING.keys(), TELLING.length].flatMap((rank) => ranks.get(rank)?.slice(0, 200) ?? [])
    .flatMap((line) => line.slice(0, 1000).split(VOLATILE).sort((a, b) => b.length - a.length))
    .map((piece) => [...piece.replace(/^[\s:,)\]]+|[\s:,([]+$/g, "")].slice(0, LONGEST).join(""));
  const usable = new Set(pieces).values().filter((piece) => /[\p{L}\p{N}]/u.test(piece) && !baseline.includes(piece));
  return [...usable.take(MOST_WITNESSES)];
}
