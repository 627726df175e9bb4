// `run --changed`: a case is left out only where it is known that no change reaches it.
import { dirname, relative } from "node:path";
import type { RunContext } from "../campaign/context.ts";
import { list } from "../evidence/verdict/wording.ts";
import { exists } from "../file_info.ts";
import { isDocumentation } from "../file_kinds.ts";
import type { Case } from "../manifest/types.ts";
import { isInside } from "../paths.ts";
import { plural } from "../report/terminal/style.ts";
import { deepestEntry } from "../workspace/entry.ts";
import { type Changes, changesSince } from "./changes.ts";
import { Impact } from "./impact.ts";

export interface Affected {
  cases: Case[];
  notices: string[];
}

export async function affectedCases(context: RunContext, cases: Case[], revision: string): Promise<Affected> {
  const { snapshot, suites } = context;
  const changes = await changesSince(revision, snapshot);
  const none = {
    cases: [],
    notices: [`No case is affected by the changes since ${revision}, so there is nothing to run.`],
  };
  if (changes.changed.size === 0) return none;

  const planned = [];
  for (const definition of cases) planned.push({ definition, suite: await suites.resolve(definition) });
  const impact = new Impact(context, changes, planned);
  const stray = impact.followsImports ? unattributed(context, changes, impact) : [];
  if (stray.length > 0) {
    const paths = list(stray.map((path) => relative(snapshot.root, path) + (exists(path) ? "" : " (deleted)")));
    return { cases, notices: [`Every case is selected: Heni cannot tell what the change to ${paths} affects.`] };
  }

  const selected = cases.flatMap((definition) => {
    const effect = impact.on(definition);
    return effect ? [{ definition, ...effect }] : [];
  });
  if (selected.length === 0) return none;
  const doubts = [...Map.groupBy(selected.filter(({ doubt }) => doubt), ({ doubt }) => doubt)].map(([doubt, group]) =>
    `Selected ${
      list(group.map(({ definition }) => definition.id))
    }: Heni cannot tell what a change affects, since ${doubt}.`
  );
  return {
    cases: selected.map(({ definition }) => definition),
    notices: [
      `The changes since ${revision} can affect ${selected.length} of ${plural(cases.length, "case")}.`,
      ...doubts,
    ],
  };
}

/** The changes that may matter to any case: all but scripts with known importers, documentation, and what is not copied. */
function unattributed({ snapshot, manifest }: RunContext, { changed, untracked }: Changes, impact: Impact): string[] {
  const { root, surroundings: { top, base } } = snapshot;
  return [...changed].filter((path) => {
    if (impact.isAttributed(path)) return false;
    if (isDocumentation(relative(isInside(path, root) ? root : dirname(path), path))) return false;
    if (isInside(path, top)) {
      return !untracked.has(path) || deepestEntry(snapshot.tree, relative(base, path)).path === relative(base, path);
    }
    // Beyond the project, only what stands right above it, as a lock file may, or what a followed link leads to.
    return isInside(top, dirname(path)) || manifest.sourcePolicy.follow.length > 0;
  });
}
