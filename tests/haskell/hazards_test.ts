// Selection, refusals, hooks and replay under both reporters, on one build of Hazards.hs.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readOwn } from "../harness/docs.ts";
import { assertVerdicts, finished, type Project, scenario } from "../support/project.ts";
import { NEEDS, vendor } from "./cabal.ts";

interface Row {
  /** The words that break the suite. */
  faults: string;
  /** The declared tests, within the group `suite`. */
  fails: string[];
  verdict: string;
  reason?: RegExp;
  selector?: string;
  args?: string[];
  env?: Record<string, string>;
  replay?: true;
  /** Shell text to run before the replay. */
  tamper?: string;
}

const BROKEN = "infrastructure-error";
const first = { faults: "first", fails: ["first"] };
const small = { faults: "small", fails: ["small"], replay: true as const };

const BOTH: Record<string, Row> = {
  "caught": { ...first, verdict: "caught" },
  "survived": { ...first, faults: "harmless", verdict: "survived" },
  "further-failure": { ...first, faults: "first last", verdict: "wrong-failure" },
  "selector": { ...first, faults: "first last", selector: "first", verdict: "caught" },
  "selects-nothing": { ...first, selector: "absent", verdict: "uncovered" },
  "any-name": { faults: "odd first", fails: ['é~0~1"☃"'], selector: "é", env: { LC_ALL: "C" }, verdict: "caught" },
  "duplicate": { ...first, faults: "first twin", verdict: BROKEN, reason: /Duplicate test IDs: suite\/first/ },
  "setup": { faults: "setup", fails: ["served"], verdict: BROKEN, reason: /broken setup/ },
  "teardown": { faults: "teardown", fails: ["served"], verdict: BROKEN, reason: /released|afterAll/ },
  "replay-among-properties": { ...small, verdict: "caught" },
  "two-replays": { ...small, faults: "small also", fails: ["small", "also small"], verdict: "wrong-failure" },
  "two-properties": { faults: "small also", fails: ["small", "also small"], verdict: "caught" },
  "other-generator": { ...small, tamper: "HENI_REPLAY_GENERATOR=QuickCheck/1", verdict: "wrong-failure" },
  "other-input": {
    ...small,
    tamper: `HENI_REPLAY_TOKEN=$(echo "$HENI_REPLAY_TOKEN" | sed 's/[0-9]*)$/0)/')`,
    verdict: "wrong-failure",
  },
  "misnamed": { ...small, faults: "small misnamed", verdict: BROKEN, reason: /change it to suite\/small/ },
  "secret": { faults: "secret", fails: ["secret"], replay: true, verdict: "caught" },
};

const narrowed = { ...first, faults: "first last throws unfiltered" };

const TASTY: Record<string, Row> = {
  "intersects": { ...narrowed, selector: "/first/ || /last/", args: ["-p", "/first/ || /throws/"], verdict: "caught" },
  "disjoint": { ...first, selector: "first", env: { TASTY_PATTERN: "last" }, verdict: "uncovered" },
  "bad-pattern": { ...first, selector: "/(", verdict: BROKEN, reason: /not a Tasty pattern/ },
  "list": { ...first, args: ["--list-tests"], verdict: BROKEN, reason: /--list-tests/ },
  "ignored": { faults: "harmless", fails: ["ignored"], verdict: "uncovered" },
  "quiet": { ...first, args: ["--quiet", "-j4"], verdict: "caught" },
  "throws": { faults: "throws", fails: ["throws"], verdict: "caught" },
  "hidden-teardown": { faults: "served teardown", fails: ["served"], verdict: BROKEN, reason: /broken teardown/ },
  "timeout": { faults: "sleeps", fails: ["sleeps"], selector: "sleeps", args: ["--timeout=2s"], verdict: "timed-out" },
};

const HSPEC: Record<string, Row> = {
  "intersects": { ...narrowed, selector: "st", args: ["-m", "first", "-m", "throws"], verdict: "caught" },
  "skip": { ...first, selector: "first", args: ["--skip", "first"], verdict: "uncovered" },
  "focus": { faults: "focus last", fails: ["last"], verdict: "uncovered" },
  "fail-fast": { ...first, args: ["--fail-fast"], verdict: BROKEN, reason: /fail-fast/ },
  "dry-run": { ...first, args: ["--dry-run"], verdict: BROKEN, reason: /Remove --dry-run/ },
  "rerun": { ...first, args: ["--rerun"], verdict: BROKEN, reason: /Rerun history/ },
  "rerun-all": { ...first, args: ["--rerun-all-on-success"], verdict: BROKEN, reason: /Rerun history/ },
  "parallel": { faults: "7", fails: ["7"], args: ["--randomize", "--jobs=4", "--format=silent"], verdict: "caught" },
  "throws": { faults: "throws", fails: ["throws"], verdict: BROKEN, reason: /example or from one of its hooks/ },
  "setup-all": { faults: "setup-all", fails: ["one"], verdict: BROKEN, reason: /beforeAll/ },
  "native-property": { faults: "native", fails: ["native property"], verdict: "caught" },
  "property-setup": { faults: "property-setup", fails: ["native property"], verdict: BROKEN, reason: /broken/ },
  "pending-property": { faults: "pending", fails: ["pending property"], verdict: "uncovered" },
};

