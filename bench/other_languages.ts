// Times declared faults in a real Rust crate and a real Python package: Heni beside an edit-test-restore loop.
// Usage: deno run -A bench/other_languages.ts [--faults 20] [--whole-suite] [strsim] [toolz]
// Needs cargo, pytest and Debian's apt-get, which fetches both projects with their tests.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { blank, testSpans } from "../src/suites/cargo_test/source.ts";
import { digest, heni } from "../tests/support/project.ts";
import { PATH } from "../tests/support/toolchains.ts";

interface Subject {
  debianPackage: string;
  /** A glob of the project's folder in that package. */
  folder: string;
  source: string;
  /** The source with all but the code under test turned to spaces. */
  code(source: string): string;
  suite: string;
  /** The commands that run the suite, and one test by the framework's own name. */
  wholeSuite: string[];
  oneTest(name: string): string[];
  failures(output: string): { name: string; isAssertion: boolean }[];
  idOf(name: string): string;
  /** What a survivor is declared to fail. */
  someTest: string;
}

const spaces = (text: string) => text.replace(/[^\n]/g, " ");

const SUBJECTS: Record<string, Subject> = {
  strsim: {
    debianPackage: "librust-strsim-dev",
    folder: "usr/share/cargo/registry/strsim-*",
    source: "src/lib.rs",
    code: (source) => blank(source).slice(0, testSpans(blank(source))[0][0]),
    suite: 'cargoTest({ arguments: ["--lib"] })',
    wholeSuite: ["cargo", "test", "--lib"],
    oneTest: (name) => ["cargo", "test", "--lib", "--", "--exact", name],
    failures: (output) =>
      [...output.matchAll(/^thread '(.*)'.* panicked at .*\n(.*)/gm)]
        .map(([, name, message]) => ({ name, isAssertion: message.startsWith("assertion") })),
    idOf: (name) => `src/lib.rs/${name.replaceAll("::", "/")}`,
    someTest: "tests::hamming_empty",
  },
  toolz: {
    debianPackage: "python3-toolz",
    folder: "usr/lib/python3/dist-packages",
    source: "toolz/itertoolz.py",
    code: (source) => source.replace(/"""[^]*?"""|#.*|'.*?'|".*?"/g, spaces),
    suite: 'pytest({ files: ["toolz/tests/test_{iter,dict}toolz.py"] })',
    wholeSuite: ["pytest", "toolz/tests/test_dicttoolz.py", "toolz/tests/test_itertoolz.py"],
    oneTest: (name) => ["pytest", name],
    failures: (output) =>
      [...output.matchAll(/^FAILED (\S+)(.*)/gm)]
        .map(([, name, message]) => ({ name, isAssertion: /^ - (assert|AssertionError)/.test(message) })),
    idOf: (name) => name.replaceAll("::", "/"),
    someTest: "toolz/tests/test_itertoolz.py::test_remove",
  },
};

const SWAPS: Record<string, string> = {
  " == ": " != ",
  " != ": " == ",
  " < ": " <= ",
  " <= ": " < ",
  " > ": " >= ",
  " >= ": " > ",
  " + ": " * ",
  " - ": " + ",
  " += ": " *= ",
  " is not ": " is ",
  " is ": " is not ",
  " not in ": " in ",
};
const SEED = "heni";
const ENVIRONMENT = {
  ...Deno.env.toObject(),
  PATH,
  COLUMNS: "300",
  RUST_BACKTRACE: "0",
  PYTHONDONTWRITEBYTECODE: "",
  PYTHONPATH: ".",
};

interface Fault {
  old: string;
  text: string;
  /** The tests that it fails, all by an assertion. */
  fails: string[];
}

function install(name: string, { debianPackage, folder }: Subject): string {
  const cwd = join(homedir(), ".cache", "heni-bench", name);
  if (!fs.existsSync(join(cwd, "files"))) {
    fs.mkdirSync(cwd, { recursive: true });
    execFileSync("apt-get", ["download", debianPackage], { cwd, stdio: "pipe" });
    execFileSync("dpkg", ["--extract", fs.globSync("*.deb", { cwd })[0], "files"], { cwd });
  }
  return join(cwd, "files", fs.globSync(folder, { cwd: join(cwd, "files") })[0]);
}

/** Every swap of an operator, in the order of a hash. Each anchor grows backwards until it is unique. */
function candidates(subject: Subject, source: string): Omit<Fault, "fails">[] {
  const rank = (index: number) => createHash("sha256").update(`${SEED} ${index}`).digest("hex");
  return [...subject.code(source).matchAll(new RegExp(Object.keys(SWAPS).join("|").replace(/[+*]/g, "\\$&"), "g"))]
    .sort((a, b) => rank(a.index) < rank(b.index) ? -1 : 1)
    .map(({ 0: operator, index }) => {
      let start = index;
      while (source.split(source.slice(start, index) + operator).length > 2) start--;
      return { old: source.slice(start, index) + operator, text: source.slice(start, index) + SWAPS[operator] };
    });
}

/** One turn of the hand-written loop. */
function byHand(subject: Subject, cwd: string, { old, text }: Omit<Fault, "fails">, command: string[]) {
  const path = join(cwd, subject.source);
  const source = fs.readFileSync(path, "utf8");
  fs.writeFileSync(path, source.replace(old, () => text));
  // Python would take an edit of the same size, within one second, for the file that it has compiled.
  for (const cached of fs.globSync(`${dirname(path)}/__pycache__/${basename(path, ".py")}.*`)) fs.rmSync(cached);
  const { status, stdout } = spawnSync("timeout", ["10", ...command], { cwd, env: ENVIRONMENT, encoding: "utf8" });
  fs.writeFileSync(path, source);
  const failures = subject.failures(stdout);
  const isCaught = failures.length > 0 && failures.every(({ isAssertion }) => isAssertion) && status !== 124;
  return {
    verdict: status === 0 ? "survived" : isCaught ? "caught" : "other",
    fails: failures.map(({ name }) => name),
  };
}

/** The first faults that the suite either misses or meets with assertions alone. It also warms the loop's caches. */
function survey(subject: Subject, cwd: string, count: number): Fault[] {
  const faults: Fault[] = [];
  for (const candidate of candidates(subject, fs.readFileSync(join(cwd, subject.source), "utf8"))) {
    const { verdict, fails } = byHand(subject, cwd, candidate, subject.wholeSuite);
    if (verdict !== "other") faults.push({ ...candidate, fails: fails.length > 0 ? fails.sort() : [subject.someTest] });
    if (faults.length === count) break;
  }
  return faults;
}

function configOf(subject: Subject, faults: Fault[], wholeSuite: boolean): string {
  const cases = faults.map(({ old, text, fails }, index) =>
    `h.fault("fault-${index}", {
      description: "An operator is swapped",
      edits: [h.replace(...${JSON.stringify([subject.source, old, text])})],
      expect: h.failsTests(${JSON.stringify((wholeSuite ? fails : fails.slice(0, 1)).map(subject.idOf))}),
    })`
  );
  return `import * as h from "@heni/cli/config";
export default h.defineConfig({ test: h.${subject.suite}, select: "${
    wholeSuite ? "all" : "expected"
  }", cases: [${cases}] });`;
}

function timed<T>(work: () => T): [result: T, seconds: number] {
  const start = performance.now();
  return [work(), (performance.now() - start) / 1000];
}

function compare(name: string, count: number, wholeSuite: boolean): string {
  const subject = SUBJECTS[name];
  const cwd = Deno.makeTempDirSync({ prefix: `bench-${name}-` });
  try {
    fs.cpSync(install(name, subject), cwd, { recursive: true });
    const faults = survey(subject, cwd, count);
    fs.writeFileSync(join(cwd, "heni.config.ts"), configOf(subject, faults, wholeSuite));
    const commandFor = ({ fails }: Fault) => wholeSuite ? subject.wholeSuite : subject.oneTest(fails[0]);
    const [expected, loop] = timed(() => faults.map((fault) => byHand(subject, cwd, fault, commandFor(fault)).verdict));
    const [program, ...args] = heni("run", "--json");
    const [run, ours] = timed(() => spawnSync(program, args, { cwd, env: ENVIRONMENT, encoding: "utf8" }));
    assert.match(run.stdout, /^\{/, run.stderr);
    assert.deepEqual(digest(run.stdout).results.map(({ verdict }) => verdict), expected, run.stderr);
    const caught = expected.filter((verdict) => verdict === "caught").length;
    const figures = [`${loop.toFixed(1)} s`, `${ours.toFixed(1)} s`, `${(loop / ours).toFixed(2)}x`];
    return `| ${[name, faults.length, caught, ...figures].join(" | ")} |`;
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { faults: { type: "string", default: "20" }, "whole-suite": { type: "boolean", default: false } },
});
const names = positionals.length > 0 ? positionals : Object.keys(SUBJECTS);
assert.ok(names.every((name) => name in SUBJECTS), `The projects are ${Object.keys(SUBJECTS).join(" and ")}.`);
console.log("| project | faults | caught | by hand | Heni | ratio |\n| --- | --- | --- | --- | --- | --- |");
for (const name of names) console.log(compare(name, Number(values.faults), values["whole-suite"]));
