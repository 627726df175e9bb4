// Which tests run which code. A verdict rests only on whole files: single tests just give a quicker first try, since
// one test may see what another's run of the code left behind.
import { join } from "node:path";
import { breathe } from "../breathe.ts";
import type { Crew } from "../campaign/crew.ts";
import { performRole, type Role, type RoleSpec, type Station } from "../campaign/role.ts";
import { executedIds, passed } from "../evidence/case_evidence.ts";
import type { TestResult } from "../evidence/suite_evidence.ts";
import { inspect } from "../file_info.ts";
import type { Selection } from "../suites/adapter.ts";
import type { Change } from "../workspace/draft.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SweptFile } from "./faults.ts";

/** The least part of the suite that acts alone as it does in the whole: a test file, or else all of it. */
export interface TestGroup {
  /** Absent for the whole suite. */
  file?: string;
  testCount: number;
  durationMs: number;
  warm: boolean;
  /** Absent if it does not pass on instrumented source, as when it reads that as text: it may then reach anything. */
  points?: Set<number>;
  /** Those of its points that ran outside any test, or in another process. */
  outside: Set<number>;
  /** By ID, each with the points that it reached. */
  tests: Map<string, TestResult>;
  testsByPoint: Map<number, TestResult[]>;
}

const traceOf = (workspace: Workspace) => join(workspace.scratch, "reach");
const instrumentedFiles = new WeakMap<Workspace, Map<SweptFile, Change>>();

/** The change that makes a file note each point that it passes. */
export function instrumented(file: SweptFile, workspace: Workspace): Change {
  return instrumentedFiles.getOrInsertComputed(workspace, () => new Map()).getOrInsertComputed(
    file,
    ({ analysis, firstPoint, changeTo }) =>
      changeTo(analysis.instrument({ firstPoint, traceFile: traceOf(workspace) })),
  );
}

export function selectionOf(groups: TestGroup[]): Selection {
  return groups.some(({ file }) => file === undefined)
    ? { kind: "all" }
    : { kind: "files", files: groups.map(({ file }) => file!) };
}

export function wholeSuite({ test }: Role): TestGroup {
  return {
    testCount: executedIds(test).size,
    durationMs: test!.durationMs,
    warm: test!.warm ?? false,
    outside: new Set(),
    tests: new Map(),
    testsByPoint: new Map(),
  };
}

/** Runs each group of tests on instrumented source. The groups come in the order of their paths. */
export async function measureReach(
  crew: Crew,
  spec: RoleSpec,
  baseline: Role,
  files: SweptFile[],
): Promise<TestGroup[]> {
  const changes = (workspace: Workspace) => {
    Deno.writeTextFileSync(traceOf(workspace), "");
    return files.map((file) => instrumented(file, workspace));
  };

  /** `undefined` if the file does not pass alone even on unchanged source. */
  const measure = async (station: Station, file: string | undefined): Promise<TestGroup | undefined> => {
    if (station.lease.errors.length > 0) return undefined;
    const selection: Selection = file === undefined ? { kind: "all" } : { kind: "files", files: [file] };
    let traced: number[] = [];
    const after = (_: Role, workspace: Workspace) => {
      if (inspect(traceOf(workspace))) {
        traced = Deno.readTextFileSync(traceOf(workspace)).split("\n").filter(Boolean).map(Number);
      }
    };
    const isWhole = (role: Role) =>
      passed(role) && (file === undefined || executedIds(role.test).size >= testCounts.get(file)!);
    for (const each of files) {
      await breathe();
      if (crew.context.signal.aborted) return undefined;
      instrumented(each, station.worker.workspace);
    }
    const role = await performRole(station, { ...spec, selection, changes, reach: true, after });
    if (!isWhole(role)) {
      await station.worker.endHost();
      const plain = file === undefined ? baseline : await performRole(station, { ...spec, selection });
      return isWhole(plain) ? { ...wholeSuite(plain), file } : undefined;
    }
    const { tests = [], reached = [] } = role.test!.suite ?? {};
    const outside = new Set([...traced, ...reached]);
    const group = { ...wholeSuite(role), file, outside, points: new Set(outside) };
    for (const test of tests) {
      if (test.status !== "skipped") group.tests.set(test.id, test);
      for (const point of test.reached ?? []) {
        group.points.add(point);
        group.testsByPoint.getOrInsert(point, []).push(test);
      }
    }
    return group;
  };
  const measureAll = async (units: (string | undefined)[]) => {
    const groups: (TestGroup | undefined)[] = units.map(() => undefined);
    await crew.run(
      units.map((file, index) => ({
        ...spec,
        run: async (station) => void (groups[index] = await measure(station, file)),
      })),
    );
    return groups.every((group) => group !== undefined) ? groups : undefined;
  };

  const executed = baseline.test!.suite?.tests.filter(({ status }) => status !== "skipped") ?? [];
  const testCounts = new Map(
    [...Map.groupBy(executed, ({ file }) => file)].map(([file, tests]) => [file, tests.length]),
  );
  const splits = spec.suite.adapter?.builtIn?.isolatesFiles && !testCounts.has(undefined);
  return (splits ? await measureAll([...testCounts.keys()].sort()) : undefined) ?? await measureAll([undefined]) ??
    [wholeSuite(baseline)];
}
