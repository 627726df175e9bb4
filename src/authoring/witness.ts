// Chooses text by which a plain command's failure can be known again.

const MOST_WITNESSES = 20;
const LONGEST = 120;

/** What differs from one run, machine or edit to the next: escapes, masks, paths, places, times and addresses. */
// deno-lint-ignore no-control-regex
const VOLATILE =
  /\x1b\[[\d;?]*[a-z]|[\p{Cc}\uFFFD]|\*\*\*|(?:file:\/\/|(?<![\w./]))\/[^\s/][^:\n"')]*|(?::\d+)+:?|\bline \d+|\d[\d.:]*\s?(?:[mµun]?s|sec(?:ond)?s?)\b|\d{4}-\d\d-\d\d[\dTZ_:.-]*|0x[\da-f]+|\b[\da-f]{8,}\b|\d{5,}/giu;

/** Lines of a wrapper, a stack or a total, which any failure would print. */
const GENERIC =
  /^\s*(at |npm (error|ERR!)|make(\[\d+\])?:|ELIFECYCLE|error Command failed|Node\.js v|node:|Traceback|throw |\[\.\.\. \d+ bytes)|^\W*(\d+ (fail|pass|test)|(tests?|fail(ed|ures)?|pass(ed)?|duration_ms):? +\d)/i;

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
