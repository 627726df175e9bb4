// Looks for a test that catches one generated fault, quickest way first.
import { leadingTo, runColdCandidate, runControl, runWarmCandidate } from "../campaign/candidate.ts";
import type { Role, RoleSpec, Station } from "../campaign/role.ts";
import { failedTests, passed } from "../evidence/case_evidence.ts";
import { catchingTest } from "../evidence/verdict/judge.ts";
import { candidateSpec, withGuard } from "./candidate_spec.ts";
import type { Fault } from "./faults.ts";
import { Focus } from "./focus.ts";
import type { TestGroup } from "./reach.ts";
import { Shortcuts } from "./shortcuts.ts";

/** Too short for a loop to fill the memory. */
const DIAGNOSIS_GRACE_MS = 50;
const OUT_OF_ROOM = /Invalid (array|string) length|(Map|Set) maximum size exceeded|out of memory|invalid size error/i;

export class Hunt {
  readonly #focus: Focus;
  readonly #shortcuts = new Shortcuts((role) => this.isDecisive(role));
  /** Tests that are known to pass in a new process. */
  readonly #soundCold = new Set<string>();

  constructor(readonly spec: RoleSpec, readonly baseline: Role, readonly groups: TestGroup[]) {
    this.#focus = new Focus(groups);
  }

  /** The groups whose run the fault can change. */
  #reaching({ file, point }: Fault): TestGroup[] {
    // Instrumenting the copy shows nothing of a file that the tests load from the checkout.
    if (this.baseline.test?.suite?.loadedFromCheckout?.includes(file.original)) return this.groups;
    return this.groups.filter(({ points }) => points?.has(file.firstPoint + point) ?? true);
  }

  /** The tests that were seen to run the fault's code. */
  reachingTests({ file, point }: Fault): string[] {
    return this.groups.flatMap(({ testsByPoint }) => testsByPoint.get(file.firstPoint + point) ?? []).map(({ id }) =>
      id
    );
  }

  /** Whether a test failed in a way that decides the verdict, once a host has vouched for it. */
  isDecisive(role: Role): boolean {
    return catchingTest(this.baseline, role) !== undefined ||
      failedTests(role.test).some(({ failure }) => failure?.kind === "timeout");
  }

  #isFinal(role: Role): boolean {
    return Boolean(role.ranAway || role.test?.cutShort) || this.isDecisive(role);
  }

  /** `undefined` if no test reaches the fault. */
  async run(station: Station, fault: Fault, postpone?: (role: Role) => boolean): Promise<Role | undefined> {
    const groups = this.#focus.inOrder(fault, this.#reaching(fault));
    if (groups.length === 0) return undefined;
    const role = await this.#search(station, fault, groups, postpone);
    if (!ranOutOfRoom(role)) return role;
    // A loop that allocates is a hang too, whether its time or its memory runs out first.
    const spec = withGuard(candidateSpec(this.spec, fault, groups), fault, { graceMs: DIAGNOSIS_GRACE_MS });
    const catcher = catchingTest(this.baseline, role);
    const again = await runColdCandidate(
      station,
      catcher ? { ...spec, selection: { kind: "tests", ids: [catcher.id] } } : spec,
    );
    return again.ranAway ? again : role;
  }

  async #search(station: Station, fault: Fault, groups: TestGroup[], postpone?: (role: Role) => boolean) {
    const [warm, cold] = [true, false].map((wanted) => groups.filter((group) => group.warm === wanted));
    const roles: Role[] = [];
    for (const part of [warm, cold].filter((each) => each.length > 0)) {
      const spec = candidateSpec(this.spec, fault, part);
      for (const selection of spec.warm ? this.#focus.firstTries(fault, part) : []) {
        const first = await this.#shortcuts.run(station, { spec, selection, file: fault.file, groups: part }, postpone);
        if (!first) break;
        if (this.#isFinal(first)) return first;
      }
      const runAll = async (all: RoleSpec) =>
        await runWarmCandidate(station, all, postpone) ?? await this.#runCold(station, all);
      let role = await runAll(spec);
      if (role.test?.denied && !this.#isFinal(role)) {
        // A new process may be denied something harmless that no host was, which a run on unchanged source shows.
        if (spec.warm && !role.test.warm) await runControl(station, { ...spec, warm: false }, spec.selection);
        // And a test that the barrier failed must not keep the later ones from running.
        role = await runAll({ ...spec, bail: false });
      }
      if (this.#isFinal(role)) return role;
      roles.push(role);
    }
    return roles.find((role) => !passed(role)) ?? roles[0];
  }

  /** Tests that have so far passed only in a host must pass in a new process too, before their failure there counts. */
  async #runCold(station: Station, spec: RoleSpec): Promise<Role> {
    const role = await runColdCandidate(station, spec);
    const catcher = catchingTest(this.baseline, role);
    if (!catcher) return await this.#afterCrash(station, spec, role) ?? role;
    if (!spec.warm || this.#soundCold.has(catcher.id)) return role;
    if (await passesUnchanged(station, spec, role)) this.#soundCold.add(catcher.id);
    else role.errors.push(`${catcher.id} fails in a new process even on unchanged source.`);
    return role;
  }

  /** Runs the files that a process never came to, or the verdict would depend on their order. */
  async #afterCrash(station: Station, spec: RoleSpec, crashed: Role): Promise<Role | undefined> {
    let files = spec.selection.kind === "files" ? spec.selection.files : [...filesRunBy(this.baseline)];
    for (let role = crashed; role.test?.suite?.unfinished && !this.#isFinal(role);) {
      const begun = filesRunBy(role);
      files = begun.size > 0 ? files.filter((file) => !begun.has(file)) : files.slice(1);
      if (files.length === 0) break;
      role = await runColdCandidate(station, { ...spec, selection: { kind: "files", files } });
      if (this.#isFinal(role) && (!this.isDecisive(role) || await passesUnchanged(station, spec, role))) return role;
    }
  }
}

function filesRunBy({ test }: Role): Set<string> {
  return new Set(test?.suite?.tests.flatMap(({ status, file }) => status !== "skipped" && file || []));
}

async function passesUnchanged(station: Station, spec: RoleSpec, role: Role): Promise<boolean> {
  return passed(await runControl(station, { ...spec, warm: false }, { kind: "tests", ids: leadingTo(role, spec) }));
}

/** Whether the tests met Heni's limit on memory, or one of the JavaScript engine's own. */
function ranOutOfRoom({ test, ranAway }: Role): boolean {
  if (!test || ranAway || test.exitCode === 0) return false;
  const messages = [...failedTests(test).map(({ failure }) => failure), ...test.suite?.problems ?? []]
    .map((each) => each?.message ?? "");
  return test.cutShort === "memory" || test.signal !== null ||
    [...messages, test.output?.stderr.text() ?? ""].some((text) => OUT_OF_ROOM.test(text));
}
