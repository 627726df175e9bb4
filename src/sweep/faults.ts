import { Buffer, isUtf8 } from "node:buffer";
import { join } from "node:path";
import { breathe } from "../breathe.ts";
import { detectionOf } from "../evidence/expectation.ts";
import { MOST_CASES } from "../manifest/schema.ts";
import { Refusal } from "../refusal.ts";
import type { CaseOutline } from "../report/schema.ts";
import type { Change } from "../workspace/draft.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import type { AnalysedFile, GeneratedFault } from "./generate/mod.ts";
import type { Targets } from "./targets.ts";

export interface SweptFile {
  path: string;
  /** Its absolute path in the checkout. */
  original: string;
  source: string;
  analysis: AnalysedFile;
  /** Its points are numbered from here, so that those of all files differ. */
  firstPoint: number;
  /** The change that gives the file this text. */
  changeTo(text: string): Change;
}

export interface Fault extends GeneratedFault {
  file: SweptFile;
}

/** The faults on the targets' lines, in the order of the source. */
export async function generateFaults(targets: Targets, snapshot: Snapshot, signal?: AbortSignal): Promise<Fault[]> {
  const { analyse } = await import("./generate/mod.ts");
  const faults: Fault[] = [];
  let firstPoint = 0;
  for (const [path, ranges] of targets) {
    await breathe(signal);
    const found = snapshot.find(path);
    if (found.kind !== "file") continue;
    const before = found.bytes;
    // Latin-1 gives back every byte of a file that is not UTF-8.
    const encoding = isUtf8(before) ? "utf8" : "latin1";
    const source = before.toString(encoding);
    const analysis = analyse(path, source);
    const file = {
      path,
      original: join(snapshot.root, path),
      source,
      analysis,
      firstPoint,
      changeTo: (text: string) => ({ path, before, after: Buffer.from(text, encoding) }),
    };
    firstPoint += analysis.pointCount;
    for (const fault of analysis.faults) {
      const { start, end } = fault.location;
      if (ranges.some(([first, last]) => start.line >= first && end.line <= last)) faults.push({ ...fault, file });
    }
    if (faults.length > MOST_CASES) {
      throw new Refusal("These files have more faults than the limit of 100,000. Sweep fewer at a time.");
    }
  }
  return faults;
}

export function plainEdit({ file, start, end, replacement }: Fault): Change {
  return file.changeTo(file.source.slice(0, start) + replacement + file.source.slice(end));
}

export function describeReplacement(old: string, fresh: string): string {
  const short = (text: string) => {
    const flat = text.slice(0, 400).replace(/\s+/g, " ").trim();
    return flat.length > 60 ? flat.slice(0, 57) + "..." : flat || "nothing";
  };
  return `${short(old)} becomes ${short(fresh)}`;
}

export function outlineOf(
  { id, file, operator, replacement, location, start, end }: Fault,
  named: boolean,
): CaseOutline {
  return {
    caseId: id,
    description: describeReplacement(file.source.slice(start, end), replacement),
    tags: [],
    kind: detectionOf({ kind: "generated", named }),
    path: file.path,
    generated: { operator, replacement, location },
  };
}
