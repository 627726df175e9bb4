import { control, defineConfig, failsTests, fault, replace, testId, vitest } from "@heni/cli/config";

const test = (name: string) => testId("test/queue.test.ts", "queue", name);

export default defineConfig({
  test: vitest(),
  cases: [
    fault("limit-off-by-one", {
      description: "A full queue must refuse the next job",
      edits: [replace("src/queue.ts", "length < this.limit", "length <= this.limit")],
      expect: failsTests(test("refuses when full")),
    }),
    fault("newest-first", {
      description: "Jobs must leave in the order in which they came",
      edits: [replace("src/queue.ts", "shift()", "pop()")],
      expect: failsTests(test("hands out the oldest job"), { message: "expected 'b' to be 'a'" }),
    }),
    fault("empty-queue-allowed", {
      description: "A queue with no room is a mistake",
      edits: [replace("src/queue.ts", "limit < 1", "limit < 0")],
      expect: failsTests(test("rejects a limit of 0")),
    }),
    control("unchanged", { description: "The suite passes as it is" }),
  ],
});
