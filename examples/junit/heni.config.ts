import { command, defineConfig, failsTests, fault, junit, replace, testId } from "@heni/cli/config";

// JUnit 5's console launcher, where Debian's `junit5` package puts it.
const launcher = Deno.env.get("JUNIT_JAR") ?? "/usr/share/java/junit-platform-console-standalone.jar";

export default defineConfig({
  build: command("javac", ["-cp", launcher, "-d", "classes", "src/JobQueue.java", "test/JobQueueTest.java"]),
  test: junit(command("java", ["-jar", launcher, "-cp", "classes", "--scan-classpath", "--reports-dir", "reports"]), {
    reports: "reports/TEST-*.xml",
  }),
  cases: [
    fault("limit-off-by-one", {
      description: "A full queue must refuse the next job",
      edits: [replace("src/JobQueue.java", "jobs.size() < limit", "jobs.size() <= limit")],
      expect: failsTests(testId("JobQueueTest", "refusesWhenFull()"), { message: "a full queue took a job" }),
    }),
    fault("take-throws-when-empty", {
      description: "An empty queue gives null. The exception is no assertion, so it is declared",
      edits: [replace("src/JobQueue.java", "pollFirst", "removeFirst")],
      expect: failsTests(testId("JobQueueTest", "givesNullWhenEmpty()"), { throws: "NoSuchElementException" }),
    }),
  ],
});
