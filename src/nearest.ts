import { distance } from "./deps/levenshtein.ts";

/** The candidate that takes the fewest changes to become `text`. */
export function nearest(text: string, candidates: Iterable<string>): string | undefined {
  let [best, least]: [string | undefined, number] = [undefined, Infinity];
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - text.length) >= least) continue;
    const changes = distance(text, candidate);
    if (changes < least) [best, least] = [candidate, changes];
  }
  return best;
}

/** A sentence, with a space before it, that offers a likely spelling; or nothing. */
export function didYouMean(text: string, candidates: Iterable<string>): string {
  const all = [...candidates];
  const best = nearest(text, all);
  const isNear = best !== undefined && distance(text, best) <= Math.min(text.length - 1, Math.max(2, text.length / 3));
  const likely = isNear ? best : all.find((candidate) => text.length > 2 && candidate.startsWith(text));
  return likely === undefined ? "" : ` Did you mean "${likely}"?`;
}
