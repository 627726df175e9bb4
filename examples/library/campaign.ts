// Builds a campaign in code, one case for each wrong comparison, and runs it on the first example's project.
import { fileURLToPath } from "node:url";
import { defineConfig, denoTest, exitCodeOf, failsTests, fault, replace, run, testId } from "@heni/cli/mod";

const config = defineConfig({
  test: denoTest({ arguments: ["--no-check"] }),
  select: "expected",
  cases: Object.entries({ above: ">", below: "<", other: "!==" }).map(([name, operator]) =>
    fault(`limit-${name}`, {
      description: `The limit must not be checked with ${operator}`,
      edits: [replace("queue.ts", ">=", operator)],
      expect: failsTests(testId("queue_test.ts", "refuses a job when full")),
    })
  ),
});

const report = await run(config, {
  directory: fileURLToPath(new URL("../first-campaign", import.meta.url)),
  output: Deno.args[0],
  signal: AbortSignal.timeout(120_000),
  onProgress(event) {
    if (event.type === "case-end") console.log(`${event.result.caseId}: ${event.result.verdict}`);
  },
});
Deno.exit(exitCodeOf(report));
