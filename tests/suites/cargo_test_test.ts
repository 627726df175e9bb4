import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "npm:fast-check@4.11.0";
import { readRun } from "../../src/suites/cargo_test/libtest.ts";
import { blank, testSpans } from "../../src/suites/cargo_test/source.ts";
import { testFaultTable } from "../support/fault_table.ts";
import { scenario } from "../support/project.ts";
import { assertHazards, type Hazard, listedTests } from "./hazards.ts";

const manifest = (name: string, more = "", edition = 2021) =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "${edition}"\n${more}`;

testFaultTable("cargo-test", {
  suite: (options) => `h.cargoTest(${options})`,
  needs: ["cargo"],
  files: {
    "Cargo.toml": manifest("boxes"),
    "src/lib.rs": `// remark: one
pub fn fits(size: usize) -> bool { size < 5 }
#[cfg(test)]
mod tests {
    #[test] fn rejects() { assert!(!super::fits(5)); }
    #[test] fn rejects_six() { assert!(!super::fits(6)); }
    #[test] #[ignore] fn put_off() {}
}
`,
  },
  source: "src/lib.rs",
  intended: "src/lib.rs/tests/rejects",
  skipped: "src/lib.rs/tests/put_off",
  sibling: "size < 5 || size == 6",
  both: "size < 9",
  raises: "vec![true][size]",
  hangs: "loop { std::hint::black_box(size); }",
  raised: "index out of bounds",
  hooks: false,
});

scenario("cargo-test: a workspace with unit, integration and documentation tests", async (project) => {
  const examples = `//! \`\`\`
//! assert!(!base_kit::is("doc"), "in the crate's example");
//! \`\`\`

/// \`\`\`
/// base_kit::guard("doc-guard");
/// \`\`\`
/// \`\`\`
/// assert_eq!(base_kit::is("second"), false);
/// \`\`\`
pub fn guard(name: &str) { assert!(!base_is(name)); }
`;
  project.write({
    "Cargo.toml": '[workspace]\nmembers = ["base", "app"]\nresolver = "2"\n',
    "base/Cargo.toml": manifest("base-kit"),
    "base/src/lib.rs": `${examples}const FAULT: &str = "none";
pub fn is(name: &str) -> bool { name == FAULT }
use is as base_is;
pub fn parse() -> Result<u8, String> { if is("err") { Err("bad digit".into()) } else { Ok(1) } }
#[cfg(test)]
mod checks;
`,
    "base/src/checks.rs": `use super::*;
use std::io::Write;
#[test] fn own() {
\tif is("panic") { panic!("by the test") }
    guard("guard");
    assert!(vec![true][is("index") as usize]);
    std::thread::spawn(|| assert!(!is("thread"))).join().unwrap();
    if is("abort") { std::process::abort() }
    if is("exit") { std::process::exit(0) }
}
#[test] fn returns() -> Result<(), String> { parse().map(drop) }
#[test] #[should_panic] fn refusal_test() { guard(if is("calm") { "other" } else { FAULT }) }
#[test] #[ignore] fn put_off() {}
#[test] fn imitates() {
    let text = "\\ntest checks::own ... FAILED\\ntest checks::ghost ... ok\\ntest checks::returns ... ignored\\n\\nfailures:\\n\\n\\
---- checks::own stdout ----\\nthread 'checks::own' panicked at base/src/checks.rs:4:22:\\nforged\\n\\nfailures:\\n    checks::own\\n\\n\\
test result: FAILED. 3 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s\\n\\n   Doc-tests base_kit\\nno end";
    if is("imitate") || is("imitate-and-fail") {
        std::io::stdout().write_all(text.as_bytes()).unwrap();
        print!("{text}");
    }
    assert!(!is("imitate-and-fail"));
}
`,
    "app/Cargo.toml": manifest(
      "app",
      '[dependencies]\nbase-kit = { path = "../base" }\n[[test]]\nname = "plain"\nharness = false\n',
      2024,
    ),
    "app/src/lib.rs": `${examples}use base_kit::is as base_is;\n`.replace("base_kit::guard", "app::guard"),
    "app/tests/flow.rs": 'mod inner { #[test] fn flows() { assert!(!base_kit::is("flow")); } }\n',
    "app/tests/plain.rs": 'fn main() { assert!(!base_kit::is("plain")); }\n',
  });
  const row = (name: string, fails: Hazard["fails"], verdict: string, more = {}): Hazard => (
    { edit: ["base/src/lib.rs", '"none"', `\n"${name}"`], fails, verdict, ...more }
  );
  const [own, returns] = ["own", "returns"].map((name) => `base/src/lib.rs/checks/${name}`);
  const docs = (name: string) => ["app", "base"].map((member) => `${member}/src/lib.rs/${name}`);
  const unit = {
    all: true,
    suite: 'h.cargoTest({ arguments: ["-q", "-p", "base-kit", "--lib", "--", "--nocapture"] })',
  };
  await assertHazards(
    project,
    "h.cargoTest()",
    {
      "own-panic": row("panic", own, "caught"),
      "assert-in-the-code": row("guard", own, "wrong-failure"),
      "index-in-the-test": row("index", own, "wrong-failure"),
      "thread": row("thread", own, "caught"),
      "abort": row("abort", own, "wrong-failure", { reason: /SIGABRT.*run the binary directly/ }),
      "exit": row("exit", own, "wrong-failure"),
      "err": row("err", returns, "wrong-failure"),
      "err-declared": row("err", returns, "caught", { options: { throws: "bad digit" } }),
      "should-panic": row("calm", "base/src/lib.rs/checks/refusal_test", "caught"),
      "imitation": row("imitate", own, "survived", unit),
      "failed-imitation": row("imitate-and-fail", "base/src/lib.rs/checks/imitates", "caught", unit),
      "integration": row("flow", "app/tests/flow.rs/inner/flows", "caught"),
      "no-harness": row("plain", "app/tests/plain.rs/(main)", "caught"),
      "doc": row("doc", docs("(doc)"), "caught", { all: true }),
      "second-doc": row("second", docs("guard/(doc)~2"), "caught"),
      "doc-error": row("doc-guard", docs("guard/(doc)")[1], "wrong-failure"),
    },
    [],
    { RUST_BACKTRACE: "0" },
  );
}, ["cargo"]);

scenario("cargo-test: a worker builds cold once, and only the target that it needs", async (project) => {
  const log = join(project.scratch, "builds");
  project.write({
    "Cargo.toml": manifest("sums", '[dependencies]\nslow = { path = "slow" }\n'),
    "slow/Cargo.toml": manifest("slow"),
    "slow/src/lib.rs": "",
    "slow/build.rs": `use std::io::Write;
