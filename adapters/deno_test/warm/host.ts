// A warm `deno test`: one process, in which each test file of each run gets a new worker.
import { openSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { emit } from "../../js/events.ts";
import type { HostReply, HostRequest, RunEvent } from "../../js/protocol.ts";
import { DESCRIPTORS, serve } from "../../js/serve.ts";
import { latestTests, unreachedSteps } from "../notes.ts";
import { discover, type Discovery, type Suite } from "./discover.ts";
import { GAVE_UP } from "./runner.ts";
import type { Assignment, Outcome, Prompt } from "./worker.ts";

export interface HostSettings extends Discovery {
  /** Those of the tests. The host itself has all. */
  permissions: Deno.PermissionOptions;
}

type Ending = Exclude<Outcome, { kind: "loaded" | "turn" }> | { kind: "unloadable"; message: string };

/** Earlier versions have other defaults, such as sanitizers. */
const OLDEST_VERSION = "2.9";
const IDLE_CHECK_MILLISECONDS = 100;
const RESTING_MICROSECONDS = 2000;

export function host(settings: HostSettings): Promise<never> {
  let suite: Suite | undefined;
  const entries = new Map<string, string>();
  const entryOf = (url: string) =>
    entries.get(url) ?? entries.set(url, writeEntry(`${settings.directory}/entry-${entries.size}.mjs`, url)).get(url)!;

  const run = async (request: HostRequest): Promise<HostReply> => {
    if (Deno.version.deno.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) {
      return { exitCode: 1, refused: `Deno is older than ${OLDEST_VERSION}` };
    }
    const { urls, checkoutModules } = (suite ??= discover(settings, request.checkout)) ?? {};
    if (!urls || !checkoutModules) return { exitCode: 1, refused: "Deno could not list the test files" };

    emit(request, { type: "begin", version: `deno/${Deno.version.deno}` });
    const reply = { exitCode: 0, spent: false };
    for (const { path, tests } of request.files ?? Object.keys(urls).map((path) => ({ path, tests: undefined }))) {
      const url = urls[path];
      if (!url) continue;
      const assignment = { request: { ...request, files: [{ path, tests }] }, url };
      const ending = await runFile(entryOf(url), assignment, settings);
      // After a refusal Heni runs all faults in the changed file cold; after a stray problem, only this one.
      if (ending.kind === "refused" && (ending.lasts || request.changed.length === 0)) {
        return { exitCode: 1, refused: ending.reason };
      }
      for (const event of eventsOf(ending, assignment)) {
        emit(request, event);
        const failure = describeFailure(event);
        if (failure === undefined) continue;
        console.error(failure);
        reply.exitCode = 1;
      }
      if (ending.kind === "ran" && ending.leaked) reply.spent = true;
      if (ending.kind === "refused" || (ending.kind === "ran" && ending.bailed)) break;
    }
    for (const path of checkoutModules) emit(request, { type: "loaded-from-checkout", path });
    emit(request, { type: "end" });
    return reply;
  };
  // Deno's `node:fs` knows only the descriptors that it opened.
  const requests = openSync(`/dev/fd/${DESCRIPTORS.requests}`, "r");
  const replies = openSync(`/dev/fd/${DESCRIPTORS.replies}`, "a");
  return serve((request) => restoringProcess(() => run(request)), { requests, replies });
}

/** A static import needs no permission to read, as in `deno test`. */
function writeEntry(path: string, url: string): string {
  const [worker, tests] = [import.meta.resolve("./worker.ts"), url].map((each) => JSON.stringify(each));
  Deno.writeTextFileSync(path, `import { runTests } from ${worker};\nimport ${tests};\nrunTests();\n`);
  return pathToFileURL(path).href;
}

function runFile(entry: string, assignment: Assignment, { permissions }: HostSettings): Promise<Ending> {
  const options = { type: "module", name: JSON.stringify(assignment) } as const;
  const worker = new Worker(entry, permissions === "inherit" ? options : { ...options, ...{ deno: { permissions } } });
  const prompt = (prompt: Prompt) => worker.postMessage(prompt);
  const idleCheck = whenResting(() => prompt("idle?"));
  let loaded = false;
  return new Promise<Ending>((end) => {
    worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
      if (data.kind === "ran" || data.kind === "refused") return end(data);
      loaded = true;
      prompt("turn");
    };
    worker.onerror = (event) => {
      event.preventDefault();
      const { message } = event;
      end(loaded || message.includes(GAVE_UP) ? { kind: "refused", reason: message } : { kind: "unloadable", message });
    };
  }).finally(() => {
    clearInterval(idleCheck);
    worker.terminate();
  });
}

/** Calls back each time the process has done next to nothing for a while. Loading modules is not resting. */
function whenResting(callback: () => void): ReturnType<typeof setInterval> {
  let before = process.cpuUsage();
  return setInterval(() => {
    const { user, system } = process.cpuUsage(before);
    if (user + system < RESTING_MICROSECONDS) callback();
    before = process.cpuUsage();
  }, IDLE_CHECK_MILLISECONDS);
}

/** Undoes what workers share with the process. */
async function restoringProcess(run: () => Promise<HostReply>): Promise<HostReply> {
  const [environment, cwd, umask] = [Deno.env.toObject(), Deno.cwd(), Deno.umask()];
  const reply = await run();
  const now = Deno.env.toObject();
  for (const name in now) if (!Object.hasOwn(environment, name)) Deno.env.delete(name);
  for (const name in environment) if (now[name] !== environment[name]) Deno.env.set(name, environment[name]);
  Deno.chdir(cwd);
  Deno.umask(umask);
  return reply;
}

function eventsOf(ending: Ending, { request }: Assignment): RunEvent[] {
  if (ending.kind === "refused") return [{ type: "problem", kind: "stray", message: ending.reason }];
  if (ending.kind === "unloadable") return [{ type: "problem", kind: "load", message: ending.message }];
  const others = ending.notes.filter((note) => note.type === "reached" || note.type === "problem");
  const tests = latestTests(ending.notes);
  return [...others, ...tests, ...unreachedSteps(request, tests)];
}

function describeFailure(event: RunEvent): string | undefined {
  if (event.type === "problem") return event.message;
  if (event.type !== "test" || !event.error) return undefined;
  return `${event.names.join(" ... ")} FAILED\n${event.error.stack ?? event.error.message}`;
}
