// What follows when a role ran into the barrier: a copy of what it needed, or a mark that its failure proves nothing.
import { dirname, resolve } from "node:path";
import { denialsIn } from "../barrier/denials.ts";
import { permits, type Rules } from "../barrier/rules.ts";
import { type DeniedWrite, exitedCleanly, failedTests, passed } from "../evidence/case_evidence.ts";
import { ancestors, isInside } from "../paths.ts";
import type { Place } from "../watchdog/errands.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import { workingDirectory } from "./environment.ts";
import type { Role, RoleSpec } from "./role.ts";

/** A place that a command named in a denial, and that the barrier does deny. */
interface Denial extends Place {
  /** As the command spelt it. */
  said: string;
  path: string;
}

/** True if the role must run again, in a new workspace. */
export async function reviewDenials(
  context: RunContext,
  workspace: Workspace,
  { suite, role: name }: RoleSpec,
  role: Role,
): Promise<boolean> {
  const { protection } = context;
  const rules = protection.rulesFor(workspace, suite.confined);
  const stages = [role.build, role.test].filter((stage) => stage !== undefined);
  if (!rules || context.signal.aborted) return false;
  const lines = stages.flatMap(textsOf).flatMap(denialsIn);
  if (lines.length === 0) return false;

  const cwd = workingDirectory((role.test ? suite.test : suite.build)!.command, workspace);
  const denials = await deniedAmong(context, rules, cwd, [...new Set(lines.flat())]);
  const hasFailed = !passed(role);
  const isUnexplained = hasFailed && denials.length === 0 && lines.some((paths) => paths.length === 0);
  if (!protection.isOutdated(workspace)) await copyWhatIsNeeded(context, workspace, rules, denials, isUnexplained);
  if (protection.isOutdated(workspace)) return denials.length > 0 || isUnexplained;

  const home = workspace.options.home?.survey.directories.HOME.path;
  const writes = new Map(denials.map((denial) => [denial.said, deniedWrite(context, denial, home)]));
  for (const { path, cure = path } of name === "baseline" && !hasFailed ? writes.values() : []) {
    protection.tolerated.add(cure);
  }
  for (const [said, { path, cure = path }] of writes) if (protection.tolerated.has(cure)) writes.delete(said);
  if (writes.size > 0) stages.filter((stage) => !exitedCleanly(stage)).forEach((stage) => mark(stage, writes));
  return false;
}

function textsOf({ output, suite }: Stage): string[] {
  const messages = [...failedTests({ suite }).map(({ failure }) => failure), ...suite?.problems ?? []];
  const streams = Object.values(output ?? {}).map((capture) => capture.unmasked().toString());
  return [...messages.map((each) => each?.message ?? ""), ...streams];
}

async function deniedAmong(context: RunContext, rules: Rules, cwd: string, spellings: string[]): Promise<Denial[]> {
  const usable = spellings.filter((said) => !said.includes("\0"));
  const paths = usable.map((said) => resolve(cwd, said.replace(/^file:\/\//, "")));
  const places = paths.length > 0 ? await context.supervisor.watchdog.ask("locate", paths) : [];
  return places.map((place, index) => ({ ...place, said: usable[index], path: paths[index] }))
    // Otherwise it would have been denied without Heni too.
    .filter((place) => !permits(rules.read, place.real) || (place.isUsers && !mayWrite(rules, place)));
}

/** The directory that would get or lose an entry. */
function holderOf({ real, existing }: Place): string {
  return existing === real ? dirname(real) : existing;
}

/** Landlock cannot open a directory without all that is below it, so those above the checkout take no new entry. */
function mayWrite({ write }: Rules, place: Place): boolean {
  const isAboveDenied = Object.keys(write).some((path) => !write[path] && isInside(path, holderOf(place)));
  return permits(write, place.real) && (!isAboveDenied || write[place.real] === true);
}

async function copyWhatIsNeeded(
  { protection, notice }: RunContext,
  workspace: Workspace,
  rules: Rules,
  denials: Denial[],
  isUnexplained: boolean,
): Promise<void> {
  // A fault that the user wrote may write anywhere once nothing is linked to.
  const linked = denials.find(({ real }) => rules.write["/"] || protection.isCheckouts(real));
  const copied = (linked || isUnexplained) && await protection.copyMore(linked?.real);
  if (copied && linked) notice(`The tests need ${linked.real}, so each copy of the project now has ${copied} too.`);
  const inHome = denials.filter(({ real }) => !protection.isCheckouts(real))
    .flatMap(({ path }) => workspace.options.home?.originalOf(path, workspace.user) ?? []);
  if (inHome.length > 0) await protection.copyIntoHome(inHome);
}

function deniedWrite({ protection }: RunContext, denial: Denial, home = "/"): DeniedWrite {
  const { real } = denial;
  const spell = (path: string) => isInside(path, home) && home !== "/" ? `~${path.slice(home.length)}` : path;
  // Making or removing an entry takes the right to its directory. Where that is too much to give, the entry must do.
  const directory = holderOf(denial);
  const entry = ancestors(real).find((each) => dirname(each) === directory)!;
  const cure = [directory, entry].find((each) =>
    each !== "/dev" && !isInside(home, each) && protection.mayBeWritable(each)
  );
  return { path: spell(real), cure: cure && spell(cure) };
}

/** A denial that no one test told of may be behind any of the failures. */
function mark(stage: Stage, writes: Map<string, DeniedWrite>): void {
  const failures = failedTests(stage).flatMap(({ failure }) => failure ?? []);
  const told = failures.map(({ message }) => denialsIn(message).flat().flatMap((said) => writes.get(said) ?? []));
  const explained = new Set(told.flat().map(({ path }) => path));
  const isAnyones = writes.values().some(({ path }) => !explained.has(path));
  failures.forEach((failure, index) => (isAnyones || told[index].length > 0) && (failure.denied = true));
  stage.denied = [...new Map([...writes.values()].map((write) => [write.path, write])).values()];
}
