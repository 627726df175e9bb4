// Turns a selection into the `cargo test` commands that build and run no more than it needs.
import { join, resolve } from "node:path";
import type { Attempt } from "../adapter.ts";
import { expandFiles } from "../expand_files.ts";
import { requestedFiles } from "../js/request.ts";
import type { CommandLine } from "./command_line.ts";
import type { CargoPackage, CargoTarget, Metadata } from "./metadata.ts";

/** The last name of a documentation test, after the path of the item that it documents. */
export const DOC = "(doc)";

export interface Invocation {
  cargo: string[];
  harness: string[];
  /** Whether it may run documentation tests. */
  docs: boolean;
}

export function invocationsOf(attempt: Attempt, line: CommandLine, metadata: Metadata): Invocation[] {
  const given = expandFiles(attempt).map((file) => resolve(attempt.cwd, file));
  const isInSuite = ({ src_path: path, test, doctest }: CargoTarget) =>
    given.length === 0 || given.some((each) => path === each || (test || doctest) && path.startsWith(join(each, "/")));
  const targets = metadata.packages.flatMap((owner) => owner.targets.map((target) => ({ owner, target })))
    .filter(({ target }) => isInSuite(target) && target.kind[0] !== "custom-build");
  const requested = requestedFiles(attempt.selection, attempt.root) ??
    (given.length > 0 ? targets.map(({ target }) => ({ path: target.src_path, tests: undefined })) : undefined);
  const flags = line.cargo.flat();
  const whole = { cargo: flags, harness: line.harness, docs: !line.chooses.targets || flags.includes("--doc") };
  if (!requested) return [whole];

  const invocations = requested.flatMap(({ path, tests }) =>
    targets.filter(({ target }) => target.src_path === path).slice(0, 1)
      .flatMap(({ owner, target }) => narrowed(line, owner, target, tests))
  );
  // Where the user chose the packages or the targets, one command may serve several targets.
  const names = requested.flatMap((file) => file.tests ?? [[DOC]]);
  if (invocations.length === 0 || !(line.chooses.targets || line.chooses.packages)) return invocations;
  if (line.chooses.targets) return [{ ...whole, harness: whole.docs ? line.harness : exactly(line, names) }];
  return [...Map.groupBy(invocations, ({ cargo }) => cargo.join("\0")).values()]
    .map((same) => same.length > 1 ? { ...same[0], harness: line.harness } : same[0]);
}

function narrowed(line: CommandLine, owner: CargoPackage, target: CargoTarget, tests?: string[][]): Invocation[] {
  const flags = line.chooses.packages ? line.cargo.flat() : [
    ...line.cargo.filter(([flag]) => !/^--(workspace|all)$/.test(flag)).flat(),
    `--package=${owner.name}@${owner.version}`,
  ];
  const kind = ["bin", "test", "example", "bench"].find((kind) => target.kind.includes(kind));
  const [docs, others] = [tests?.filter(isDoc), tests?.filter((names) => !isDoc(names))];
  const invocations: Invocation[] = [];
  if (others?.length !== 0) {
    const cargo = [...flags, kind ? `--${kind}=${target.name}` : "--lib"];
    invocations.push({ cargo, harness: others ? exactly(line, others) : line.harness, docs: false });
  }
  if (docs?.length !== 0 && target.doctest) {
    // A documentation test's full name holds its line, and rustdoc splits a filter at spaces.
    const items = docs?.map((names) => names.slice(0, -1).join("::")) ?? [""];
    const filters = line.chooses.names || items.some((item) => !/^\w\S*$/.test(item)) ? [] : items;
    invocations.push({ cargo: [...flags, "--doc"], harness: [...line.harness, ...filters], docs: true });
  }
  return invocations;
}

const isDoc = (names: string[]) => names.at(-1) === DOC;

/** `--exact` would change the meaning of the user's own filters, and a harness of the project's may not know it. */
function exactly(line: CommandLine, tests: string[][]): string[] {
  const names = tests.map((names) => names.join("::"));
  if (line.chooses.names || tests.some(isDoc) || names.some((name) => name.startsWith("-") || name === WHOLE)) {
    return line.harness;
  }
  return [...line.harness.filter((flag) => flag !== "--exact"), "--exact", ...names];
}

/** The one test of a target with `harness = false` that does not report as libtest does. */
export const WHOLE = "(main)";
