import { command, crashes, defineConfig, fault, replace } from "@heni/cli/config";

export default defineConfig({
  // The header lives in this repository. Your project would hold a copy, and need neither line.
  sourceRoot: "../..",
  include: ["adapters/c", "examples/crash"],
  build: command("cc", ["-O0", "-Iadapters/c", "examples/crash/queue_test.c", "-o", "queue_test"]),
  test: command("./queue_test"),
  cases: [
    fault("no-capacity-check", {
      description: "Without its check, a full queue aborts and does not overflow",
      edits: [replace("examples/crash/queue.h", "if (queue->size == CAPACITY) return 0;", "")],
      expect: crashes({ signal: "SIGABRT", probe: "offer-to-full" }),
    }),
    fault("no-null-check", {
      description: "The tests offer a job to a missing queue",
      edits: [replace("examples/crash/queue.h", "if (queue == NULL) return 0;", "")],
      expect: crashes({ signal: "SIGSEGV", probe: "offer-to-null" }),
    }),
  ],
});
