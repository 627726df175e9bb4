"""Records and replays the failure of a Hypothesis property."""
import re
import sys
from contextlib import ExitStack, contextmanager

from heni_failures import family, is_a

BLOB = re.compile(r"@reproduce_failure\('[^']*', b'([^']*)'\)")
EXPLICIT = re.compile(r"F\w+ explicit ")
# The token of a failure that an `@example` gave, for which Hypothesis prints no blob.
EXPLICIT_TOKEN = "@example"


@contextmanager
def forced(name, value):
    """Overrides a setting in every profile and every `@settings`."""
    from hypothesis import settings

    original = vars(settings)[name]
    # The class refuses plain assignment.
    type.__setattr__(settings, name, property(lambda _: value, lambda *_: None))
    try:
        yield
    finally:
        type.__setattr__(settings, name, original)


@contextmanager
def reproducing(holder, version, token):
    from hypothesis import reproduce_failure

    before = dict(vars(holder))
    reproduce_failure(version, token.encode())(holder)
    try:
        yield
    finally:
        # The other parameters of this test share the function.
        for name, value in list(vars(holder).items()):
            if value is not before.get(name):
                setattr(holder, name, before.get(name))


def holders(item):
    """What Hypothesis reads `@reproduce_failure` from: a state machine, or a function under any other decorators."""
    function = getattr(item, "obj", None)
    function = getattr(function, "__func__", function)
    machine = getattr(function, "_hypothesis_state_machine_class", None)
    found = [machine] if machine else []
    while not machine and getattr(function, "is_hypothesis_test", False):
        found.append(function)
        function = getattr(function, "__wrapped__", None)
    return found


def generator():
    return "hypothesis/" + sys.modules["hypothesis"].__version__


@contextmanager
def property_settings(item, replay):
    """Surrounds one test. `replay` is given for the declared test alone."""
    with ExitStack() as stack:
        if "hypothesis" in sys.modules:
            # A database, wherever a profile keeps it, would carry one case's failure into the next.
            stack.enter_context(forced("database", None))
            if replay is not None:
                stack.enter_context(forced("print_blob", True))
                token = replay.get("token")
                if token == EXPLICIT_TOKEN:
                    stack.enter_context(forced("phases", (sys.modules["hypothesis"].Phase.explicit,)))
                elif token is not None:
                    version = replay.get("generator", "").rpartition("/")[2]
                    for holder in holders(item):
                        stack.enter_context(reproducing(holder, version, token))
        yield


def replay_record(item, error, replay):
    """How to make `error` happen again, or `None` if it is no property's failure."""
    errors = list(family(error))
    if not holders(item) or any(is_a(each, "HypothesisException") for each in errors):
        return None
    if "token" in replay:
        return {"token": replay["token"], "generator": generator(), "counterexample": []}
    # Of several distinct failures, the one that makes this a detection.
    for each in sorted(errors, key=lambda each: not isinstance(each, AssertionError)):
        notes = getattr(each, "__notes__", [])
        blob = BLOB.search("\n".join(notes))
        if blob or any(map(EXPLICIT.match, notes)):
            token = blob.group(1) if blob else EXPLICIT_TOKEN
            counterexample = [note for note in notes if not BLOB.search(note)]
            return {"token": token, "generator": generator(), "counterexample": counterexample}
    return None
