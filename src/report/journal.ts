import { Buffer } from "node:buffer";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exists } from "../file_info.ts";
import { Refusal } from "../refusal.ts";
import { Ledger, type RunEvent } from "./ledger.ts";
import { JOURNAL, REPORT } from "./output_directory.ts";
import { type JournalRecord, journalRecordSchema } from "./schema.ts";
import { parseStored, runDirectory, verifiedLogs } from "./stored.ts";
import type { Report } from "./types.ts";

/** Appends a run's events. Each is handed to the system before it is shown, so it outlives a killed Heni. */
export class Journal {
  readonly #descriptor: number;
  #sequence = 0;

  constructor(directory: string) {
    this.#descriptor = openSync(join(directory, JOURNAL), "ax");
  }

  append(event: RunEvent): void {
    writeFileSync(this.#descriptor, JSON.stringify({ sequence: this.#sequence++, ...event }) + "\n");
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** Rebuilds a report from a run's journal, running nothing. It is always `untrustworthy`. */
export async function recover(directory: string): Promise<Report> {
  const path = join(runDirectory(directory), JOURNAL);
  if (!exists(path)) throw new Refusal(`There is no ${JOURNAL} in ${directory}, so there is nothing to recover.`);
  const ledger = replayJournal(await Deno.readFile(path), path);
  const report = ledger.report(join(path, "..", REPORT), { recovered: true });
  verifiedLogs(report);
  return report;
}

/** Reads every whole line; what follows the last line end was torn, and is ignored. */
export function replayJournal(bytes: Uint8Array, name: string): Ledger {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let ledger: Ledger | undefined;
  const pending = new Set<string>();
  for (let start = 0, sequence = 0, end; (end = buffer.indexOf(10, start)) >= 0; start = end + 1, sequence++) {
    const where = `${name}:${sequence + 1}`;
    const record: JournalRecord = parseStored(journalRecordSchema, buffer.toString("utf8", start, end), where);
    if (record.sequence !== sequence) {
      throw new Refusal(`${where} has sequence ${record.sequence}, not ${sequence}: a line was lost or repeated.`);
    }
    if ((record.kind === "start") !== (sequence === 0)) {
      throw new Refusal(`${where}: a journal starts with its selection, once.`);
    }
    if (record.kind === "case" && !pending.delete(record.result.caseId)) {
      throw new Refusal(
        `${where} has a result for "${record.result.caseId}", which was not selected or has one already.`,
      );
    }
    if (record.kind !== "start") ledger!.add(record);
    else {
      ledger = new Ledger(record);
      for (const { caseId } of record.selection) pending.add(caseId);
    }
  }
  if (ledger) return ledger;
  throw new Refusal(`${name} ends before its first record, so there is nothing to recover.`);
}