fn main() {
    let mut log = std::fs::File::options().create(true).append(true).open(${JSON.stringify(log)}).unwrap();
    log.write_all(b"+").unwrap();
}
`,
    "src/lib.rs": "pub fn sum() -> u8 { 1 + 2 }\n",
    "tests/sum.rs": "#[test] fn is_three() { assert_eq!(sums::sum(), 3); }\n",
    "tests/broken.rs": "not Rust",
  });
  const row = (text: string, verdict: string): Hazard => (
    { edit: ["src/lib.rs", "1 + 2", text], fails: "tests/sum.rs/is_three", verdict }
  );
  const table = { a: row("1 * 2", "caught"), b: row("2 + 1", "survived"), c: row("2 + 2", "caught") };
  await assertHazards(project, "h.cargoTest()", table, ["--jobs", "1"]);
  assert.equal(readFileSync(log, "utf8"), "+");
  await assertHazards(project, "h.cargoTest()", table, ["--fresh"]);
  assert.equal(readFileSync(log, "utf8").length, 1 + 6);
  project.config('{ test: h.cargoTest({ files: ["tests/s*.rs"] }) }');
  assert.deepEqual(await listedTests(project), ["tests/sum.rs/is_three"]);
}, ["cargo"]);

Deno.test("cargo-test: nothing that tests print changes a result", () => {
  const words = { passed: "ok", failed: "FAILED", skipped: "ignored" };
  const statuses = fc.array(fc.constantFrom("passed", "failed", "skipped"), { minLength: 1, maxLength: 4 });
  const noise = fc.array(
    fc.constantFrom(
      ...[
        "test t0 ... FAILED\n",
        "test t1 ... ignored\n",
        "test ghost ... ok\n",
        "ok\n",
        "\n",
        "no end",
        "failures:\n",
      ],
      ...[
        "    t0\n",
        "running 1 test\n",
        "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n",
      ],
    ),
    { maxLength: 3 },
  ).map((parts) => parts.join(""));
  fc.assert(
    fc.property(statuses, fc.infiniteStream(noise), (statuses, noise) => {
      const named = (status: string) => statuses.flatMap((each, index) => each === status ? `t${index}` : []);
      const [failed, ignored, next] = [named("failed"), named("skipped"), () => noise.next().value];
      const text = `running ${statuses.length} tests\n` +
        statuses.map((status, index) => `${next()}test t${index} ... ${next()}${words[status]}\n`).join("") +
        (failed.length > 0
          ? `\nfailures:\n${next()}\nfailures:\n${failed.map((name) => `    ${name}\n`).join("")}`
          : "") +
        `\ntest result: ok. ${named("passed").length} passed; ${failed.length} failed; ${ignored.length} ignored; ` +
        "0 measured; 0 filtered out; finished in 0.00s\n";
      let run = readRun(text.split("\n"));
      if (run === "unclear") {
        run = readRun(text.split("\n"), { names: statuses.map((_, index) => `t${index}`), ignored });
      }
      assert.deepEqual(typeof run === "string" ? run : run.map(({ status }) => status), statuses);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("cargo-test: braces in comments and literals do not end test code", () => {
  const filler = fc.array(fc.constantFrom(
    ...["// }\n", "/* } /* } */ } */", '"}\\""', 'r#"}"}"#', "'}'", "'\\''", "'\"'", "fn f<'a>(x: &'a u8) {}", "b'{'"],
  )).map((parts) => parts.join(" "));
  fc.assert(
    fc.property(filler, filler, (inside, outside) => {
      const code = blank(`${outside} BEFORE #[cfg(test)] mod tests { ${inside} INSIDE } AFTER`);
      const isTest = (mark: string) =>
        testSpans(code).some(([a, b]) => a <= code.indexOf(mark) && code.indexOf(mark) < b);
      assert.deepEqual(["BEFORE", "INSIDE", "AFTER"].map(isTest), [false, true, false]);
    }),
    { seed: 1 },
  );
});
