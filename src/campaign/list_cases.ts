import { detectionOf } from "../evidence/expectation.ts";
import { type CampaignSource, load, type LoadOptions } from "../manifest/load.ts";
import type { Detection } from "../report/types.ts";
import type { CaseFilter } from "./options.ts";
import { selectCases } from "./select.ts";

/** A case, as `heni list` shows it. */
export interface ListedCase {
  /** Its ID. */
  id: string;
  /** What it shows. */
  description: string;
  /** Its labels. */
  tags: string[];
  /** The detection that would catch it. */
  kind: Detection;
}

/** The selected cases, in author order. */
export async function listCases(
  source?: CampaignSource,
  options: LoadOptions & CaseFilter = {},
): Promise<ListedCase[]> {
  return selectCases((await load(source, options)).manifest, options)
    .map(({ id, description, tags, expect }) => ({ id, description, tags, kind: detectionOf(expect) }));
}
