// One new `deno test`, with `adapters/deno_test/preload.ts` preloaded into each test file.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { graphQuery, modulesIn } from "../../../adapters/deno_test/module_graph.ts";
import type { Note } from "../../../adapters/deno_test/notes.ts";
import type { Observation } from "../../../adapters/deno_test/preload.ts";
import type { RunEvent } from "../../../adapters/js/protocol.ts";
import type { SuiteEvidence } from "../../evidence/suite_evidence.ts";
import type { Attempt, Exit } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { runRequest } from "../js/request.ts";
import { ASSETS } from "./assets.ts";
import { ConsoleReport } from "./console_report.ts";
import { eventsOf } from "./events.ts";
import { spell } from "./flags.ts";
import { type Invocation, invocationOf, operands } from "./invocation.ts";
import { permissionFlags } from "./permissions.ts";
import { isInSuite } from "./suite_files.ts";

export async function runDenoTest(attempt: Attempt): Promise<SuiteEvidence> {
  const { directory, cwd } = attempt;
  const request = runRequest(attempt);
  // The code that a sweep puts into the source writes under `scratch`.
  const writable = attempt.ignoreTypes ? attempt.scratch : undefined;
  const observation = { request, bailFile: join(directory, "bail"), writable };
  const line = invocationOf(attempt);
  const written = [request.eventsFile, observation.bailFile, ...writable ? [writable] : []];
  const files = request.files?.map(({ path }) => path).filter((path) => isInSuite(path, attempt, line));
  if (files?.length === 0) return { tests: [], problems: [] };

  const report = join(directory, "report.xml");
  const printed = new ConsoleReport(cwd);
  const exit = await attempt.exec({
    program: attempt.program,
    arguments: [
      "test",
      `--preload=${await writePreload(attempt, observation)}`,
      `--junit-path=${report}`,
      "--permit-no-files",
      ...[...line.flags, ...permissionFlags(line, cwd, written)].map(spell),
      ...operands(line, files ?? line.paths),
    ],
    environment: { DENO_NO_UPDATE_CHECK: "1" },
    onLine: (text, stream) => stream === "stdout" && printed.read(text),
  });
  if (!existsSync(request.eventsFile)) return withoutTests(exit);

  const finished = !exit.cutShort && existsSync(report);
  const cases = finished && exit.code !== 0
    ? (await import("../junit/reader.ts")).readJUnit(Deno.readFileSync(report))?.cases ?? []
    : [];
  const evidence = collectEvidence<Note>(request, attempt, (notes) => {
    const events = eventsOf({ request, notes, cases, printed });
    return finished ? [...events, ...unexplained(exit, events), { type: "end" }] : events;
  });
  const mayMissEdit = finished && exit.code === 0 && (attempt.edited.length > 0 || attempt.reach);
  return mayMissEdit ? { ...evidence, loadedFromCheckout: await checkoutModules(attempt, line, evidence) } : evidence;
}

async function checkoutModules(attempt: Attempt, { flags }: Invocation, { tests }: SuiteEvidence): Promise<string[]> {
  const files = new Set(tests.map(({ file = "" }) => pathToFileURL(join(attempt.root, file)).href));
  const lines: string[] = [];
  await attempt.exec({
    program: attempt.program,
    arguments: graphQuery(join(attempt.directory, "graph.mjs"), [...files], flags.map(spell)),
    environment: { DENO_NO_UPDATE_CHECK: "1" },
    query: true,
    onLine: (text) => lines.push(text),
  });
  return modulesIn(attempt.checkout, attempt.root, lines);
}

/** Settings go into a module, since reading a file or a variable would take a permission. */
async function writePreload(attempt: Attempt, observation: Observation): Promise<string> {
  const observer = pathToFileURL(join(await attempt.install(ASSETS), "deno_test/preload.js"));
  const path = join(attempt.directory, "preload.mjs");
  const json = JSON.stringify;
  Deno.writeTextFileSync(path, `import { preload } from ${json(observer)};\npreload(${json(observation)});\n`);
  return pathToFileURL(path).href;
}

/** Deno resolves, parses and type-checks every module before it runs any. */
function withoutTests({ code, cutShort, stderr }: Exit): SuiteEvidence {
  if (code === 0 || cutShort) return { tests: [], problems: [] };
  const problem = /unexpected argument '--preload/.test(stderr)
    ? { kind: "protocol", message: "Heni needs Deno 2.4 or later. Run: deno upgrade" } as const
    : { kind: "load", message: errorOf(stderr) || "Deno stopped before it ran any test." } as const;
  return { tests: [], problems: [problem] };
}

function unexplained({ code, stderr }: Exit, events: RunEvent[]): RunEvent[] {
  if (code === 0 || events.some((event) => event.type === "problem" || (event.type === "test" && event.error))) {
    return [];
  }
  return [{ type: "problem", kind: "stray", message: `Deno failed, though no test did. ${errorOf(stderr)}` }];
}

function errorOf(stderr: string): string {
  return stripVTControlCharacters(stderr).replace(/^(Check|Download|Initialize) .*\n|^Stack backtrace:[^]*/gm, "")
    .trim().slice(0, 2000);
}
