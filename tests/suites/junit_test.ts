import { cpSync } from "node:fs";
import { join } from "node:path";
import { assertVerdicts, REPOSITORY, scenario } from "../support/project.ts";
import { assertHazards, type Hazard } from "./hazards.ts";

const report = (body: string) =>
  `<testsuite name="s"><testcase classname="a.Box" name="fits">${body}</testcase></testsuite>`;
const FAILED = report('<failure message="too big"/>');

scenario("junit: only what this attempt wrote is evidence", async (project) => {
  project.write({
    "pom.xml": "<project/>",
    "out/TEST-stale.xml": FAILED.replace("fits", "stale"),
    "out/TEST-torn.xml": "<testsuite",
    "passed.txt": report(""),
    "failed.txt": FAILED,
    "error.txt": report('<error type="java.io.IOException"/>'),
    "test.sh": "test -f pom.xml || exit 9\ncp passed.txt 'out/TEST-é 1.xml' # result\n",
  });
  const instead = (script: string, verdict: string, more: Partial<Hazard> = {}): Hazard => (
    { edit: ["test.sh", "cp passed.txt 'out/TEST-é 1.xml'", script], fails: "a.Box/fits", all: true, verdict, ...more }
  );
  const suite = (reports: string) => `h.junit(h.command("sh", ["test.sh"]), { reports: "${reports}" })`;
  await assertHazards(project, suite("**/*.xml"), {
    fails: instead("cp failed.txt out/TEST-1.xml; exit 1", "caught", { options: { message: "too big" } }),
    "no-report": instead("exit 1", "unexpected-build-failure"),
    "no-report-passing": instead("exit 0", "infrastructure-error", { reason: /wrote no JUnit report at \*\*/ }),
    "stale-is-declared": instead("cp passed.txt out/TEST-1.xml; exit 1", "uncovered", { fails: "a.Box/stale" }),
    "same-name-again": instead("cp failed.txt out/TEST-stale.xml; exit 1", "caught", { suite: suite("out") }),
    error: instead("cp error.txt out/TEST-1.xml; exit 1", "wrong-failure"),
    torn: instead("head -c 30 failed.txt > out/TEST-1.xml; exit 1", "infrastructure-error", { reason: /TEST-1\.xml/ }),
    signal: instead("kill -s ABRT $$", "wrong-failure"),
  });
});

scenario("junit: the example, on JUnit 5", async (project) => {
  cpSync(join(REPOSITORY, "examples/junit"), project.root, { recursive: true });
  assertVerdicts(await project.run(["--jobs", "1"]), {
    "limit-off-by-one": "caught",
    "take-throws-when-empty": "caught",
  });

  const test = project.path("test/JobQueueTest.java");
  const hook = '@org.junit.jupiter.api.AfterEach void check() { assertFalse(new JobQueue(0).offer("any")); }\n@Test';
  Deno.writeTextFileSync(test, Deno.readTextFileSync(test).replace("@Test", hook));
  assertVerdicts(await project.run(["--case", "limit-off-by-one"]), { "limit-off-by-one": "infrastructure-error" });
}, ["javac", Deno.env.get("JUNIT_JAR") ?? "/usr/share/java/junit-platform-console-standalone.jar"]);
