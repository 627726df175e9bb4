import { control, defineConfig, denoTest, failsTests, fault, replace, testId } from "@heni/cli/config";

export default defineConfig({
  test: denoTest({ arguments: ["--no-check"] }),
  cases: [
    fault("limit-off-by-one", {
      description: "A full queue must refuse the next job",
      edits: [replace("queue.ts", ">= this.limit", "> this.limit")],
      expect: failsTests(testId("queue_test.ts", "refuses a job when full")),
    }),
    fault("newest-first", {
      description: "Jobs must leave in the order in which they came",
      edits: [replace("queue.ts", "shift()", "pop()")],
      expect: failsTests(testId("queue_test.ts", "hands out the oldest job first")),
    }),
    control("unchanged", { description: "The suite passes as it is" }),
  ],
});
