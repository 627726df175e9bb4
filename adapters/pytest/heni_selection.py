"""Narrows a run to the requested tests, among those that the project's own configuration would collect."""
from pathlib import Path

import pytest

from heni_recorder import names_of


class Selection:
    def __init__(self, files):
        self.tests = {
            Path(file["path"]): {tuple(names) for names in file["tests"]} if "tests" in file else None for file in files
        }
        self.needed = set(self.tests).union(*(path.parents for path in self.tests))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self, session):
        """A file that is named as an argument is collected without being offered to `pytest_ignore_collect`."""
        config = session.config
        paths = {each: (config.invocation_params.dir / each.split("::")[0]).resolve() for each in config.args}
        needed = {path.resolve() for path in self.tests}
        config.args = [each for each in config.args if paths[each] in needed or not paths[each].is_file()]
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path):
        # pytest 7 finds a package through its `__init__.py`.
        return None if collection_path in self.needed or collection_path.name == "__init__.py" else True

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config, items):
        kept, dropped = [], []
        for item in items:
            (kept if self.wants(item) else dropped).append(item)
        items[:] = kept
        config.hook.pytest_deselected(items=dropped)

    def wants(self, item):
        wanted = self.tests.get(item.path, ())
        names = tuple(names_of(item))
        return wanted is None or any(names[: length + 1] in wanted for length in range(len(names)))
