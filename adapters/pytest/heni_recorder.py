"""Writes what pytest does as the `RunEvent`s of `adapters/js/protocol.ts`."""
import json
import os

import pytest

import heni_failures
import heni_hypothesis
import heni_modules

# Tests replace these.
_dumps, _write = json.dumps, os.write


def names_of(item):
    """The classes and the name of a test, which a node ID does not give: a parameter may hold `::`."""
    names = []
    for node in reversed(item.listchain()):
        if isinstance(node, pytest.File):
            return names
        names.insert(0, node.name)
    return [item.name]


class Recorder:
    def __init__(self, request):
        self.request = request
        self.events = os.open(request["eventsFile"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self.phases = {}
        self.finished = set()
        self.any_failed = False
        self.emit(type="begin", version="pytest/" + pytest.__version__)

    def emit(self, **event):
        _write(self.events, (_dumps(event) + "\n").encode())

    def problem(self, kind, message):
        self.emit(type="problem", kind=kind, message=message[-heni_failures.MOST_CHARACTERS :])

    def replay_for(self, item):
        replay = self.request.get("replay")
        return replay if replay and replay["file"] == str(item.path) and names_of(item) in replay["names"] else None

    def pytest_collectreport(self, report):
        if report.failed:
            self.problem("load", "%s cannot be collected:\n%s" % (report.nodeid, report.longreprtext))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item):
        with heni_hypothesis.property_settings(item, self.replay_for(item)):
            yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        """Sees every try, where a plug-in that retries logs only the last. Each subtest is one more `call`."""
        outcome = yield
        if item in self.finished or outcome.excinfo is not None:
            return
        report = outcome.get_result()
        self.phases.setdefault(item, []).append((report, self.failure_of(item, call, report)))
        if call.when == "teardown":
            self.finished.add(item)
            self.finish(item, self.phases.pop(item))

    def failure_of(self, item, call, report):
        if call.excinfo is None:
            # A strict `xfail` that passed, or a plug-in's soft assertions.
            error = {"name": "Failed", "message": report.longreprtext, "assertion": True} if report.failed else None
            return error and {"error": error, "blame": None if call.when == "call" else "hook"}
        if report.skipped:
            return None
        error = call.excinfo.value
        facts = heni_failures.describe(error, item, self.request)
        if heni_failures.is_unhandled(error):
            self.problem("stray", facts["message"])
        replay = self.replay_for(item)
        record = replay and heni_hypothesis.replay_record(item, error, replay)
        if record:
            self.emit(type="replay", **record)
        return {"error": facts, "blame": heni_failures.blame(error, call.when)}

    def finish(self, item, phases):
        def weight(failure):
            facts = [failure["error"]] + failure["error"].get("causes", [])
            return (failure["blame"] == "hook", failure["blame"] == "timeout", not any(f["assertion"] for f in facts))

        # A later plug-in may have excused a failure since.
        failures = [failure for report, failure in phases if failure and not report.skipped]
        # The test's own report follows those of its subtests. An expected failure did run.
        calls = [report for report, _ in phases if report.when == "call"]
        ran = bool(calls) and (not calls[-1].skipped or hasattr(calls[-1], "wasxfail"))
        status = "failed" if failures else "passed" if ran else "skipped"
        worst = max(failures, key=weight, default={})
        self.emit(type="test", file=str(item.path), names=names_of(item), status=status, **worst)
        self.any_failed = self.any_failed or bool(failures)
        if failures and self.request["bail"]:
            item.session.shouldfail = "stopping at the first failure"

    def pytest_runtest_logreport(self, report):
        if report.failed and report.when not in ("setup", "call", "teardown"):
            self.problem("stray", "The process of %s died: %s" % (report.nodeid, report.longreprtext))

    def pytest_internalerror(self, excrepr):
        self.problem("hook", "A pytest hook failed:\n%s" % excrepr)

    def pytest_keyboard_interrupt(self, excinfo):
        self.problem("stray", "The run was stopped by " + excinfo.exconly())

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session):
        outcome = yield
        if outcome.excinfo is not None:
            self.problem("hook", "A pytest hook failed at the end of the session: %r" % (outcome.excinfo[1],))
        if self.any_failed and session.exitstatus == 0:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        for path in heni_modules.modules_from(self.request["checkout"], but=self.request["root"]):
            self.emit(type="loaded-from-checkout", path=path)
        if not self.any_failed:
            self.report_installed_copies()
        self.emit(type="end")

    def report_installed_copies(self):
        for edited in self.request["edited"]:
            copy = heni_modules.installed_instead(os.path.join(self.request["root"], edited))
            if copy:
                advice = "Install the project with: python -m pip install -e ."
                self.problem("protocol", "The tests loaded %s, and not the edited %s. %s" % (copy, edited, advice))
