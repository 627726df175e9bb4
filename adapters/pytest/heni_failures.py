"""Describes why a test failed, as the `ErrorFacts` of `adapters/js/protocol.ts`."""
import os
import re
import sys
from opcode import opmap

import pytest

MOST_CHARACTERS = 8000
MOST_DEPTH = 6
UNITTEST_HOOKS = {"_callSetUp", "_callTearDown", "_callCleanup"}
UNHANDLED = {"PytestUnraisableExceptionWarning", "PytestUnhandledThreadExceptionWarning"}


def family(error, depth=0):
    """An error, its causes and the members of its groups. What it merely interrupted is no cause."""
    yield error
    if depth < MOST_DEPTH:
        for member in members(error)[:20] + [error.__cause__]:
            if isinstance(member, BaseException):
                yield from family(member, depth + 1)


def members(error):
    if is_a(error, "BaseExceptionGroup"):
        return list(error.exceptions)
    if is_a(error, "MultipleDoctestFailures"):
        return list(error.failures)
    return [error.exc_info[1]] if is_doctest(error, "UnexpectedException") else []


def is_a(error, name):
    """By name, since the class may belong to a module that is not installed or is slow to import."""
    return any(each.__name__ == name for each in type(error).__mro__)


def is_doctest(error, name):
    return isinstance(error, getattr(sys.modules.get("doctest"), name, ()))


def steps(error):
    step = error.__traceback__
    while step is not None:
        yield step
        step = step.tb_next


def is_unhandled(error):
    """pytest lays an error in a thread or a finaliser on whichever test is running."""
    return any(type(each).__name__ in UNHANDLED for each in family(error))


def blame(error, phase):
    for each in family(error):
        if is_a(each, "DeadlineExceeded") or any(module_of(step) == "pytest_timeout" for step in steps_last(each, 2)):
            return "timeout"
    in_hook = phase != "call" or any(calls_hook(step) for step in steps(error))
    return "hook" if in_hook and not is_unhandled(error) else None


def calls_hook(step):
    """unittest runs its hooks within the test's own phase, and so does `request.getfixturevalue` a fixture."""
    module, function = module_of(step), step.tb_frame.f_code.co_name
    if module.startswith("unittest."):
        return function in UNITTEST_HOOKS
    return module == "_pytest.fixtures" and function == "pytest_fixture_setup"


def steps_last(error, count):
    """The frames that called `pytest.fail`, if that is what raised this error."""
    return list(steps(error))[-count:] if isinstance(error, pytest.fail.Exception) else []


def module_of(step):
    return step.tb_frame.f_globals.get("__name__") or ""


def describe(error, item, request):
    first, *causes = [
        {"name": type(each).__name__, "message": message_of(each), "assertion": is_check(each, item, request)}
        for each in family(error)
        if not is_doctest(each, "UnexpectedException")
    ]
    return dict(first, causes=causes)


def message_of(error):
    if is_doctest(error, "DocTestFailure"):
        text = "%sExpected:\n%sGot:\n%s" % (error.example.source, error.example.want, error.got)
    else:
        try:
            text = str(error)
        except Exception:
            text = "(its message cannot be shown)"
    return text[:MOST_CHARACTERS]


def is_check(error, item, request):
    if isinstance(error, (AssertionError, pytest.fail.Exception)) or is_doctest(error, "DocTestFailure"):
        return True
    origin = list(steps(error))[-1:]
    # A group is only as much a check as its members.
    return bool(origin) and not members(error) and is_raised_by_test(origin[0], item, request)


def is_raised_by_test(step, item, request):
    """A `TypeError` that the interpreter raised in a test has the test's frame last too, but at no `raise`."""
    code = step.tb_frame.f_code
    if code.co_code[step.tb_lasti] != opmap["RAISE_VARARGS"] or not isinstance(item, pytest.Function):
        return False
    path = os.path.relpath(code.co_filename, request["root"])
    if path in request["edited"]:
        return code.co_filename == str(item.path) and code.co_name == item.originalname
    is_helper = re.search(r"(^|/)(tests?/|conftest\.py$)", path) and not re.search(r"^\.\./|/site-packages/", path)
    return code.co_filename == str(item.path) or bool(is_helper)
