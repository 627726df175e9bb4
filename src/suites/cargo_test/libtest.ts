// Reads what libtest, Rust's test harness, prints. Tests write to the same stream and may imitate any line, so a
// result rests on the closing list and totals, which libtest prints once every test is over.

export type Status = "passed" | "failed" | "skipped";

export interface Outcome {
  name: string;
  status: Status;
  /** For a failed test, its captured output: several texts if a test imitated its heading. */
  outputs: string[];
}

/** What `--list` says of a binary. */
export interface Listing {
  names: string[];
  ignored: string[];
}

const OPENING = /^running (\d+) tests?$/;
const TOTALS =
  /^test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured; \d+ filtered out/;
const OWN_LINE = /^test (.+?)(?: - (?:should panic|compile fail|compile))? +\.\.\. (?:(ignored)(?:, .*)?|ok|FAILED)$/;

export function hasOpening(lines: string[]): boolean {
  return lines.some((line) => OPENING.test(line));
}

/**
 * The outcomes of one run of a binary. `cut-off`: it did not reach its end. `unclear`: the tests' own output hides
 * which tests there are, and a `listing` is needed.
 */
export function readRun(lines: string[], listing?: Listing): Outcome[] | "cut-off" | "unclear" {
  const start = lines.findIndex((line) => OPENING.test(line));
  const end = lines.findLastIndex((line) => TOTALS.test(line));
  if (start < 0 || end < start) return "cut-off";
  const [passed, failed, ignored, measured] = TOTALS.exec(lines[end])!.slice(1).map(Number);
  const total = Number(OPENING.exec(lines[start])![1]);
  const listStart = end - 1 - failed;
  if (passed + failed + ignored + measured !== total || failed > 0 && lines[listStart - 1] !== "failures:") {
    return "cut-off";
  }
  const failures = new Set(lines.slice(listStart, end - 1).map((line) => line.slice(4)));
  const body = lines.slice(start + 1, failed > 0 ? listStart - 1 : end);

  const known = listing ?? listingOf(body, total);
  const names = new Set(known.names);
  const skipped = new Set(ignored > 0 ? known.ignored : []);
  const agrees = names.size === total && skipped.size === ignored &&
    [...failures].every((name) => names.has(name) && !skipped.has(name));
  if (!agrees) return "unclear";
  const outputs = capturedOutputs(body, failures);
  return [...names].sort().map((name) => ({
    name,
    status: failures.has(name) ? "failed" : skipped.has(name) ? "skipped" : "passed",
    outputs: outputs.get(name) ?? [],
  }));
}

/** libtest gives each test one line. If only that many look so, and no output broke one, they are the real ones. */
function listingOf(body: string[], total: number): Listing {
  const mentions = body.filter((line) => line.includes(" ... ") && line.includes("test "));
  const whole = mentions.map((line) => OWN_LINE.exec(line)).filter((match) => match !== null)
    .filter(([, name]) => !/\s/.test(name));
  return mentions.length === total && whole.length === total ? listingFrom(whole) : { names: [], ignored: [] };
}

function listingFrom(mentions: RegExpExecArray[]): Listing {
  const nameOf = ([, name]: RegExpExecArray) => name;
  return { names: mentions.map(nameOf), ignored: mentions.filter(([, , ignored]) => ignored).map(nameOf) };
}

function capturedOutputs(body: string[], failures: Set<string>): Map<string, string[]> {
  const headings = body.flatMap((line, index) => {
    const name = /^---- (.+) stdout ----$/.exec(line)?.[1];
    return name !== undefined && failures.has(name) ? [{ name, index }] : [];
  });
  const parts = headings.map(({ name, index }, position) => (
    { name, text: body.slice(index + 1, headings[position + 1]?.index).join("\n").trim() }
  ));
  return new Map(
    [...Map.groupBy(parts, ({ name }) => name)].map(([name, same]) => [name, same.map(({ text }) => text)]),
  );
}

/** rustdoc may make several runs for one crate. It captures all that its tests print, so each run starts cleanly. */
export function readDocRuns(lines: string[]): (Outcome[] | "cut-off")[] {
  const runs: (Outcome[] | "cut-off")[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (!OPENING.test(lines[start])) continue;
    const results = lines.slice(start + 1, lines.indexOf("", start)).map((line) => OWN_LINE.exec(line))
      .filter((match) => match !== null);
    const failed = results.filter(([line]) => line.endsWith("FAILED")).length;
    let [run, end]: [ReturnType<typeof readRun>, number] = ["cut-off", start];
    while (typeof run === "string" && ++end < lines.length) {
      if (TOTALS.exec(lines[end])?.[2] === String(failed)) {
        run = readRun(lines.slice(start, end + 1), listingFrom(results));
      }
    }
    runs.push(typeof run === "string" ? "cut-off" : run);
    start = end;
  }
  return runs;
}

export function readList(lines: string[]): string[] {
  return lines.flatMap((line) => /^(.+): (?:test|benchmark)$/.exec(line)?.[1] ?? []);
}
