import { relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { RunEvent, RunRequest, TestEvent, TestName } from "../../../adapters/js/protocol.ts";
import { EVIDENCE_LIMIT, oversizedEvidence } from "../../evidence/limit.ts";
import type { SuiteEvidence, TestResult } from "../../evidence/suite_evidence.ts";
import { numberRepeats, testId } from "../../evidence/test_id.ts";
import { inspect } from "../../file_info.ts";
import type { Attempt } from "../adapter.ts";
import { classifyError } from "./classify.ts";
import { fastCheckReplays } from "./fast_check.ts";

type Site = Pick<Attempt, "root" | "edited" | "replay">;

/** Reads the events that a reporter or a host wrote for `request`; `amend` adds what an adapter saw elsewhere. */
export function collectEvidence<Written = RunEvent>(
  request: RunRequest,
  site: Site,
  amend = (written: Written[]) => written as unknown as RunEvent[],
): SuiteEvidence {
  const written = readEvents<Written>(request);
  return written ? evidenceOf(amend(written), site) : oversizedEvidence();
}

/** `undefined` if they are past the limit. */
export function readEvents<Written = RunEvent>({ eventsFile }: RunRequest): Written[] | undefined {
  const found = inspect(eventsFile);
  if (!found || found.size > EVIDENCE_LIMIT) return found ? undefined : [];
  // What follows the last line end is empty, or was torn by a kill.
  return Deno.readTextFileSync(eventsFile).split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

export function evidenceOf(events: RunEvent[], site: Site): SuiteEvidence {
  const paths = new Map<string, string>();
  const pathOf = (file: string) => paths.get(file) ?? paths.set(file, relative(site.root, file)).get(file)!;
  const idOf = ({ file, names }: TestName) => testId(pathOf(file), ...names);
  const all = <T extends RunEvent["type"]>(type: T) =>
    events.filter((event): event is Extract<RunEvent, { type: T }> => event.type === type);

  const resultOf = (event: TestEvent): TestResult => {
    const result = { id: idOf(event), status: event.status, file: pathOf(event.file), reached: event.reached };
    if (event.status !== "failed") return result;
    const failure = classifyError(event.error ?? { name: "", message: "" }, { ...site, testFile: event.file });
    return { ...result, failure: { ...failure, kind: event.blame ?? failure.kind } };
  };
  const byPlace = (a: TestEvent, b: TestEvent) =>
    a.file === b.file ? (a.order ?? 0) - (b.order ?? 0) : a.file < b.file ? -1 : 1;

  const problems: SuiteEvidence["problems"] = all("problem")
    .map(({ kind, message }) => ({ kind, message: stripVTControlCharacters(message) }));
  const [begin] = all("begin");
  const unfinished = begin !== undefined && all("end").length === 0;
  if (!begin && problems.length === 0) {
    problems.push({ kind: "load", message: "The test framework stopped before it ran any test." });
  } else if (unfinished) {
    problems.push({ kind: "stray", message: "The test process ended in the middle of the run." });
  }
  const tests = numberRepeats(all("test").sort(byPlace).map(resultOf));
  return {
    producerVersion: begin?.version,
    tests,
    problems,
    unfinished,
    stalled: all("stalled").length > 0,
    replays: fastCheckReplays(tests, site, all("test").map((event) => event.error?.stack)),
    reached: all("reached").flatMap((event) => event.points),
    loadedFromCheckout: all("loaded-from-checkout").map((event) => event.path),
  };
}
