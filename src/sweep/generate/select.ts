import type { Comment } from "../../deps/babel_types.ts";
import { Exclusions } from "./exclusions.ts";
import { type Change, changesAt } from "./operators.ts";
import type { SourceText } from "./source_text.ts";
import type { Site } from "./survey.ts";

export interface Candidate {
  site: Site;
  change: Change;
}

/** The changes worth trying, in source order: not excluded, not idle, and not made twice. */
export function selectChanges(sites: Site[], comments: Comment[], source: SourceText): Candidate[] {
  const exclusions = new Exclusions(comments, sites, source);
  const candidates = sites
    .flatMap((site) => site.declarative ? [] : changesAt(site, source).map((change) => ({ site, change })))
    .sort((a, b) => a.site.node.start - b.site.node.start)
    .filter(({ site, change }) => !exclusions.covers(change.operator, site, change.splices[0].start))
    .filter((candidate, index, all) => !isRedundant(candidate, all[index - 1], source));
  return withoutCoarseRemovals(candidates);
}

/** Forcing a condition that is a literal already either changes nothing or repeats the literal's own fault. */
function isRedundant({ site, change }: Candidate, previous: Candidate | undefined, source: SourceText): boolean {
  if (site.node.type !== "BooleanLiteral" || change.operator === "BooleanLiteral") return false;
  const { start, end, text } = change.splices[0];
  return source.text.slice(start, end) === text || previous?.site === site;
}

/** A statement is removed only when no finer fault tests it. A cast's operand does not count, as in StrykerJS. */
function withoutCoarseRemovals(candidates: Candidate[]): Candidate[] {
  let nextFault = Infinity;
  return candidates.toReversed().filter(({ site, change }) => {
    if (change.operator === "CallExpression" && nextFault < site.node.end) return false;
    if (!site.cast) nextFault = site.node.start;
    return true;
  }).reverse();
}
