// What follows when a role ran into the barrier: a copy of what it needed, or a mark that its failure proves nothing.
import { dirname, resolve } from "node:path";
import { denialsIn } from "../barrier/denials.ts";
import type { Breach } from "../barrier/handover.ts";
import { isConfining, permits, permitsEntriesIn, type Rules } from "../barrier/rules.ts";
import { type DeniedWrite, failedTests, passed } from "../evidence/case_evidence.ts";
import { ancestors, isInside, overlap } from "../paths.ts";
import type { Place } from "../watchdog/errands.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import { workingDirectory } from "./environment.ts";
import type { Role, RoleSpec } from "./role.ts";

/** A place that the barrier, and nothing else, kept a command from. */
interface Denial extends Place {
  /** As the command spelt it, made absolute. */
  path: string;
  /** Whether the command's own output names it. */
  isTold: boolean;
}

const MOST_DENIALS = 50;

/** True if the role must run again, in a new workspace. */
export async function reviewDenials(
  context: RunContext,
  workspace: Workspace,
  spec: RoleSpec,
  role: Role,
): Promise<boolean> {
  const { protection } = context;
  const { suite } = spec;
  const rules = protection.rulesFor(workspace, suite.confined);
  const stages = [role.build, role.test].filter((stage) => stage !== undefined);
  if (!rules || context.signal.aborted) return false;
  const hasFailed = !passed(role);
  const breaches = stages.flatMap(({ breaches }) => breaches ?? []);
  const lines = hasFailed || !rules.watchesCalls ? stages.flatMap(textsOf).flatMap(denialsIn) : [];
  if (breaches.length + lines.length === 0) return false;

  const cwd = workingDirectory((role.test ? suite.test : suite.build)!.command, workspace);
  const absolute = (said: string) => resolve(cwd, said.replace(/^file:\/\//, ""));
  const told = lines.flat().filter((said) => !said.includes("\0")).map(absolute);
  const denials = await denialsAmong(context, rules, breaches, told);
  // It may be a read of the checkout, or any write where nobody watches the calls.
  const isUnplaced = hasFailed && denials.length === 0 && lines.some((paths) => paths.length === 0);
  if (!protection.isOutdated(workspace)) await copyWhatIsNeeded(context, workspace, spec, rules, denials, isUnplaced);
  if (protection.isOutdated(workspace)) return denials.length > 0 || isUnplaced;

  const harmless = spec.role === "baseline" && !hasFailed ? denials : [];
  for (const denial of harmless) protection.tolerated.add(holderOf(denial)).add(denial.real);
  const isBlind = isUnplaced && !rules.watchesCalls && isConfining(rules);
  for (const stage of stages.filter((test) => !passed({ errors: [], test }))) {
    const suspects = taintFailures(context, stage, denials, isBlind, absolute);
    const home = workspace.options.home?.survey.directories.HOME.path;
    if (suspects) stage.denied = suspects.map((denial) => deniedWrite(context, denial, home));
  }
  return false;
}

function textsOf({ output, suite }: Stage): string[] {
  const messages = [...failedTests({ suite }).map(({ failure }) => failure), ...suite?.problems ?? []];
  const streams = Object.values(output ?? {}).map((capture) => capture.unmasked().toString());
  return [...messages.map((each) => each?.message ?? ""), ...streams];
}

/** `seen` are the barrier's own record of writes. Where it keeps one, a command's words add only reads to that. */
async function denialsAmong(
  { supervisor }: RunContext,
  rules: Rules,
  seen: Breach[],
  told: string[],
): Promise<Denial[]> {
  // A link that a path led through may be gone by now.
  const written = new Map(seen.slice(0, MOST_DENIALS).map(({ path, real }) => [resolve(path), real]));
  const paths = [...new Set([...written.keys(), ...told])];
  const places = await supervisor.watchdog.ask("locate", paths.map((path) => written.get(path) ?? path));
  return places.flatMap((place, index) => {
    const path = paths[index];
    const isBarred = !permits(rules.write, place.real) || !permitsEntriesIn(rules.write, holderOf(place));
    const wasWritten = rules.watchesCalls ? written.has(path) : isBarred;
    if (permits(rules.read, place.real) && !(wasWritten && place.isUsers)) return [];
    return { ...place, path, isTold: told.some((each) => overlap(path, each)) };
  });
}

/** The directory that would get or lose an entry. */
function holderOf({ real, existing }: Place): string {
  return existing === real ? dirname(real) : existing;
}

async function copyWhatIsNeeded(
  { protection, notice }: RunContext,
  { options: { home }, user }: Workspace,
  { role }: RoleSpec,
  rules: Rules,
  denials: Denial[],
  isUnplaced: boolean,
): Promise<void> {
  // A fault that the user wrote may write anywhere once nothing is linked to.
  const linked = denials.find(({ real }) => !isConfining(rules) || protection.isCheckouts(real));
  const copied = (linked || isUnplaced) && await protection.copyMore(linked?.real);
  if (copied && linked) notice(`The tests need ${linked.real}, so each copy of the project now has ${copied} too.`);
  // A program that walks a tree spells its real paths; but so does a fault that deletes the real home.
  const inHome = denials.filter(({ real }) => !protection.isCheckouts(real))
    .flatMap(({ path }) => home?.originalOf(path, user) ?? (role === "baseline" && home?.holds(path) ? path : []));
  if (inHome.length > 0) await protection.copyIntoHome(inHome);
}

/**
 * Marks the failures that may be the barrier's: those that tell of a denial, and all of them if one went untold that
 * the unchanged source does not meet. Gives the denials to blame, or `undefined` if the stage failed by itself.
 */
function taintFailures(
  { protection: { tolerated } }: RunContext,
  stage: Stage,
  denials: Denial[],
  isBlind: boolean,
  absolute: (said: string) => string,
): Denial[] | undefined {
  const failures = failedTests(stage).flatMap(({ failure }) => failure ?? []);
  const explained = new Set<Denial>();
  for (const failure of failures) {
    for (const paths of denialsIn(failure.message).map((each) => each.map(absolute))) {
      const meant = denials.filter(({ path }) => paths.length === 0 || paths.some((each) => overlap(path, each)));
      meant.forEach((denial) => explained.add(denial));
      if (meant.length > 0 || (isBlind && paths.length === 0)) failure.denied = true;
    }
  }
  // A file's name may be new each time. But where no test is named, a complaint of a new one is all there is to go by.
  const isUsual = (denial: Denial) =>
    tolerated.has(denial.isTold && failures.length === 0 ? denial.real : holderOf(denial));
  const untold = denials.filter((denial) => !explained.has(denial) && !isUsual(denial));
  if (untold.length > 0) failures.forEach((failure) => failure.denied = true);
  const suspects = [...explained, ...untold];
  if (suspects.length === 0 && !isBlind) return undefined;
  return suspects.some(({ isTold }) => isTold) ? suspects.filter(({ isTold }) => isTold) : suspects;
}

function deniedWrite({ protection }: RunContext, denial: Denial, home = "/"): DeniedWrite {
  const { real, isTold } = denial;
  const spell = (path: string) => isInside(path, home) && home !== "/" ? `~${path.slice(home.length)}` : path;
  // Making or removing an entry takes the right to its directory. Where that is too much to give, the entry must do.
  const directory = holderOf(denial);
  const entry = ancestors(real).find((each) => dirname(each) === directory)!;
  const cure = [directory, entry].find((each) =>
    each !== "/dev" && !isInside(home, each) && protection.mayBeWritable(each)
  );
  return { path: spell(real), cure: cure && spell(cure), isTold };
}
