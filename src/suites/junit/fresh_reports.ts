// A report that was there before the command ran, in the checkout or from an earlier attempt, is no evidence.
import { statSync } from "node:fs";
import { EVIDENCE_LIMIT } from "../../evidence/limit.ts";
import type { SuiteSetting } from "../adapter.ts";
import { existingFiles } from "../expand_files.ts";
import { readJUnit } from "./reader.ts";

type Place = Pick<SuiteSetting, "reports" | "cwd" | "root">;

/**
 * Deletes the reports that exist, so that a build tool cannot call its tests up to date, and gives the function that
 * lists those written since. Other files that a glob matches, such as a `pom.xml`, stay and are not listed.
 */
export function clearReports(place: Place): () => string[] {
  const kept = new Map<string, string>();
  for (const path of candidates(place)) {
    // A link may lead to what the workspace shares with the checkout.
    if (Deno.realPathSync(path).startsWith(`${place.root}/`) && isReport(path)) Deno.removeSync(path);
    else kept.set(path, stamp(path));
  }
  return () => candidates(place).filter((path) => kept.get(path) !== stamp(path));
}

/** A directory stands for the XML files in it. */
function candidates({ reports, cwd }: Place): string[] {
  const paths = existingFiles({ files: reports, cwd })
    .flatMap((path) => facts(path)?.isDirectory() ? existingFiles({ files: ["**/*.xml"], cwd: path }) : path);
  return [...new Set(paths)].filter((path) => facts(path)?.isFile());
}

const facts = (path: string) => statSync(path, { throwIfNoEntry: false });

function stamp(path: string): string {
  const { ino, size, mtimeMs } = statSync(path);
  return [ino, size, mtimeMs].join();
}

function isReport(path: string): boolean {
  try {
    return statSync(path).size > EVIDENCE_LIMIT || readJUnit(Deno.readFileSync(path)) !== undefined;
  } catch {
    return false;
  }
}
