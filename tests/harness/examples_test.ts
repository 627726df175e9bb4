import assert from "node:assert/strict";
import { join } from "node:path";
import { readEvidence } from "../../src/evidence/heni_v1.ts";
import { assertVerdicts, REPOSITORY, scenario } from "../support/project.ts";
import { codeBlocks, readOwn } from "./docs.ts";

const config = (example: string) => join(REPOSITORY, "examples", example, "heni.config.ts");

scenario("the crash example catches a real abort and a real segmentation fault", async (project) => {
  const run = await project.run([config("crash")]);
  assertVerdicts(run, { "no-capacity-check": "caught", "no-null-check": "caught" });
  assert.deepEqual(run.results.map((result) => result.detection), ["explicit-crash", "explicit-crash"]);
}, ["cc"]);

scenario("the own-harness example catches a named failure and replays a redacted property", async (project) => {
  const run = await project.run([config("own-harness")]);
  assertVerdicts(run, { "last-coin-kept": "caught", "fifth-digit-shown": "caught" });
  assert.match(run.stdout, /a card of 16 digits/);
});

Deno.test("the code on the crash and protocol pages is code that tests run", () => {
  const squeeze = (code: string) => code.replace(/\s+/g, "").replace(/[,;]$/, "");
  const sources = [
    "examples/crash/heni.config.ts",
    "examples/crash/queue_test.c",
    "examples/own-harness/harness.ts",
    "tests/haskell/Hazards.hs",
  ].map(readOwn).map(squeeze);
  const blocks = ["crashes.md", "protocol.md"].flatMap(codeBlocks).filter(({ language }) =>
    !/^(sh|jsonl)$/.test(language)
  );
  assert.ok(blocks.length > 0);
  for (const { code } of blocks) assert.ok(sources.some((source) => source.includes(squeeze(code))), code);
});

Deno.test("the records on the protocol page are valid evidence", () => {
  const identity = { runId: "run", caseId: "case", stage: "test", role: "candidate", attempt: "1" } as const;
  const lines = codeBlocks("protocol.md").find(({ language }) => language === "jsonl")!.code.trim().split("\n")
    .map((line) => JSON.stringify({ protocolVersion: 1, ...identity, ...JSON.parse(line) }));
  const { tests, problems } = readEvidence(new TextEncoder().encode(lines.join("\n")), identity);
  assert.deepEqual([tests.map(({ id, status }) => `${id} ${status}`), problems], [["limit/refuses a~1b failed"], []]);
});
