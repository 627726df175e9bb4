import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { TryNote } from "../../../adapters/bun_test/preload.ts";
import type { RunEvent } from "../../../adapters/js/protocol.ts";
import type { SuiteEvidence } from "../../evidence/suite_evidence.ts";
import { Refusal } from "../../refusal.ts";
import type { Adapter, Attempt } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { packageOf } from "../js/package.ts";
import { runRequest, storeRequest } from "../js/request.ts";
import { readJUnit } from "../junit/reader.ts";
import { ASSETS } from "./assets.ts";
import { eventsOf } from "./events.ts";
import { argumentsOf } from "./invocation.ts";

export const adapter: Adapter = {
  installHint: "Run: npm install --save-dev bun",
  verify({ program }) {
    const complaint = tooOld(packageOf(program, "bun")?.version);
    if (complaint) throw new Refusal(complaint);
  },
  run,
};

/** The report of Bun 1.3 calls every failure an `AssertionError`, and leaves out files that fail to load. */
function tooOld(version?: string): string | undefined {
  if (version === undefined || version.localeCompare("1.5", "en", { numeric: true }) >= 0) return undefined;
  return `Heni needs Bun 1.5 or later, and this is ${version}. Run: bun upgrade, or npm install --save-dev bun@latest`;
}

async function run(attempt: Attempt): Promise<SuiteEvidence> {
  const request = runRequest(attempt);
  const chosen = argumentsOf(attempt, request.files);
  if (!chosen) return { tests: [], problems: [] };
  const assets = await attempt.install(ASSETS);
  const report = join(attempt.directory, "report.xml");
  const { code, cutShort, stdout, stderr } = await attempt.exec({
    program: attempt.program,
    arguments: [
      "test",
      `--preload=${join(assets, "bun_test/preload.js")}`,
      "--reporter=junit",
      `--reporter-outfile=${report}`,
      "--pass-with-no-tests",
      ...chosen,
    ],
    environment: { ...storeRequest(attempt, request), CI: "false", HENI_REAL_CI: attempt.environment.CI ?? "" },
  });

  const output = stripVTControlCharacters(stdout + stderr);
  const complaint = tooOld(/^bun test v(\d[\d.]*)/m.exec(output)?.[1]);
  if (complaint) return { tests: [], problems: [{ kind: "protocol", message: complaint }] };
  const finished = !cutShort && existsSync(report);
  if (!finished && code === 0 && !existsSync(request.eventsFile)) return { tests: [], problems: [] };

  return collectEvidence<RunEvent | TryNote>(request, attempt, (notes) => {
    if (!finished) return notes;
    const cases = readJUnit(Deno.readFileSync(report))?.cases ?? [];
    return [
      ...notes.filter(({ type }) => type === "begin" || type === "loaded-from-checkout"),
      ...eventsOf(cases, notes.filter((note) => "id" in note), request, attempt.cwd),
      ...writtenSnapshots(output),
      { type: "end" },
    ];
  });
}

/** Outside CI, Bun passes a test whose snapshot is missing. */
function writtenSnapshots(output: string): RunEvent[] {
  if (!/^ ?snapshots: .*\b[1-9]\d* added/m.test(output)) return [];
  const message = "Some snapshots were missing, so Bun wrote them and checked nothing. Run bun test, and keep them.";
  return [{ type: "problem", kind: "stray", message }];
}