/** Builds Hazards.hs beside the project. */
async function build(project: Project): Promise<string> {
  const env = vendor(project, "heni-tasty", "heni-hspec");
  project.write({
    "cabal.project": "packages: . vendor/*/*.cabal\n",
    "Hazards.hs": readOwn("tests/haskell/Hazards.hs"),
    "hazards.cabal": `cabal-version: 2.4\nname: hazards\nversion: 0
executable hazards
  main-is: Hazards.hs
  default-language: Haskell2010
  build-depends: base, heni-hspec, heni-tasty, hspec, QuickCheck, tasty, tasty-hunit\n`,
  });
  const cabal = async (...args: string[]) => {
    const options = { cwd: project.root, env, stdout: "piped", stderr: "piped" } as const;
    const all = [...args, `--builddir=${join(project.scratch, "build")}`, "--offline", "hazards"];
    const { code, stdout, stderr } = await finished(new Deno.Command("cabal", { args: all, ...options }).spawn());
    assert.equal(code, 0, stderr);
    return stdout.trim();
  };
  await cabal("build");
  return await cabal("list-bin");
}

scenario("both reporters select exactly, and refuse what would falsify evidence", async (project) => {
  const binary = await build(project);
  const history = join(project.scratch, "history");
  const tables = {
    tasty: { ...BOTH, ...TASTY },
    hspec: { ...BOTH, ...HSPEC, history: { ...first, args: [`--failure-report=${history}`], verdict: "caught" } },
    twice: { suites: { ...first, verdict: BROKEN, reason: /second test run/ } },
  };
  const rows = Object.entries(tables).flatMap(([suite, table]) =>
    Object.entries<Row>(table).map(([name, row]) => ({ ...row, suite, id: `${suite}-${name}` }))
  );
  const json = JSON.stringify;
  const cases = rows.map(({ id, suite, faults, fails, selector, args = [], env, replay, tamper }) => {
    const script = `[ "$HENI_STAGE" = replay ] && ${tamper ?? ":"}; exec "$0" "$@"`;
    return `h.fault("${id}", {
      description: "${id}",
      edits: [h.replace("faults", "none", "${faults}")],
      expect: h.failsTests(${json(fails.map((name) => `suite/${name}`))}, { replay: ${replay ?? false} }),
      test: h.heniV1(h.command("sh", ${json(["-c", script, binary, ...args])}, ${
      json({ environment: { SUITE: suite, ...env } })
    })),
      ${selector ? `selector: ${json(selector)},` : ""}
    })`;
  });
  project.write({ faults: "none\n" }).config(`{ cases: [${cases}, h.fault("bare-crash", {
    description: "A probe needs no adapter",
    edits: [h.replace("faults", "none", "abort")],
    expect: h.crashes({ signal: "SIGABRT", probe: 'no "adapter", é' }),
    test: h.command(${json(binary)}, [], { environment: { SUITE: "none" } }),
  })] }`);

  const run = await project.run();
  assertVerdicts(run, { ...Object.fromEntries(rows.map((row) => [row.id, row.verdict])), "bare-crash": "caught" });
  for (const { id, reason } of rows) if (reason) assert.match(run.reasons[id], reason, `${id}: ${run.reasons[id]}`);
  assert.ok(!existsSync(history), "faults stay out of the rerun history");
  assert.match(
    json(run.results.find((result) => result.caseId === "hspec-secret")),
    /"counterexample":\["\d+ characters"\]/,
  );

  // Outside an attempt they are the native runners.
  const native = async (suite: string, faults: string, ...args: string[]) => {
    const options = { args, cwd: project.write({ faults }).root, env: { SUITE: suite, LC_ALL: "C.UTF-8" } };
    const { code, stdout } = await finished(
      new Deno.Command(binary, { ...options, stdout: "piped", stderr: "piped" }).spawn(),
    );
    return `${code} ${stdout}`;
  };
  assert.match(await native("tasty", "twin", "--list-tests"), /^0 suite\.first\n/);
  assert.match(await native("hspec", "twin first", "--dry-run"), /^0 .* 0 failures/s);
  for (const suite of ["tasty", "hspec"]) assert.match(await native(suite, "small"), /^1 .*Falsified.*\s3\n/s);
  assert.equal(await native("none", "none"), "0 ");
}, NEEDS);
