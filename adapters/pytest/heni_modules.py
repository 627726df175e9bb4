"""Finds loaded modules that keep an edit from the tests: the checkout's own, and installed copies."""
import filecmp
import os
import sys


def loaded_files():
    """With their folders' real paths."""
    files = set()
    for module in list(sys.modules.values()):
        # Any ordinary attribute would make a lazy module load.
        file = object.__getattribute__(module, "__dict__").get("__file__") if type(module) is type(sys) else None
        if isinstance(file, str):
            files.add(os.path.split(file))
    real = {directory: os.path.realpath(directory) for directory in {directory for directory, _ in files}}
    return sorted(os.path.join(real[directory], name) for directory, name in files)


def modules_from(project, but=None):
    """The loaded files that belong to a project itself, and not to an installation that it holds."""
    verdicts = {}

    def is_source(directory):
        if directory not in verdicts:
            parent = os.path.dirname(directory)
            installed = os.path.basename(directory) in ("site-packages", "node_modules") or any(
                os.path.exists(os.path.join(directory, mark)) for mark in ("pyvenv.cfg", "os.py")
            )
            verdicts[directory] = directory == project or (directory != but and not installed and is_source(parent))
        return verdicts[directory]

    return [path for path in loaded_files() if path.startswith(project + os.sep) and is_source(os.path.dirname(path))]


def installed_instead(edited):
    """The installed file, without the edit, that was loaded under the name of the file `edited`, if that was not."""
    loaded = loaded_files() if edited.endswith(".py") and os.path.isfile(edited) else [edited]
    if edited in loaded:
        return None
    for path in loaded:
        _, installed, name = path.rpartition("-packages" + os.sep)
        if not installed or not edited.endswith(os.sep + name):
            continue
        # Inside a package, the edited module has a longer name than the installed one.
        if not os.path.exists(edited[: -len(name)] + "__init__.py") and not filecmp.cmp(path, edited, shallow=False):
            return path
    return None
