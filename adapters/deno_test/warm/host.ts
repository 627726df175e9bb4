// A warm `deno test`: one process, in which each test file of each run gets a new worker.
import { openSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { emit } from "../../js/events.ts";
import type { HostReply, HostRequest, RunEvent } from "../../js/protocol.ts";
import { DESCRIPTORS, serve } from "../../js/serve.ts";
import { latestTests } from "../notes.ts";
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

    const events: RunEvent[] = [{ type: "begin", version: `deno/${Deno.version.deno}` }];
    let spent = false;
    for (const path of request.files?.map(({ path }) => path) ?? urls.keys()) {
      const url = urls.get(path);
      if (!url) continue;
      const files = request.files?.filter((file) => file.path === path);
      const ending = await runFile(entryOf(url), { request: { ...request, files }, url }, settings);
      if (ending.kind === "refused") return { exitCode: 1, refused: ending.reason, spent };
      if (ending.kind === "unloadable") {
        events.push({ type: "problem", kind: "load", message: ending.message });
        continue;
      }
      for (const note of ending.notes) if (note.type === "reached" || note.type === "problem") events.push(note);
      for (const test of latestTests(ending.notes)) events.push(test);
      spent ||= ending.leaked;
      if (ending.bailed) break;
    }
    for (const path of checkoutModules) events.push({ type: "loaded-from-checkout", path });
    for (const event of events) emit(request, event);
    emit(request, { type: "end" });
    const failures = events.flatMap(describeFailure);
    for (const failure of failures) console.error(failure);
    return { exitCode: failures.length > 0 ? 1 : 0, spent };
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
  const idleCheck = setInterval(prompt, IDLE_CHECK_MILLISECONDS, "idle?");
  let loaded = false;
  return new Promise<Ending>((end) => {
    worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
      if (data.kind === "ran" || data.kind === "refused") return end(data);
      loaded = true;
      prompt("turn");
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(
        loaded
          ? { kind: "refused", reason: "an error went unhandled" }
          : { kind: "unloadable", message: event.message },
      );
    };
  }).finally(() => {
    clearInterval(idleCheck);
    worker.terminate();
  });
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

function describeFailure(event: RunEvent): string[] {
  if (event.type === "problem") return [event.message];
  if (event.type !== "test" || !event.error) return [];
  return [`${event.names.join(" ... ")} FAILED\n${event.error.stack ?? event.error.message}`];
}
