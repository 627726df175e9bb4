// Guesses which tests will catch a fault. The order goes by counts, not times, so that every run names the same test.
import type { TestResult } from "../evidence/suite_evidence.ts";
import type { TestSelection } from "../suites/adapter.ts";
import type { Fault } from "./faults.ts";
import type { TestGroup } from "./reach.ts";

/** Points are numbered along the source, and this many on each side count as a fault's surroundings. */
const NEAR = 8;
/** Test files this quick are mostly their imports, which a run of fewer tests would load all the same. */
const QUICK_FILE_MS = 60;
/** Starting a run costs about as much as this many tests. */
const START_COST = 20;
/** How many of a suite's tests the tries may run, which is wasted on a fault that survives. */
const roomIn = (testCount: number) => Math.min(testCount / 2, Math.max(30, testCount / 6));

type File = string | undefined;

export class Focus {
  readonly #filesByPoint = new Map<number, Set<File>>();
  readonly #pointCounts = new Map<File, number>();
  readonly #testsByFile: Map<File, TestResult[]>;

  constructor(groups: TestGroup[]) {
    this.#testsByFile = Map.groupBy(groups.flatMap(({ tests }) => [...tests.values()]), ({ file }) => file);
    for (const [file, tests] of this.#testsByFile) {
      const points = new Set(tests.flatMap(({ reached }) => reached ?? []));
      this.#pointCounts.set(file, points.size);
      for (const point of points) this.#filesByPoint.getOrInsertComputed(point, () => new Set()).add(file);
    }
  }

  /** The test files that run code near the fault. One that runs what few others do was probably written for it. */
  #rank({ file: { firstPoint, analysis }, point }: Fault): File[] {
    const scores = new Map<File, number>();
    for (let near = Math.max(0, point - NEAR); near <= point + NEAR && near < analysis.pointCount; near++) {
      const files = this.#filesByPoint.get(firstPoint + near) ?? new Set();
      const weight = 1 / files.size / (1 + Math.abs(near - point));
      for (const file of files) scores.set(file, (scores.get(file) ?? 0) + weight);
    }
    // A long file is dearer to try, though not in proportion, since a run ends at its first failure.
    for (const [file, score] of scores) {
      scores.set(file, score / Math.sqrt(START_COST + this.#testsByFile.get(file)!.length));
    }
    return [...scores.keys()].sort((a, b) =>
      scores.get(b)! - scores.get(a)! || this.#pointCounts.get(a)! - this.#pointCounts.get(b)!
    );
  }

  /** The groups, likeliest first. */
  inOrder(fault: Fault, groups: TestGroup[]): TestGroup[] {
    if (groups.length < 2) return groups;
    const places = new Map(this.#rank(fault).map((file, place) => [file, place]));
    const placeOf = ({ file }: TestGroup) => places.get(file) ?? places.size;
    return groups.toSorted((a, b) => placeOf(a) - placeOf(b));
  }

  /** Parts of the groups that are worth running before the whole. */
  firstTries(fault: Fault, groups: TestGroup[]): TestSelection[] {
    const point = fault.file.firstPoint + fault.point;
    const testCount = groups.reduce((sum, group) => sum + group.testCount, 0);
    const reaching = groups.flatMap(({ testsByPoint }) => testsByPoint.get(point) ?? []);
    const idsOf = (tests: TestResult[]) => tests.map(({ id }) => id);
    if (groups.length !== 1 || groups[0].file !== undefined) {
      const isAllImports = groups.length > 1 && groups.every(({ durationMs }) => durationMs < QUICK_FILE_MS);
      const areFew = reaching.length > 0 && 2 * reaching.length <= testCount;
      return areFew && !isAllImports ? [{ kind: "tests", ids: idsOf(reaching) }] : [];
    }

    // Where all files share one process, the whole is dear, so the likeliest files get a short try each.
    const reachingByFile = Map.groupBy(reaching, ({ file }) => file);
    const runsOutsideTests = groups[0].outside.has(point);
    const lists: string[][] = [];
    let room = roomIn(testCount);
    for (const file of this.#rank(fault)) {
      const tests = reachingByFile.get(file) ?? (runsOutsideTests ? this.#testsByFile.get(file) : undefined);
      if (!tests || room < 1) continue;
      lists.push(idsOf(tests.slice(0, room)));
      room -= tests.length + (runsOutsideTests ? 0 : START_COST);
    }
    // A fault that runs while files load may stop any of them from loading, and then no test counts.
    return runsOutsideTests && lists.length > 0
      ? [{ kind: "tests", ids: lists.flat() }]
      : lists.map((ids) => ({ kind: "tests", ids, onlyTheirFiles: true }));
  }
}
