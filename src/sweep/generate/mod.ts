// Generates the faults of one file, and the two rewritings of it that a sweep runs. Nothing here reads or writes.
import { Refusal } from "../../refusal.ts";
import { FaultIds } from "./fault_ids.ts";
import { instrument, type InstrumentOptions } from "./instrument.ts";
import { guard, type GuardOptions, type PlacedSplices } from "./loop_guard.ts";
import { parseFile } from "./parse.ts";
import { surroundingsOf } from "./runtime.ts";
import { hullOf, mendSeams } from "./seams.ts";
import { selectChanges } from "./select.ts";
import { type Position, SourceText, spanOf } from "./source_text.ts";
import { type Probe, type Site, survey } from "./survey.ts";

/** One small fault. Its plain edit is `source.slice(0, start) + replacement + source.slice(end)`. */
export interface GeneratedFault {
  /** Unique across files, and unchanged by edits elsewhere in the file. */
  id: string;
  operator: string;
  start: number;
  end: number;
  replacement: string;
  location: { start: Position; end: Position };
  /** If a run of unchanged source never passes this point, the fault cannot change that run. */
  point: number;
}

export interface AnalysedFile {
  faults: GeneratedFault[];
  pointCount: number;
  /** The source with the same behaviour and line numbers, noting each point that it passes. */
  instrument(options: InstrumentOptions): string;
  /** A fault's plain edit, with a budget on every loop and on the calls of its function. */
  guarded(fault: GeneratedFault, options: GuardOptions): string;
}

/** Finds the faults of a file, given its path from the source root. Refuses one that does not parse. */
export function analyse(path: string, text: string): AnalysedFile {
  const source = new SourceText(text);
  const { program, comments } = parseWithinStack(path, source);
  const { sites, loops, shadowsGlobal } = survey(program);
  const ids = new FaultIds(path, text);
  const points = new Map<Probe, number>();
  const placed = new Map<string, PlacedSplices>();

  const faults = selectChanges(sites, comments ?? [], source).map(({ site, change }): GeneratedFault => {
    const id = ids.next(change, site);
    mendSeams(change, site, source);
    const entry = site.entry === sites[0].entry ? undefined : site.entry.start;
    placed.set(id, { node: spanOf(site.node), splices: change.splices, entry });
    const probe = probeOf(site);
    if (!points.has(probe)) points.set(probe, points.size);
    const { start, end, text: replacement } = hullOf(change.splices, source);
    const location = { start: source.positionOf(start), end: source.positionOf(end) };
    return { id, operator: change.operator, start, end, replacement, location, point: points.get(probe)! };
  });

  const around = surroundingsOf(text, shadowsGlobal);
  return {
    faults,
    pointCount: points.size + loops.length,
    instrument: (options) => instrument(text, { probes: [...points.keys()], loops }, around, options),
    guarded: ({ id, start, end, replacement }, options) =>
      loops.length > 0 || placed.get(id)!.entry !== undefined
        ? guard(source, placed.get(id)!, { loops, firstPoint: points.size }, around, options)
        : text.slice(0, start) + replacement + text.slice(end),
  };
}

/** Emptying a block matters once it is entered, unless that also removes a name that is used outside it. */
function probeOf({ hoists, opening, entry, probe }: Site): Probe {
  return opening ? (hoists ? entry : opening) : probe;
}

function parseWithinStack(path: string, source: SourceText) {
  try {
    return parseFile(path, source);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Refusal(`${path}:1 is nested too deeply to parse. Leave it out of the sweep.`);
  }
}
