"""Keeps compiled code between attempts, keyed by its source's content and never by a date.

Python's own cache is only read: it would be written beside the source, which for a shared package is the user's
environment. Moving it with PYTHONPYCACHEPREFIX would hide what is already compiled there.
"""
import marshal
import os
import sys
import warnings
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash

DIRECTORY = os.environ["HENI_PYTHON_CACHE"]

# Tests replace these.
_open, _replace, _getpid = open, os.replace, os.getpid


def cached(source, facts, compile_source):
    # A warning that is an error stops a compilation, so the filters are among its inputs.
    errors = [each for each in warnings.filters if each[0] == "error"]
    context = repr((facts, errors, sys.version, sys.flags.optimize)).encode("utf-8", "backslashreplace")
    path = "%s/%s%s" % (DIRECTORY, source_hash(context).hex(), source_hash(source).hex())
    try:
        with _open(path, "rb") as file:
            return marshal.loads(file.read())
    except (OSError, EOFError, ValueError):
        pass
    code = compile_source()
    draft = "%s.%d" % (path, _getpid())
    try:
        with _open(draft, "wb") as file:
            file.write(marshal.dumps(code))
        _replace(draft, path)
    except OSError:
        pass
    return code


def cache_modules():
    original = SourceFileLoader.source_to_code

    def source_to_code(self, data, path, *arguments, **options):
        def compile_source():
            return original(self, data, path, *arguments, **options)

        # A loader that instruments code passes a syntax tree.
        if not isinstance(data, bytes):
            return compile_source()
        return cached(data, (path, arguments, options), compile_source)

    SourceFileLoader.source_to_code = source_to_code


def cache_rewritten_modules():
    """pytest compiles test modules and plug-ins by itself, to explain their `assert` statements."""
    from _pytest.assertion import rewrite

    original = getattr(rewrite, "_rewrite_test", None)

    def rewrite_test(path, config):
        facts = (str(path), rewrite.PYTEST_TAG, config.getini("enable_assertion_pass_hook"))
        return os.stat(path), cached(path.read_bytes(), facts, lambda: original(path, config)[1])

    if original is not None:
        rewrite._rewrite_test = rewrite_test
