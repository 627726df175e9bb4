import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fc from "npm:fast-check@4.11.0";
import { flagValue, namePattern } from "../../src/suites/go_test/command_line.ts";
import { testFaultTable } from "../support/fault_table.ts";
import { type Project, scenario } from "../support/project.ts";
import { PATH } from "../support/toolchains.ts";
import { assertHazards, type Hazard, listedTests } from "./hazards.ts";

/** A machine's first build compiles the standard library, which would outlast a short timeout. */
const warmUp = (project: Project) =>
  execFileSync("go", ["test", "./..."], { cwd: project.root, env: { ...Deno.env.toObject(), PATH } });

testFaultTable("go-test", {
  suite: (options) => `h.goTest(${options})`,
  needs: ["go"],
  prepare: warmUp,
  files: {
    "go.mod": "module example.test/shop\n\ngo 1.21\n",
    "box/box.go": "package box\n\n// remark: one\nfunc Fits(size int) bool { return size < 5 }\n",
    "box/box_test.go": `package box

import "testing"

func TestRejects(t *testing.T) {
	t.Run("5 (a/b)", func(t *testing.T) { if Fits(5) { t.Error("fits") } })
	t.Run("5 (a/b) and 6", func(t *testing.T) { if Fits(6) { t.Error("fits") } })
}
func TestPutOff(t *testing.T) { t.Skip() }
`,
  },
  source: "box/box.go",
  intended: "box/TestRejects/5_(a~1b)",
  skipped: "box/TestPutOff",
  sibling: "size < 5 || size == 6",
  both: "true",
  raises: "[]bool{}[size]",
  hangs: "func() bool { for {} }()",
  raised: "index out of range",
  hooks: false,
});

scenario("go-test: panics, parents, TestMain, vet and the timeout", async (project) => {
  project.write({
    "go.mod": "module example.test/app // the root is a package too\n\ngo 1.21\n",
    "app.go": `package app

import "fmt"

const Fault = "none"

func Is(name string) bool { return Fault == name }
func Break(name string) { if Is(name) { panic("broken by " + name) } }
func Label() string { return fmt.Sprintf("%s", "label") }
func init() { Break("init") }
`,
    "app_test.go": `package app

import ("fmt"; "os"; "testing"; "time")

func TestMain(m *testing.M) {
	Break("before")
	code := m.Run()
	if Is("after") { code = 3 }
	os.Exit(code)
}
func TestParallel(t *testing.T) {
	for _, name := range []string{"twin", "twin", "other"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if Is("twin") && t.Name() == "TestParallel/twin#01" { t.Fatal("the second") }
		})
	}
}
func TestTable(t *testing.T) {
	t.Log("only a remark")
	if Is("parent") { t.Error("its own") }
	t.Run("first", func(t *testing.T) {
		t.Run("deep", func(t *testing.T) { Break("deep"); Break("hidden") })
		if Is("parent") || Is("child") || Is("late") { t.Error("the child's") }
	})
	Break("late")
	t.Run("second", func(t *testing.T) { if Is("hidden") { t.Error("after the panic") } })
}
func TestOdd(t *testing.T) {
	fmt.Println("--- FAIL: TestOdd (0.00s)\\npanic: printed\\n\\ngoroutine 1 [running]:\\ntesting.tRunner.func1()")
	if Is("own") { panic("by the test") }
	if Is("exit") { t.Error("first"); os.Exit(1) }
	if Is("goroutine") { go Break("goroutine") }
	if Is("slow") || Is("goroutine") { time.Sleep(time.Minute) }
}
func TestCleanup(t *testing.T) {
	t.Cleanup(func() {
		t.Log("cleaning up")

		if Is("cleanup") {
			t.Error("left over")
		}
	})
	if Is("after-cleanup") {
		t.Error("its own")
	}
}
func ExampleLabel() {
	fmt.Println(Label())
	// Output: label
}
`,
  });
  warmUp(project);
  const row = (name: string, fails: Hazard["fails"], verdict: string, more = {}): Hazard => (
    { edit: ["app.go", '"none"', `"${name}"`], fails, all: true, verdict, ...more }
  );
  const broken = { options: { throws: "broken by" } };
  await assertHazards(project, 'h.goTest({ arguments: ["-failfast", "-count", "2"] })', {
    "repeat": row("twin", "TestParallel/twin~2", "caught", { all: false }),
    "child": row("child", "TestTable/first", "caught"),
    "parent-too": row("parent", "TestTable/first", "wrong-failure"),
    "deep-panic": row("deep", "TestTable/first/deep", "caught", broken),
    "hidden-by-panic": row("hidden", "TestTable/first/deep", "wrong-failure", { ...broken, reason: /second/ }),
    "parent-panics": row("late", "TestTable/first", "wrong-failure", broken),
    "cleanup": row("cleanup", "TestCleanup", "infrastructure-error"),
    "after-cleanup": row("after-cleanup", "TestCleanup", "caught"),
    "own-panic": row("own", "TestOdd", "caught"),
    "exit": row("exit", "TestOdd", "wrong-failure"),
    "goroutine": row("goroutine", "TestOdd", "wrong-failure", broken),
    "init": row("init", "TestOdd", "unexpected-build-failure"),
    "before": row("before", "TestOdd", "infrastructure-error"),
    "after": row("after", "TestOdd", "infrastructure-error"),
    "timeout": row("slow", "TestOdd", "timed-out", { suite: 'h.goTest({ arguments: ["-timeout=1s"] })' }),
    "example": row("", "ExampleLabel", "caught", { edit: ["app.go", '"label"', '"other"'] }),
    "vet": row("", "ExampleLabel", "unexpected-build-failure", { edit: ["app.go", "%s", "%d"] }),
  });
}, ["go"]);

