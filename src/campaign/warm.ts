import { join } from "node:path";
import type { Problem, SuiteEvidence } from "../evidence/suite_evidence.ts";
import { inspectTarget } from "../file_info.ts";
import { Host } from "../process/host.ts";
import type { Attempt } from "../suites/adapter.ts";
import { collectEvidence, readEvents } from "../suites/js/collect.ts";
import { runRequest } from "../suites/js/request.ts";
import type { CommandAttempt } from "./attempt.ts";
import type { TestSpec } from "./test_stage.ts";
import type { Worker } from "./worker.ts";

/** A host that reports nothing for this long on unchanged source is given up, since a baseline may wait 30 minutes. */
const SILENCE_MS = 60_000;

type Spec = TestSpec & { coldMs: number };

const strayedLast = new WeakSet<Host>();

/** Asks the worker's host, starting one if need be. `undefined` means that the attempt must run cold. */
export async function runWarm(
  worker: Worker,
  spec: Spec,
  command: CommandAttempt,
  attempt: Attempt,
): Promise<SuiteEvidence | undefined> {
  const { experience } = worker.context;
  const running = worker.hostFor(spec.suite, spec.bound ?? {});
  const touched = spec.workspace.takeTouched();
  const changed = running ? touched : [];
  const host = running ?? await startHost(worker, spec, command, attempt);
  if (!host) return void experience.cold.add(spec.suite.key);

  const request = runRequest(attempt);
  let reported = -1;
  const watch = spec.role === "baseline" && setInterval(() => {
    const size = inspectTarget(request.eventsFile)?.size ?? 0;
    if (size === reported) host.end();
    reported = size;
  }, SILENCE_MS);
  const environment = { ...command.variables, TMPDIR: command.environment.TMPDIR };
  const reprieve = () => readEvents(request)?.some(({ type }) => type === "asleep") ? spec.coldMs : undefined;
  const reply = await host.ask(
    { ...request, changed, edited: attempt.edited, environment },
    command.execution,
    reprieve,
  ).finally(
    () => clearInterval(watch || undefined),
  );

  const answered = reply !== undefined && reply.refused === undefined;
  const evidence = answered || command.execution.cutShort ? collectEvidence(request, attempt) : undefined;
  const has = (wanted: Problem["kind"]) => answered && evidence!.problems.some(({ kind }) => kind === wanted);
  const hasFailure = evidence?.tests.some(({ failure }) => failure && failure.kind !== "timeout");
  // Whether an error outside any test is seen depends on when a new process would have ended.
  const isOdd = has("protocol") || (has("stray") && !(spec.anyFailureDecides && hasFailure));
  // Errors that keep coming may be the work of an earlier run; after a failed test, the vouching will show that.
  // A large host may still vouch for a candidate.
  const isSuspect = has("stray") && (spec.role === "baseline" || (isOdd && strayedLast.has(host)));
  const isWorn = reply?.spent || (spec.role === "baseline" && host.isBloated && !spec.keepsLargeHost);
  if (has("stray")) strayedLast.add(host);
  else strayedLast.delete(host);
  if (!answered || has("protocol") || isSuspect || isWorn) await worker.endHost();

  const edited = attempt.reach ? [] : attempt.edited;
  if (edited.length === 1 && reply) experience.noteHost(edited[0], answered);
  if (answered || (!evidence && !running && edited.length === 0)) experience.noteHost(spec.suite.key, answered);
  return isOdd ? undefined : evidence;
}

async function startHost(
  worker: Worker,
  spec: Spec,
  command: CommandAttempt,
  attempt: Attempt,
): Promise<Host | undefined> {
  await worker.endHost();
  const launch = await spec.suite.adapter!.builtIn!.host!(attempt);
  if (!launch) return undefined;
  // The tests' own TMPDIR comes with each request, and is emptied after it.
  const TMPDIR = join(attempt.scratch, "host");
  Deno.mkdirSync(TMPDIR, { recursive: true });
  const environment = { ...command.environment, ...command.variables, TMPDIR, ...launch.environment };
  const { rules } = command.execution.context;
  const host = new Host(worker.context.supervisor, { ...launch, cwd: command.cwd, environment, rules });
  worker.live = { host, suiteKey: spec.suite.key, bound: JSON.stringify(spec.bound ?? {}) };
  return host;
}
