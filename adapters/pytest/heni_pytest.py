"""The plug-in that Heni loads with `-p`. PYTEST_DONT_REWRITE"""
import gc
import json
import os
import shutil
import sys

import pytest

if int(pytest.__version__.split(".")[0]) < 7:
    sys.exit("Heni needs pytest 7 or later, and this is %s. Run: python -m pip install -U pytest" % pytest.__version__)

import heni_code_cache
import heni_host
from heni_recorder import Recorder
from heni_selection import Selection

REQUEST = pytest.StashKey()

# Options of pytest and its plug-ins that would falsify evidence, and what they become.
OVERRIDES = {
    "maxfail": 0,
    "continue_on_collection_errors": True,
    "usepdb": False,
    "trace": False,
    # Results of earlier runs
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "stepwise_reset": False,
    "testmon": False,
    # pytest-xdist: Heni's own workers use the cores
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    # Retries
    "reruns": 0,
    "force_reruns": 0,
    "force_flaky": False,
    "retries": 0,
    # Snapshots
    "update_snapshots": False,
    "warn_unused_snapshots": True,
    "snapshot_update": False,
    "force_regen": False,
    "regen_all": False,
    # pytest-cov
    "cov_source": [],
    "cov_fail_under": None,
}


def override(options):
    for name, value in OVERRIDES.items():
        if hasattr(options, name):
            setattr(options, name, value)
    # pytest-randomly: a baseline and its candidate must run in one order.
    if getattr(options, "randomly_seed", None) in ("default", "last"):
        options.randomly_seed = 1


def leave_import_path():
    """Processes that the tests start are no part of this run."""
    here = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    entries = [entry for entry in os.environ.pop("PYTHONPATH", here).split(os.pathsep) if entry != here]
    if entries:
        os.environ["PYTHONPATH"] = os.pathsep.join(entries)


def take_request():
    root = os.environ["HENI_PYTHON_ROOT"]
    if "HENI_REQUEST_FILE" not in os.environ:
        return dict(heni_host.next_fork(root), root=root)
    with open(os.environ["HENI_REQUEST_FILE"], encoding="utf-8") as file:
        return dict(json.load(file), root=root)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config):
    override(early_config.known_args_namespace)
    # All that is loaded so far lives as long as the process, so no collection need look at it.
    gc.freeze()
    gc.enable()
    early_config.stash[REQUEST] = take_request()
    # For a test that imports Hypothesis only in its body, too late to have its database turned off.
    shutil.rmtree(os.path.join(os.environ["HYPOTHESIS_STORAGE_DIRECTORY"], "examples"), ignore_errors=True)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    override(config.option)
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    request = config.stash[REQUEST]
    config.pluginmanager.register(Recorder(request), "heni-recorder")
    if "files" in request:
        config.pluginmanager.register(Selection(request["files"]), "heni-selection")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    # A `conftest.py` may have set options since.
    override(session.config.option)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionfinish(session):
    # Its summary would import Hypothesis to say nothing, which takes as long as starting pytest.
    plugins = session.config.pluginmanager
    if "hypothesis" not in sys.modules and plugins.has_plugin("hypothesispytest"):
        plugins.unregister(name="hypothesispytest")


leave_import_path()
heni_code_cache.cache_rewritten_modules()
