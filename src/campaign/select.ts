import { createHash } from "node:crypto";
import type { Case, Manifest } from "../manifest/types.ts";
import { didYouMean } from "../nearest.ts";
import { Refusal } from "../refusal.ts";
import type { RunInfo } from "../report/types.ts";
import type { Work } from "./context.ts";
import type { CaseFilter, Shard } from "./options.ts";

/** The cases that a filter takes, in author order. An unknown ID, or a filter that takes nothing, is refused. */
export function selectCases({ cases }: Manifest, filter: CaseFilter): Case[] {
  const [ids, tags] = [new Set(filter.cases), new Set(filter.tags)];
  const known = new Set(cases.map(({ id }) => id));
  const unknown = [...ids.difference(known)].map((id) => `No case has the ID "${id}".${didYouMean(id, known)}`);
  if (unknown.length > 0) throw new Refusal(`${unknown.join("\n")} "heni list" shows them all.`);
  const selected = cases.filter((each) =>
    (ids.size === 0 || ids.has(each.id)) && (tags.size === 0 || each.tags.some((tag) => tags.has(tag)))
  );
  if (selected.length > 0 || tags.size === 0) return selected;
  const subject = ids.size > 0 ? "None of the named cases" : "No case";
  throw new Refusal(
    `${subject} has the tag ${[...tags].join(" or ")}, so nothing is selected. "heni list" shows the tags.`,
  );
}

export function workOf(cases: Case[]): Work {
  const names = cases.flatMap(({ edits }) => edits.map((edit) => "path" in edit ? edit.path : edit.content));
  return { hasGenerated: cases.some(({ confined }) => confined), names };
}

/**
 * Deals the work out like cards, which spreads slow neighbours evenly. `definition` is whatever else the shards must
 * agree on before they can be merged.
 */
export function takeShard<T extends { id: string }>(
  work: T[],
  shard: Shard | undefined,
  definition: unknown,
): { work: T[]; shard: RunInfo["shard"] } {
  if (!shard) return { work, shard };
  const { index, count } = shard;
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    throw new Refusal(`There is no shard ${index}/${count}. Give K/N, with K from 1 to N.`);
  }
  const selectionId = createHash("sha256").update(JSON.stringify([work.map(({ id }) => id), definition])).digest("hex");
  return { work: work.filter((_, position) => position % count === index - 1), shard: { index, count, selectionId } };
}
