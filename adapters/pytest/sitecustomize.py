"""Runs as the interpreter starts, to make the import of pytest itself quick."""
import gc
import os
import sys
from importlib.machinery import PathFinder

import heni_code_cache


def run_hidden_module():
    """This file hides the environment's own `sitecustomize`, if it has one."""
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [entry for entry in sys.path if entry != here])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


# Importing pytest makes little garbage. The plug-in turns collection on again before the project's tests load.
gc.disable()
heni_code_cache.cache_modules()
run_hidden_module()
