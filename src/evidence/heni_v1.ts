// The reader of heni-v1 evidence. Any breach makes the whole attempt untrustworthy.
import { Buffer } from "node:buffer";
import { inspect } from "../file_info.ts";
import { EVIDENCE_LIMIT, oversizedEvidence } from "./limit.ts";
import { type EvidenceRecord, evidenceRecordSchema, type Identity } from "./protocol_schema.ts";
import type { SuiteEvidence, TestResult } from "./suite_evidence.ts";

type RecordOf<K> = Extract<EvidenceRecord, { kind: K }>;

class Breach extends Error {}

/** A breach that a timeout or a signal would explain. */
class CutOff extends Breach {}

export function readEvidenceFile(path: string, identity: Identity): SuiteEvidence {
  const file = inspect(path);
  if (file?.isFile) {
    return file.size > EVIDENCE_LIMIT ? oversizedEvidence() : readEvidence(Deno.readFileSync(path), identity);
  }
  const message = "The command wrote no evidence to HENI_EVIDENCE_FILE. Does it use a heni-v1 reporter?";
  return { tests: [], problems: [{ kind: "protocol", message }] };
}

export function readEvidence(bytes: Uint8Array, identity: Identity): SuiteEvidence {
  const reader = new Reader(identity);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder();
  let line = 0;
  try {
    for (let start = 0, end; start < buffer.length; start = end + 1) {
      end = buffer.indexOf(10, start);
      const isUnfinished = end < 0;
      if (isUnfinished) end = buffer.length;
      line++;
      const text = decoder.decode(buffer.subarray(start, end));
      if (text.trim() !== "") reader.add(parseRecord(text, isUnfinished));
    }
    if (!reader.isComplete) throw new CutOff("it ends with no `complete` record");
  } catch (error) {
    if (!(error instanceof Breach)) throw error;
    reader.evidence.problems.push({
      kind: error instanceof CutOff ? "protocol" : "breach",
      message: `The evidence breaks heni-v1 at line ${line}: ${error.message}.`,
    });
  }
  return reader.evidence;
}

function parseRecord(text: string, isUnfinished: boolean): EvidenceRecord {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    throw isUnfinished ? new CutOff("it ends in the middle of a record") : new Breach("it is not JSON");
  }
  const { data, error } = evidenceRecordSchema.safeParse(value);
  if (data) return data;
  throw new Breach(`${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
}

class Reader {
  readonly evidence: Required<Pick<SuiteEvidence, "replays">> & SuiteEvidence = {
    tests: [],
    problems: [],
    replays: [],
  };
  isComplete = false;
  #sequence = 0;
  #discovered: number | null = null;
  readonly #states = new Map<string, "selected" | "started" | "done">();

  constructor(readonly identity: Identity) {}

  add(record: EvidenceRecord): void {
    for (const [field, value] of Object.entries(this.identity)) {
      const given = record[field as keyof Identity];
      if (given !== value) throw new Breach(`its ${field} is "${given}", and this attempt's is "${value}"`);
    }
    if (record.kind === "invalidated") throw new Breach(`the producer withdrew the attempt: ${record.message}`);
    if (this.isComplete) throw new Breach("a record follows `complete`");
    if (record.sequence !== this.#sequence) {
      throw new Breach(`its sequence is ${record.sequence}, not ${this.#sequence}`);
    }
    if ((record.kind === "begin") !== (this.#sequence++ === 0)) throw new Breach("`begin` must come first, and once");

    switch (record.kind) {
      case "begin":
        return this.#begin(record);
      case "started":
        return this.#move(record, ["selected"], "started");
      case "passed":
      case "failed":
      case "skipped":
        return this.#finish(record);
      case "setup-failed":
        this.#move(record, ["selected", "started"], "done");
        return this.#setupError(`The setup of ${record.testId} failed: ${record.message}`);
      case "setup-error":
        return this.#setupError(`The suite's setup failed: ${record.message}`);
      case "replay":
        return void this.evidence.replays.push({ ...record.replay, counterexample: record.counterexample });
      case "complete":
        return this.#complete(record);
    }
  }

  #begin({ producerVersion, selectedIds, discoveredIds }: RecordOf<"begin">): void {
    this.evidence.producerVersion = producerVersion;
    const discovered = new Set(discoveredIds ?? selectedIds);
    if (discoveredIds && discovered.size < discoveredIds.length) throw new Breach("a discovered ID is given twice");
    for (const id of selectedIds) {
      if (this.#states.has(id)) throw new Breach(`the test ID ${id} is given twice`);
      if (!discovered.has(id)) throw new Breach(`${id} is selected but not discovered`);
      this.#states.set(id, "selected");
    }
    this.#discovered = discoveredIds?.length ?? null;
    this.evidence.unselectedIds = discoveredIds?.filter((id) => !this.#states.has(id));
  }

  #move({ testId, kind }: { testId: string; kind: string }, from: string[], to: "started" | "done"): void {
    const state = this.#states.get(testId);
    if (!state) throw new Breach(`${testId} is not among the selected tests`);
    if (!from.includes(state)) throw new Breach(`\`${kind}\` cannot come when ${testId} is ${state}`);
    this.#states.set(testId, to);
  }

  #finish(record: RecordOf<TestResult["status"]>): void {
    this.#move(record, [record.kind === "skipped" ? "selected" : "started"], "done");
    const failure = record.kind === "failed"
      ? { kind: record.timedOut ? "timeout" : "unknown", type: "", message: "" } as const
      : undefined;
    this.evidence.tests.push({ id: record.testId, status: record.kind, failure });
  }

  #setupError(message: string): void {
    this.evidence.problems.push({ kind: "hook", message });
  }

  #complete({ counts }: RecordOf<"complete">): void {
    this.isComplete = true;
    // A setup error is the finding, and leaves tests without outcomes.
    if (this.evidence.problems.length > 0) return;
    for (const [id, state] of this.#states) {
      if (state !== "done") {
        throw new Breach(`${id} has no outcome; a run that stops at its first failure proves nothing`);
      }
    }
    const count = (status: string) => this.evidence.tests.filter((test) => test.status === status).length;
    const [passed, failed, skipped] = ["passed", "failed", "skipped"].map(count);
    const executed = passed + failed;
    const actual = {
      discovered: this.#discovered,
      selected: this.#states.size,
      executed,
      passed,
      failed,
      skipped,
      setupErrors: 0,
    };
    for (const [name, value] of Object.entries(actual)) {
      const claimed = counts[name as keyof typeof actual];
      if (claimed !== value) throw new Breach(`it counts ${claimed} ${name}, and its records show ${value}`);
    }
  }
}