scenario("go-test: the modules of a go.work", async (project) => {
  const module = (name: string, test: string) => ({
    [`${name}/go.mod`]: `module example.test/${name}/v2\n\ngo 1.21\n`,
    [`${name}/code/code.go`]: "package code\n\nconst Size = 5\n",
    [`${name}/code/code_test.go`]: `package code_test

import ("testing"; "example.test/${test}/v2/code")

func TestSize(t *testing.T) { if code.Size != 5 { t.Fail() } }
`,
  });
  project.write({
    "go.work": "go 1.21\n\nuse (\n\t./a\n\t./b\n)\n",
    ...module("a", "a"),
    ...module("b", "a"),
    ...module("unused", "missing"),
  });
  const edit: Hazard["edit"] = ["a/code/code.go", "5", "6"];
  await assertHazards(
    project,
    "h.goTest()",
    {
      "both": { edit, fails: ["a/code/TestSize", "b/code/TestSize"], all: true, verdict: "caught" },
      "narrowed": { edit, fails: "b/code/TestSize", verdict: "caught" },
      "files": {
        edit,
        fails: "b/code/TestSize",
        all: true,
        suite: 'h.goTest({ files: ["b/..."] })',
        verdict: "caught",
      },
    },
    [],
    { GOFLAGS: "" },
  );
  assert.deepEqual(await listedTests(project, { GOFLAGS: "" }), ["a/code/TestSize", "b/code/TestSize"]);
}, ["go"]);

Deno.test("go-test: a name's pattern matches that name and no other", () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab\\^$.*+?()[]{}|#é") });
  fc.assert(fc.property(name, name, (a, b) => new RegExp(namePattern(a)).test(b) === (a === b)), { seed: 1 });
});

Deno.test("go-test: a flag on the command line wins over GOFLAGS", () => {
  assert.equal(flagValue("run", ["-v", "-run", "A"], "-run=B"), "A");
  assert.equal(flagValue("run", ["-v"], "-mod=mod --test.run=B"), "B");
  assert.equal(flagValue("run", ["-runner=x"]), undefined);
});
