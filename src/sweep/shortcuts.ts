// Runs a few tests in place of all, and believes their failure only if they do alone what they do among the others.
import { hostVouches, leadingTo, runControl, runWarmCandidate } from "../campaign/candidate.ts";
import type { Role, RoleSpec, Station } from "../campaign/role.ts";
import { failedTests, passed } from "../evidence/case_evidence.ts";
import type { TestResult } from "../evidence/suite_evidence.ts";
import type { TestSelection } from "../suites/adapter.ts";
import type { SweptFile } from "./faults.ts";
import { instrumented, type TestGroup } from "./reach.ts";

export interface Shortcut {
  spec: RoleSpec;
  selection: TestSelection;
  /** The faulty file. */
  file: SweptFile;
  /** Where the tests were taken from. */
  groups: TestGroup[];
}

/** A list of tests, run with no fault. Lists form a tree, since a run also answers for each beginning of its list. */
class Trial {
  passes?: boolean;
  /** Whether the last test took the same paths through the file as in its whole group. */
  actsAlike = false;
  readonly #longer = new Map<string, Trial>();

  followedBy(step: string): Trial {
    return this.#longer.getOrInsertComputed(step, () => new Trial());
  }
}

export class Shortcuts {
  readonly #trials = new Trial();
  /** Test files that rely on what loading the others does. */
  readonly #dependent = new Set<string | undefined>();

  constructor(readonly isDecisive: (role: Role) => boolean) {}

  /** `undefined` if the tests neither passed nor failed in a way that says something about the whole. */
  async run(station: Station, shortcut: Shortcut, postpone?: (role: Role) => boolean): Promise<Role | undefined> {
    const { ids, onlyTheirFiles } = shortcut.selection;
    const testFile = measured(ids[0], shortcut)?.file;
    const loadingAll = () => this.run(station, { ...shortcut, selection: { kind: "tests", ids } }, postpone);
    if (onlyTheirFiles && this.#dependent.has(testFile)) return await loadingAll();

    const spec = { ...shortcut.spec, selection: shortcut.selection };
    // If these tests fail on unchanged source too, the choice of them is to blame sooner than the host.
    const role = await runWarmCandidate(station, spec, () => true);
    if (!role || passed(role) || role.ranAway || role.test?.cutShort) return role;
    if (this.isDecisive(role) && await this.#standsAlone(station, shortcut, role)) {
      return postpone?.(role) || await hostVouches(station, spec, [role]) ? role : undefined;
    }
    const again = onlyTheirFiles ? await loadingAll() : undefined;
    if (again) this.#dependent.add(testFile);
    return again;
  }

  /** A test that was left out may fill a cache, say, and so hide the fault from one that failed without it. */
  async #standsAlone(station: Station, shortcut: Shortcut, role: Role): Promise<boolean> {
    const { spec, selection, file, groups } = shortcut;
    const ids = leadingTo(role, spec);
    let last = this.#trials.followedBy(`${selection.onlyTheirFiles} ${file.path}`);
    const upTo = new Map(ids.map((id) => [id, last = last.followedBy(id)]));

    if (last.passes === undefined) {
      const traced = { ...spec, warmOnly: true, reach: true };
      const trial = await runControl(station, traced, { ...selection, ids }, (copy) => [instrumented(file, copy)]);
      if (!trial.test || !passed(trial)) return last.passes = false;
      const { tests, reached = [] } = trial.test.suite!;
      const hooksActAlike = reached.every((point) => groups.some(({ outside }) => outside.has(point)));
      const alone = new Map(tests.map((test) => [test.id, test]));
      for (const [id, each] of upTo) {
        each.passes = true;
        each.actsAlike = hooksActAlike && alone.get(id)?.status === "passed" &&
          pathIn(file, alone.get(id)).symmetricDifference(pathIn(file, measured(id, shortcut))).size === 0;
      }
    }
    return last.passes === true && failedTests(role.test).every(({ id }) => upTo.get(id)!.actsAlike);
  }
}

function measured(id: string, { groups }: Shortcut): TestResult | undefined {
  return groups.find(({ tests }) => tests.has(id))?.tests.get(id);
}

function pathIn({ firstPoint, analysis }: SweptFile, test: TestResult | undefined): Set<number> {
  return new Set(test?.reached?.filter((point) => point >= firstPoint && point < firstPoint + analysis.pointCount));
}
