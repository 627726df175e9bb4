// Faults in Heni's own guarantees, each with the test that must catch it. docs/guarantees.md lists the promises.
import { defineConfig, denoTest, failsTests, fault, replace, testId } from "@heni/cli/config";

/** `edit` is a file under src/, the text to replace and what replaces it; `test` is a file under tests/ and a name. */
function broken(id: string, [path, old, text]: [string, string, string], [file, name]: [string, string]) {
  return fault(id, {
    description: name,
    edits: [replace(`src/${path}`, old, text)],
    expect: failsTests(testId(`tests/${file}`, name)),
  });
}

const VERDICTS = "evidence/verdict_test.ts";
const BARRIER = "barrier/barrier_test.ts";
const SHARING = "workspace/sharing_test.ts";
const GUARDS = "process/guards_test.ts";
const PROTECTION = "campaign/protection.ts";
const MISMATCH = "evidence/verdict/mismatch.ts";

export default defineConfig({
  test: denoTest({ files: ["tests"], arguments: ["-A", "--no-check"], timeoutSeconds: 300 }),
  select: "expected",
  cases: [
    broken("further-failure-ignored", [
      MISMATCH,
      "!sameSet(ids, expected.failures)",
      "!ids.includes(expected.failures[0])",
    ], [VERDICTS, "a further failed test is a wrong failure"]),
    broken("stray-error-accepted", [MISMATCH, 'failure.kind === "error" &&', "false &&"], [
      VERDICTS,
      "a stray error is no assertion unless it is declared",
    ]),
    broken("vanished-test-ignored", [MISMATCH, "vanished.length === 0", "true"], [
      VERDICTS,
      "a detection that stops another test from running is a wrong failure",
    ]),
    broken("common-witness-accepted", [MISMATCH, "!baseline?.witnessed.includes(outputContains)", "true"], [
      VERDICTS,
      "a witness that the baseline prints too proves nothing",
    ]),
    broken("stale-probe-accepted", [MISMATCH, "if (stage.probe.stale)", "if (false)"], [
      VERDICTS,
      "a crash needs this attempt's probe",
    ]),
    broken("hang-is-a-failure", ["evidence/verdict/judge.ts", 'test?.cutShort === "timeout"', "false"], [
      VERDICTS,
      "a failure before a hang proves nothing",
    ]),
    broken("hook-failure-ignored", ["evidence/verdict/trust.ts", 'evidence.claim.kind !== "generated"', "false"], [
      VERDICTS,
      "a failed hook overrides a detection",
    ]),
    broken("red-baseline-accepted", ["evidence/verdict/judge.ts", "if (failure) ", "if (false) "], [
      VERDICTS,
      "a failed baseline leaves its cases not run, and one that ran no test leaves them uncovered",
    ]),
    broken("foreign-evidence-accepted", ["evidence/heni_v1.ts", "given !== value", "false"], [
      "evidence/heni_v1_test.ts",
      "property: no damaged evidence is believed",
    ]),
    broken("fail-fast-accepted", ["evidence/heni_v1.ts", 'state !== "done"', "false"], [
      "evidence/heni_v1_test.ts",
      "a run that stops at its first failure is a breach",
    ]),
    broken("ambiguous-anchor-accepted", [
      "workspace/edits.ts",
      "spans.length !== occurrences",
      "spans.length < occurrences",
    ], ["workspace/edits_test.ts", "an anchor must occur exactly as often as declared"]),
    broken("line-ends-lost", ["workspace/edits.ts", "join(lineEndAt(text, start))", 'join("\\n")'], [
      "workspace/edits_test.ts",
      "text typed with LF fits a CRLF file, and every other byte stays",
    ]),
    broken("litter-kept", ["workspace/mirror.ts", "known.has(name) || spared.has(path)", "true"], [
      "workspace/restore_test.ts",
      "property: whatever edits and commands do, a restore gives back the snapshot",
    ]),
    broken("recent-change-missed", ["workspace/suspects.ts", "suspects!.include(path)", "void path"], [
      "workspace/restore_test.ts",
      "in a large tree, where only recent changes are looked at, a restore still misses none",
    ]),
    broken("blind-find-believed", ["workspace/suspects.ts", "first !== marker", "false"], [
      "workspace/restore_test.ts",
      "a find that goes by dates alone is not believed",
    ]),
    broken("restored-from-checkout", [
      "workspace/mirror.ts",
      "this.snapshot.pack.chunks(entry), entry.mode",
      "[Deno.readFileSync(`${this.snapshot.root}/${entry.path}`)], entry.mode",
    ], ["campaign/run_test.ts", "editing the checkout during a run changes no verdict"]),
    broken("hasty-restore-believed", ["workspace/workspace.ts", "this.#mayHaveLeaked = true;", ""], [
      "sweep/shortcuts_test.ts",
      "a file that one fault leaves in the workspace decides no other's verdict",
    ]),
    broken("same-second-write", ["workspace/mirror.ts", "(Math.floor(last / 1000) + 1) * 1000", "last"], [
      "workspace/restore_test.ts",
      "the first copy is never dated in the future, and each later write is in a later second",
    ]),
    broken("unobserved-build-accepted", ["campaign/build_stage.ts", "seen !== inputId", "seen === undefined"], [
      "campaign/retained_test.ts",
      "a build that does not prove what it saw is not trusted, and loses what it retained",
    ]),
    broken("escaping-link-followed", ["workspace/take_snapshot.ts", "this.#escapes.length > 0", "false"], [
      "workspace/restore_test.ts",
      "a link that leaves the root is refused with its cure, and no edit passes through a link",
    ]),
    broken("git-view-missing", ["workspace/take_snapshot.ts", "if (repository) {", "if (false) {"], [
      "workspace/git_test.ts",
      "a linked worktree leaves its main repository alone",
    ]),
    broken("packages-unguarded", [PROTECTION, "const trusted = hasLinks", "const trusted = false"], [
      SHARING,
      "a test that writes in a package gets a copy, in a run too",
    ]),
    broken("links-kept-with-no-barrier", [PROTECTION, "while (flaw && this.#hasLinks)", "while (false)"], [
      BARRIER,
      "with no barrier, a run copies the packages that it would have linked to",
    ]),
    broken("borrowed-pack-dated", ["workspace/git_objects.ts", '".pack")}.mtimes`', '".pack")}.other`'], [
      SHARING,
      "git does not date the objects of a store that is too large to copy",
    ]),
    broken("dependency-loads-the-checkout", [PROTECTION, "...shared, [top]: false,", "...shared,"], [
      "workspace/dependencies_test.ts",
      "npm: a workspace package is the edited copy, also when a dependency imports it",
    ]),
    broken("sweep-unconfined", ["sweep/sweep.ts", "confined: true", "confined: false"], [
      "barrier/destructive_test.ts",
      "nodeTest(): faults that delete the home, the project or a folder beside it harm nothing",
    ]),
    broken("mode-change-allowed", ["barrier/entry.ts", "return !breach ||", "return true ||"], [
      BARRIER,
      "behind the barrier no kind of change reaches a file outside, and each works inside",
    ]),
    broken("barrier-unproven", [PROTECTION, "flaw && hasGenerated && !unconfined", "false"], [
      BARRIER,
      "where the barrier is missing or lets a write through, a sweep is refused and names its way out",
    ]),
    broken("saved-fault-unconfined", ["authoring/saved_fault.ts", "    confined,\n", ""], [
      BARRIER,
      "try --fault and the case that it saves are confined, and a fault that the user wrote is not",
    ]),
    broken("home-taken-for-a-cache", ["barrier/home_survey.ts", "!isInside(realHome, real) &&", ""], [
      "barrier/home_test.ts",
      "a variable that calls the home or the project a cache does not open it",
    ]),
    broken("denial-is-a-catch", [
      "evidence/verdict/judge.ts",
      " && !failure?.denied",
      "",
    ], [BARRIER, "a test that only the barrier fails catches no fault, and hides no test that does"]),
    broken("swallowed-denial-is-a-catch", ["campaign/denied.ts", "if (untold.length > 0)", "if (false)"], [
      BARRIER,
      "a denial that the code swallows catches no fault, and one that it makes up or always meets hides none",
    ]),
    broken("home-litter-kept", [
      "workspace/workspace.ts",
      "await this.#homeMirror?.restore(new Spared());",
      "if (!inspect(this.user)) await this.#homeMirror?.restore(new Spared());",
    ], [
      "barrier/home_test.ts",
      "tests read the user's home, write their own, and find it as it was each time",
    ]),
    broken("package-litter-kept", ["workspace/change_watch.ts", "if (found) return found;", "return found ?? [];"], [
      GUARDS,
      "with BusyBox's tools, what one case writes into a package does not reach the next",
    ]),
    broken("memory-unmeasured", ["process/supervisor.ts", "group.watcher?.failed(failure)", "void failure"], [
      GUARDS,
      "a run that can no longer measure memory trusts nothing",
    ]),
    broken("detached-left", ["watchdog/errands.ts", "table.mark(group, mark);", ""], [
      GUARDS,
      "what a test detached ends with the run, though it has a session and an environment of its own",
    ]),
    broken("signal-unheard", ["sweep/sweep.ts", "await breathe();", ""], [
      "campaign/interruption_test.ts",
      "Ctrl-C is heard while Heni records faults that no test reaches",
    ]),
    broken("environment-file-ignored", ["campaign/context.ts", ".filter(isReadable)", ".slice(0, 0)"], [
      "process/secrets_test.ts",
      "secrets from .env files, however they are saved, stay out of all that a sweep and a try write",
    ]),
    broken("tainted-host-believed", ["campaign/candidate.ts", "passed(check) &&", ""], [
      "campaign/candidate_test.ts",
      "what one fault leaves in a warm host does not catch the next",
    ]),
    broken("old-text-served", ["../adapters/jest/transform_cache.ts", "this.#changed.add(file);", ""], [
      "suites/jest_test.ts",
      "jest (node): ts-jest sees a changed file whose importer changed too",
    ]),
    broken("cached-value-missed", ["sweep/hunt.ts", "this.#isFinal(first)", "true"], [
      "sweep/sweep_test.ts",
      "nodeTest(): a sweep is right about load time, caches, test order, child processes and hangs",
    ]),
    broken("lone-failure-believed", ["sweep/shortcuts.ts", "upTo.get(id)!.actsAlike", "id"], [
      "sweep/shortcuts_test.ts",
      "nodeTest(): a fault that an earlier test hides survives, though a later test alone would fail",
    ]),
    broken("load-failure-skipped", ["sweep/focus.ts", "groups[0].outside.has(point)", "false"], [
      "sweep/shortcuts_test.ts",
      "mocha: a try loads only its own test file, unless the others have a say",
    ]),
    broken("crash-hides-files", ["sweep/hunt.ts", "role.test?.suite?.unfinished", "false"], [
      "sweep/shortcuts_test.ts",
      "jest: a test file that ends the process hides no later file's failure",
    ]),
    broken("full-memory-is-a-failure", ["sweep/hunt.ts", "again.ranAway ? again : role", "role"], [
      "sweep/shortcuts_test.ts",
      "an endless loop that runs out of room is a hang, with --fresh too",
    ]),
    broken("long-loop-stopped", ["sweep/generate/loop_guard.ts", "if(!rests&&!recedes)", "if(false)"], [
      "sweep/rewrite_test.ts",
      "a stalled loop is stopped by its rounds, and one that may still end is left to the clock",
    ]),
    broken("busy-test-stalled", ["../adapters/js/isolation/stall_watch.ts", "if (this.#hasOtherWork()) return;", ""], [
      "sweep/shortcuts_test.ts",
      "mocha: only a test that waits for nothing has its time limit fired early",
    ]),
    broken("collision-forgotten", ["campaign/role.ts", "experience.colliding.has(", "new Set().has("], [
      "campaign/run_test.ts",
      "tests that collide with their own copies run one at a time, and the report says why",
    ]),
    broken("flakiness-ignored", ["campaign/conduct.ts", "round < (times ?? 0)", "false"], [
      "campaign/run_test.ts",
      "confirm turns a flaky test into an error that names it",
    ]),
    broken("capacity-exceeded", ["campaign/schedule.ts", "?? 0) < capacity", "?? 0) <= capacity"], [
      "campaign/resources_test.ts",
      "property: any schedule keeps every capacity, and finishes",
    ]),
    broken("teardown-failure-ignored", ["campaign/recorder.ts", "finished.length > 0", "false"], [
      "campaign/resources_test.ts",
      "a failed teardown voids the detections that it served, in the journal too",
    ]),
    broken("survivors-not-killed", ["process/group.ts", 'this.#signal("SIGKILL");', ""], [
      "process/process_test.ts",
      "no descendant outlives its stage, even one that ignores TERM and holds the pipes",
    ]),
    broken("recovery-trusted", ["report/ledger.ts", "recovered ||", ""], [
      "report/journal_test.ts",
      "a recovered report is never trustworthy",
    ]),
    broken(
      "journal-gap-accepted",
      ["report/journal.ts", "record.sequence !== sequence", "record.sequence < sequence"],
      ["report/journal_test.ts", "a damaged journal is refused"],
    ),
    broken("stored-field-lost", [
      "report/stored.ts",
      "JSON.parse(text)",
      "JSON.parse(text.replace('\"diff\"', '\"old\"'))",
    ], [
      "report/journal_test.ts",
      "what version 1 stored still opens, whole",
    ]),
    broken("foreign-shard-merged", ["report/merge.ts", "sourceId !== first.run.sourceId", "false"], [
      "report/merge_test.ts",
      "a missing, repeated, interrupted, recovered or foreign shard is refused",
    ]),
    broken("secret-in-log", [
      "process/capture.ts",
      'this.secrets.mask(bytes.toString("latin1"))',
      'bytes.toString("latin1")',
    ], ["process/process_test.ts", "secrets stay out of everything that Heni writes"]),
    broken("config-may-write", ["config/load.ts", '"--allow-env",', '"--allow-env", "--allow-write",'], [
      "config/config_test.ts",
      "a config cannot write, run, connect, load a library or read outside the project",
    ]),
    broken("annotation-unescaped", ["report/formats/github.ts", "replace(/[%\\n]/g", "replace(/[%]/g"], [
      "report/formats_test.ts",
      "each annotation is one line, on the edited line, with its text escaped",
    ]),
  ],
});
