import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { testFaultTable } from "../support/fault_table.ts";
import { assertRefused, scenario } from "../support/project.ts";
import { PYTEST_7 } from "../support/toolchains.ts";
import { assertHazards, type Hazard } from "./hazards.ts";

/** Hypothesis's plug-in takes longer to load than pytest. */
const QUICK = "[pytest]\naddopts = -p no:hypothesispytest\n";

testFaultTable("pytest", {
  suite: (options) => `h.pytest(${options})`,
  needs: ["pytest"],
  files: {
    "pytest.ini": QUICK,
    "box.py": "READY = 1  # remark: one\ndef fits(size):\n    return size < 5\n",
    "test_box.py": `import box, pytest
@pytest.fixture(autouse=True)
def ready():
    assert box.READY == 1
class TestBox:
    @pytest.mark.parametrize("size", [5, 6], ids=["a/b::5", "a/b::5] and 6"])
    def test_rejects(self, size):
        assert not box.fits(size)
    @pytest.mark.skip
    def test_put_off(self):
        pass
`,
  },
  source: "box.py",
  intended: "test_box.py/TestBox/test_rejects[a~1b::5]",
  skipped: "test_box.py/TestBox/test_put_off",
  sibling: "size < 5 or size == 6",
  both: "True",
  raises: "size < undeclared",
  hangs: "any(iter(int, 1))",
  raised: "NameError",
  hooks: true,
});

const switches = (...names: string[]) => names.map((name) => `${name} = False\n`).join("");
const turnOn = (name: string): Hazard["edit"] => ["app.py", `${name} = False`, `${name} = True`];

scenario("pytest: assertions are told from errors, hooks and strays", async (project) => {
  project.write({
    "pytest.ini": `${QUICK}  --doctest-modules -x --lf\nfilterwarnings = error\n`,
    ".pytest_cache/v/cache/lastfailed": '{"tests/test_app.py::test_group": true}',
    "app.py": switches(
      ...["MISSED", "RAISE", "SLIP", "CAUSE", "GROUP", "CONTEXT", "SUBTEST", "SETUP", "TEARDOWN", "FIXED"],
      ...["DOCTEST", "BROKEN", "THREAD", "EXIT", "TWO", "CONFTEST", "ELSEWHERE", "ASKED"],
    ) + `def double(n):
    """
    >>> double(2)
    4
    """
    return n * 3 if DOCTEST else n.missing if BROKEN else n * 2
def wrap(check):
    try:
        check()
    except AssertionError as error:
        if CAUSE:
            raise RuntimeError("wrapped") from error
        if GROUP:
            raise ExceptionGroup("several", [KeyError("a"), error]) from None
        if CONTEXT:
            raise RuntimeError("while handling")
`,
    "conftest.py": "import app\nassert not app.CONFTEST\n",
    "tests/test_elsewhere.py": "import app\nassert not app.ELSEWHERE\ndef test_two():\n    assert not app.TWO\n",
    "tests/test_app.py": `import os, threading, unittest, app, pytest
def test_missed():
    with pytest.raises(ZeroDivisionError):
        1 / app.MISSED
def test_raise():
    if app.RAISE:
        raise ValueError("by the test")
    if app.SLIP:
        len(None)
def test_group():
    def check():
        assert 1 == 2, "inner"
    app.wrap(check)
class Case(unittest.TestCase):
    def setUp(self):
        self.assertFalse(app.SETUP)
    def test_sizes(self):
        for size in range(3):
            with self.subTest(size=size):
                self.assertFalse(app.SUBTEST and size == 1)
@pytest.fixture
def closing():
    yield
    assert not app.TEARDOWN
def test_closing(closing):
    assert not (app.TEARDOWN or app.TWO or app.ELSEWHERE or app.CONFTEST)
@pytest.fixture
def asked():
    assert not app.ASKED
def test_asking(request):
    request.getfixturevalue("asked")
@pytest.mark.xfail(strict=True)
def test_known_bug():
    assert app.FIXED
def test_thread():
    thread = threading.Thread(target=lambda: app.THREAD and 1 / 0)
    thread.start()
    thread.join()
    if app.EXIT:
        os._exit(0)
`,
  });
  const row = (name: string, test: string, verdict: string, more = {}) => (
    { edit: turnOn(name), fails: test.includes(".py/") ? test : `tests/test_app.py/${test}`, verdict, ...more }
  );
  const two = ["tests/test_app.py/test_closing", "tests/test_elsewhere.py/test_two"];
  await assertHazards(project, "h.pytest()", {
    "missed-raises": row("MISSED", "test_missed", "caught"),
    "raised-by-test": row("RAISE", "test_raise", "caught"),
    "slip-in-test": row("SLIP", "test_raise", "wrong-failure", { reason: /TypeError/ }),
    "cause": row("CAUSE", "test_group", "caught", { options: { message: "inner" } }),
    "group": row("GROUP", "test_group", "caught"),
    "context": row("CONTEXT", "test_group", "wrong-failure"),
    "subtest": row("SUBTEST", "Case/test_sizes", "caught"),
    "set-up": row("SETUP", "Case/test_sizes", "infrastructure-error"),
    "teardown": row("TEARDOWN", "test_closing", "infrastructure-error"),
    "asked-fixture": row("ASKED", "test_asking", "infrastructure-error"),
    "strict-xfail": row("FIXED", "test_known_bug", "caught"),
    "doctest": row("DOCTEST", "app.py/app.double", "caught"),
    "doctest-error": row("BROKEN", "app.py/app.double", "wrong-failure", { reason: /AttributeError/ }),
    "thread": row("THREAD", "test_thread", "wrong-failure", { options: { throws: "ZeroDivisionError" } }),
    "exit": row("EXIT", "test_thread", "wrong-failure"),
    "no-bail": { edit: turnOn("TWO"), fails: two, all: true, verdict: "caught" },
    "hidden-by-bail": row("TWO", "test_closing", "wrong-failure", { all: true }),
    "conftest": row("CONFTEST", "test_closing", "unexpected-build-failure"),
    "other-file": row("ELSEWHERE", "test_closing", "caught", { suite: 'h.pytest({ files: ["tests/*.py"] })' }),
    "outside-files": row("MISSED", "test_missed", "uncovered", { suite: 'h.pytest({ files: ["tests/*where.py"] })' }),
  });
}, ["pytest"]);

