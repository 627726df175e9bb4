import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { recover } from "../../mod.ts";
import { Gate } from "../../src/campaign/gate.ts";
import { schedule } from "../../src/campaign/schedule.ts";
import { breakState, CHECK_STATE, eventLog, runHere, sh } from "../support/campaigns.ts";
import { assertVerdicts, digest, isRunning, scenario } from "../support/project.ts";

function seed(project, { fields = {}, overrides = {}, ids = ["a"] }) {
  const events = eventLog(project);
  const steps = ["A", "B"].flatMap((name) =>
    ["setup", "reset", "teardown"].map((step) => [`${step}-${name}`, sh(events.note(`${step}-${name}`))])
  );
  const resource = (name) => ({
    name,
    setup: `setup-${name}`,
    reset: `reset-${name}`,
    teardown: `teardown-${name}`,
    ...fields,
  });
  project.write({ state: "sound" }).manifest({
    resources: [resource("A"), resource("B"), { name: "UNUSED", setup: "never" }],
    commands: {
      ...Object.fromEntries(steps),
      never: sh(events.note("never")),
      test: sh(`${events.note("$HENI_ROLE")}; ${CHECK_STATE}`),
      ...overrides,
    },
    cases: ids.map((id) => breakState(id, { resources: ["B", "A"] })),
  });
  return events.lines;
}

scenario("resources are acquired in order, reset before each role and released in reverse", async (project) => {
  const events = seed(project, {});
  const run = await runHere(project);
  assertVerdicts(run, { a: "caught" });
  assert.equal(
    events().join(" "),
    "setup-A setup-B reset-A reset-B baseline reset-A reset-B candidate teardown-B teardown-A",
  );
  assert.equal(run.report.result.resourceSteps.filter(({ logs }) => logs.length > 0).length, 8);
});

scenario("only an epoch lets cases share a baseline", async (project) => {
  for (const [epoch, baselines] of [[null, 3], ["1", 1]]) {
    const events = seed(project, { fields: { scope: "campaign", epoch }, ids: ["a", "b", "c"] });
    assert.equal((await runHere(project, { jobs: 3 })).status, "passed");
    assert.deepEqual(
      ["setup-A", "baseline", "teardown-A"].map((name) => events().filter((each) => each === name).length),
      [1, baselines, 1],
    );
  }
});

scenario("a failed setup is not torn down, and a failed reset is an error", async (project) => {
  const events = seed(project, { overrides: { "setup-B": sh("echo no room; exit 1") } });
  assert.match((await runHere(project)).reasons.a, /setup of the resource B exited with 1[^]*no room/);
  assert.deepEqual(events(), ["setup-A", "teardown-A"]);
  seed(project, { overrides: { "reset-B": sh("[ $HENI_ROLE = baseline ]") } });
  assertVerdicts(await runHere(project), { a: "infrastructure-error" });
});

scenario("a failed teardown voids the detections that it served, in the journal too", async (project) => {
  for (const scope of ["case", "worker", "campaign"]) {
    seed(project, { fields: { scope }, overrides: { "teardown-A": sh("exit 1") }, ids: ["a", "b"] });
    const run = await runHere(project);
    assertVerdicts(run, { a: "infrastructure-error", b: "infrastructure-error" });
    assert.deepEqual(digest(JSON.stringify(await recover(run.output))).results, run.results);
  }
});

scenario(
  "a setup's server lives until after its teardown, and its values reach the tests under their own names",
  async (project) => {
    const servers = eventLog(project);
    const alive = 'kill -0 "$HENI_RESOURCE_S_PID"';
    project.write({ state: "sound" }).manifest({
      resources: [{
        name: "S",
        scope: "worker",
        capacity: 2,
        epoch: "1",
        setup: "up",
        teardown: "down",
        bind: { HOME: "HENI_RESOURCE_S_PID" },
      }],
      commands: {
        up: sh(
          `[ -z "$HENI_CASE_ID$HENI_ROLE" ] || exit 1; sleep 60 & ${
            servers.note("$!")
          }; echo "HENI_RESOURCE_S_PID=$!" > "$HENI_RESOURCE_OUTPUT"`,
        ),
        down: sh(alive),
        test: sh(`${alive} && kill -0 "$HOME" || exit 9; ${CHECK_STATE}`),
      },
      cases: ["a", "b", "c", "d"].map((id) => breakState(id, { resources: ["S"] })),
    });
    assert.equal((await runHere(project, { jobs: 4 })).status, "passed");
    assert.deepEqual(servers.lines().map((pid) => isRunning(Number(pid))), [false, false]);
  },
);

scenario("an interrupted run still releases its resources", async (project) => {
  const events = seed(project, { fields: { scope: "campaign" }, ids: ["a", "b"] });
  const stopper = new AbortController();
  const run = await runHere(project, {
    signal: stopper.signal,
    onProgress: ({ type }) => type === "case-end" && stopper.abort(),
  });
  assert.deepEqual([run.status, run.verdicts, events().slice(-2)], ["interrupted", { a: "caught", b: "not-run" }, [
    "teardown-B",
    "teardown-A",
  ]]);
});

const pause = async (ticks) => {
  while (ticks-- > 0) await null;
};

Deno.test("property: any schedule keeps every capacity, and finishes", async () => {
  const resource = (name) =>
    fc.record({
      name: fc.constant(name),
      scope: fc.constantFrom("case", "worker", "campaign"),
      capacity: fc.integer({ min: 1, max: 3 }),
    });
  const jobs = fc.array(fc.tuple(fc.subarray([0, 1, 2]), fc.nat(30)), { maxLength: 25 });
  await fc.assert(
    fc.asyncProperty(
      fc.tuple(...["A", "B", "C"].map(resource)),
      jobs,
      fc.integer({ min: 1, max: 5 }),
      async (resources, work, workers) => {
        const [users, homes, done] = [[0, 0, 0], [new Set(), new Set(), new Set()], []];
        const toJob = ([claimed, ticks], index) => ({
          claims: claimed.map((each) => resources[each]),
          async run(worker) {
            for (const each of claimed) {
              assert.ok(++users[each] <= resources[each].capacity);
              assert.ok(homes[each].add(worker).size <= resources[each].capacity || resources[each].scope !== "worker");
            }
            await pause(ticks);
            for (const each of claimed) users[each]--;
            done.push(index);
          },
        });
        await schedule(work.map(toJob), workers);
        assert.deepEqual(done.sort((a, b) => a - b), [...work.keys()]);
      },
    ),
    { seed: 18, numRuns: 400 },
  );
});

Deno.test("property: a role that runs alone meets no other", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.boolean(), fc.nat(20), fc.nat(20)), { maxLength: 12 }), async (roles) => {
      const [gate, inside] = [new Gate(), new Map()];
      await Promise.all(roles.map(async ([alone, wait, ticks], index) => {
        await pause(wait);
        await gate.pass(() => alone, async () => {
          assert.ok(inside.set(index, alone).size === 1 || ![...inside.values()].includes(true));
          await pause(ticks);
          inside.delete(index);
        });
      }));
    }),
    { seed: 19, numRuns: 400 },
  );
});
