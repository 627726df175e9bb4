import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { readReport, recover, Refusal } from "../../mod.ts";
import { replayJournal } from "../../src/report/journal.ts";
import { breakState, CHECK_STATE, runHere, sh } from "../support/campaigns.ts";
import { scenario } from "../support/project.ts";

async function finishedRun(project) {
  const cases = [breakState("a", { description: "café" }), breakState("b", {}, "sound still")];
  const run = await runHere(
    project.write({ state: "sound" }).manifest({ commands: { test: sh(CHECK_STATE) }, cases }),
    { jobs: 1 },
  );
  return { ...run, journal: join(run.output, "journal.jsonl") };
}

scenario("property: a journal cut at any byte recovers a prefix or is refused", async (project) => {
  const { journal, results } = await finishedRun(project);
  const bytes = fs.readFileSync(journal);
  for (let length = 0; length <= bytes.length; length++) {
    const cut = bytes.subarray(0, length);
    const lines = cut.filter((byte) => byte === 10).length;
    if (lines === 0) assert.throws(() => replayJournal(cut, "journal"), Refusal);
    else assert.deepEqual([...replayJournal(cut, "journal").results.values()], results.slice(0, lines - 1));
  }
});

scenario("a recovered report is never trustworthy", async (project) => {
  const { output, results } = await finishedRun(project);
  const { result } = await recover(output);
  assert.deepEqual([result.status, result.results], ["untrustworthy", results]);
});

scenario("a damaged journal is refused", async (project) => {
  const { output, journal } = await finishedRun(project);
  const text = fs.readFileSync(journal, "utf8");
  const lines = text.split(/(?<=\n)/);
  fs.writeFileSync(join(project.scratch, "outside.log"), "");
  for (
    const [damaged, cause] of [
      [lines.toSpliced(1, 0, "garbage\n").join(""), /journal\.jsonl:2 is damaged/],
      [lines.toSpliced(1, 1).join(""), /sequence 2, not 1/],
      [text.replace('"schemaVersion":1', '"schemaVersion":2'), /schemaVersion 2/],
      [text.replace('"verdict":"survived"', '"verdict":"fine"'), /verdict/],
      [text.replace(/"logs\/[^"]+"/, '"../outside.log"'), /outside it/],
      [text.replace(/"logs\/[^"]+"/, '"logs/gone.log"'), /is missing/],
    ]
  ) {
    fs.writeFileSync(journal, damaged);
    await assert.rejects(recover(output), cause);
  }
});

Deno.test("what version 1 stored still opens, whole", async () => {
  for (const kind of ["run", "sweep"]) {
    const directory = join(import.meta.dirname, "version-1", kind);
    const { result } = JSON.parse(fs.readFileSync(join(directory, "report.json"), "utf8"));
    assert.deepEqual((await readReport(directory)).result, result);
    assert.deepEqual((await recover(directory)).result.results, result.results);
  }
});