scenario("pytest: version 7, with xdist, reruns, coverage and a timeout", async (project) => {
  project.write({
    "pytest.ini": `${QUICK}  -n 2 --reruns 2 --cov=app --cov-fail-under=100\n`,
    "app.py": switches("PLAIN", "ONCE", "SLOW") + "def never():\n    pass\n",
    "tests/__init__.py": "",
    "tests/test_app.py": `import time, app, pytest
tries = []
def test_plain():
    assert not app.PLAIN
@pytest.mark.flaky(reruns=2)
def test_retried():
    tries.append(1)
    assert not app.ONCE or len(tries) > 1
@pytest.mark.timeout(1)
def test_signal():
    time.sleep(20 * app.SLOW)
@pytest.mark.timeout(1, method="thread")
def test_thread():
    time.sleep(20 * app.SLOW)
`,
  });
  await assertHazards(project, `h.pytest({ executable: ${JSON.stringify(join(PYTEST_7, "pytest"))} })`, {
    "plain": { edit: turnOn("PLAIN"), fails: "tests/test_app.py/test_plain", all: true, verdict: "caught" },
    "first-try": { edit: turnOn("ONCE"), fails: "tests/test_app.py/test_retried", verdict: "caught" },
    "signal": { edit: turnOn("SLOW"), fails: "tests/test_app.py/test_signal", verdict: "timed-out" },
    "thread": { edit: turnOn("SLOW"), fails: "tests/test_app.py/test_thread", verdict: "timed-out" },
  });
}, [PYTEST_7]);

