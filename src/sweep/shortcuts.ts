// Runs a few tests in place of all, and believes their failure only if they do alone what they do among the others.
import { hostVouches, leadingTo, runWarmCandidate } from "../campaign/candidate.ts";
import { performRole, type Role, type RoleSpec, type Station } from "../campaign/role.ts";
import { passed } from "../evidence/case_evidence.ts";
import type { TestResult } from "../evidence/suite_evidence.ts";
import type { SweptFile } from "./faults.ts";
import { instrumented, type TestGroup } from "./reach.ts";

/** The faulty file, and the groups that the tests were taken from. */
interface Setting {
  file: SweptFile;
  groups: TestGroup[];
}

/** A tree of the lists of tests that were checked, since a check also answers for each beginning of its list. */
class Checks {
  actsAlike?: boolean;
  readonly #longer = new Map<string, Checks>();

  after(step: string): Checks {
    return this.#longer.getOrInsertComputed(step, () => new Checks());
  }
}

export class Shortcuts {
  readonly #checks = new Checks();
  /** Test files that rely on what loading the others does. */
  readonly #dependent = new Set<string | undefined>();

  constructor(readonly isDecisive: (role: Role) => boolean) {}

  /** `undefined` if the outcome says nothing about the whole. */
  async run(
    station: Station,
    given: RoleSpec,
    setting: Setting,
    postpone?: (role: Role) => boolean,
  ): Promise<Role | undefined> {
    if (given.selection.kind !== "tests") return undefined;
    const { ids } = given.selection;
    const testFile = measured(ids[0], setting)?.file;
    const onlyTheirFiles = given.selection.onlyTheirFiles && !this.#dependent.has(testFile);
    const spec: RoleSpec = { ...given, selection: { kind: "tests", ids, onlyTheirFiles } };
    // If these tests fail on unchanged source too, the choice of them is to blame sooner than the host.
    const role = await runWarmCandidate(station, spec, () => true);
    if (role && (passed(role) || role.ranAway || role.test?.cutShort)) return role;
    const isDecisive = role && this.isDecisive(role);
    if (isDecisive && await this.#actAlike(station, spec, leadingTo(role, spec), onlyTheirFiles, setting)) {
      return postpone?.(role) || await hostVouches(station, spec, [role]) ? role : undefined;
    }
    if (!onlyTheirFiles) return undefined;
    const again = await this.run(station, { ...spec, selection: { kind: "tests", ids } }, setting, postpone);
    if (again) this.#dependent.add(testFile);
    return again;
  }

  /**
   * Whether, with no fault, these tests pass by themselves, and the last takes the same paths through the faulty file
   * as in its whole group. If not, a test that was left out may fill a cache, say, and so hide the fault from it.
   */
  async #actAlike(station: Station, spec: RoleSpec, ids: string[], onlyTheirFiles = false, setting: Setting) {
    const { file } = setting;
    let checks = this.#checks.after(`${onlyTheirFiles} ${file.path}`);
    const beginnings = ids.map((id) => checks = checks.after(id));
    if (checks.actsAlike !== undefined) return checks.actsAlike;

    const check = await performRole(station, {
      ...spec,
      role: "baseline",
      selection: { kind: "tests", ids, onlyTheirFiles },
      changes: (workspace) => [instrumented(file, workspace)],
      reach: true,
      warmOnly: true,
      bail: false,
      budget: undefined,
      after: undefined,
    });
    if (!check.test || !passed(check)) return checks.actsAlike = false;
    const pathOf = (test: TestResult | undefined) =>
      new Set(
        test?.reached?.filter((point) =>
          point >= file.firstPoint && point < file.firstPoint + file.analysis.pointCount
        ),
      );
    const alone = new Map(check.test.suite!.tests.map((test) => [test.id, test]));
    for (const [index, id] of ids.entries()) {
      beginnings[index].actsAlike = alone.get(id)?.status === "passed" &&
        pathOf(alone.get(id)).symmetricDifference(pathOf(measured(id, setting))).size === 0;
    }
    return checks.actsAlike;
  }
}

function measured(id: string, { groups }: Setting): TestResult | undefined {
  return groups.find(({ tests }) => tests.has(id))?.tests.get(id);
}