scenario("pytest: a Hypothesis failure is replayed, and no database carries it on", async (project) => {
  const database = join(project.scratch, "examples");
  project.write({
    "app.py": switches("LARGE", "EXPLICIT", "MACHINE", "REPLAY"),
    "conftest.py": `from hypothesis import settings
from hypothesis.database import DirectoryBasedExampleDatabase
settings.register_profile("own", database=DirectoryBasedExampleDatabase(${JSON.stringify(database)}), deadline=None)
settings.load_profile("own")
`,
    "test_app.py": `import os, app
from hypothesis import example, given, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
@given(st.integers(0, 1000))
@example(-1)
def test_small(n):
    assert not (app.LARGE and n >= 37 or app.EXPLICIT and n < 0)
    assert not (app.REPLAY and os.environ["HENI_STAGE"] == "test" and n >= 37)
class Counter(RuleBasedStateMachine):
    count = 0
    @rule()
    def step(self):
        self.count += 1
        assert not (app.MACHINE and self.count == 3)
TestCounter = Counter.TestCase
TestCounter.settings = settings(max_examples=5)
`,
  });
  const replayed = { fails: "test_app.py/test_small", options: { replay: true }, verdict: "caught" };
  const run = await assertHazards(project, "h.pytest()", {
    "generated": { ...replayed, edit: turnOn("LARGE") },
    "explicit": { ...replayed, edit: turnOn("EXPLICIT") },
    "machine": { ...replayed, edit: turnOn("MACHINE"), fails: "test_app.py/TestCounter/runTest" },
    "not-again": { ...replayed, edit: turnOn("REPLAY"), verdict: "wrong-failure" },
  });
  assert.match(JSON.stringify(run.results[0]), /n=37/);
  assert.ok(!existsSync(database));
}, ["pytest", "hypothesis"]);

scenario("pytest: a test that loads the checkout, or an installed copy, is no survivor", async (project) => {
  const source = JSON.stringify(project.path("src"));
  project.write({
    "pytest.ini": QUICK,
    "src/app.py": switches("ON"),
    "test_path.py": "import app\ndef test_off():\n    assert not app.ON\n",
    "lib/site-packages/app.py": switches("ON"),
    "test_copy.py": 'import sys\nsys.path.insert(0, "lib/site-packages")\nfrom test_path import test_off\n',
    "test_fixed.py": `import sys\nsys.path.insert(0, ${source})\nfrom test_path import test_off\n`,
  });
  const edit: Hazard["edit"] = ["src/app.py", "False", "True"];
  await assertHazards(
    project,
    "h.pytest()",
    {
      "redirected": { edit, fails: "test_path.py/test_off", verdict: "caught" },
      "copy": { edit, fails: "test_copy.py/test_off", verdict: "infrastructure-error", reason: /install -e/ },
      "fixed": { edit, fails: "test_fixed.py/test_off", verdict: "infrastructure-error", reason: /app\.py/ },
    },
    [],
    { PYTHONPATH: project.path("src") },
  );
}, ["pytest"]);

scenario("pytest: forks serve the attempts, and leave nothing for the next", async (project) => {
  const parents = join(project.scratch, "parents");
  project.write({
    "pytest.ini": QUICK,
    "app.py": switches("STATE", "CHILD", "OTHER"),
    "own_plugin.py": "from app import *\n",
    "test_app.py": `import fcntl, json, os, subprocess, app
def test_alone():
    with open(${JSON.stringify(parents)}, "a") as lock:
        print(os.getppid(), file=lock)
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        assert not hasattr(json, "left")
        if app.STATE:
            json.left = True
        if app.CHILD:
            subprocess.run("sleep 60 &", shell=True, stdin=lock, pass_fds=[lock.fileno()])
    assert not app.OTHER
`,
  });
  const row = (name: string, verdict: string) => ({ edit: turnOn(name), fails: "test_app.py/test_alone", verdict });
  await assertHazards(
    project,
    "h.pytest()",
    {
      "state": row("STATE", "survived"),
      "after-state": row("OTHER", "caught"),
      "child": row("CHILD", "survived"),
      "after-child": row("OTHER", "caught"),
      "loaded-early": { ...row("OTHER", "caught"), suite: 'h.pytest({ arguments: ["-p", "own_plugin"] })' },
    },
    ["--jobs", "1"],
    { PYTHONPATH: "." },
  );
  // The first host, the one that followed the child, and the engine for the plug-in's case.
  assert.equal(new Set(readFileSync(parents, "utf8").trim().split("\n")).size, 3);
}, ["pytest"]);

scenario("pytest: an old version is refused", async (project) => {
  project.write({
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    ".venv/bin/pytest": "#!/bin/sh\n",
    ".venv/lib/python3.9/site-packages/pytest-6.2.5.dist-info/METADATA": "",
  }).config('{ test: h.pytest(), cases: [h.control("unchanged", { description: "As it is" })] }');
  assertRefused(await project.heni(["run"]), "pytest 7 or later", "6.2.5");
});
