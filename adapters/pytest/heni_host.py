"""Serves attempts as `adapters/js/serve.ts` does, each in a fork of a pytest that has not yet loaded the project."""
import atexit
import contextlib
import gc
import importlib
import json
import os
import resource
import sys
import tempfile
import threading

from heni_modules import modules_from

REQUESTS, REPLIES = 3, 4
USAGE_ERROR = 4


def next_fork(root):
    """Returns only in a fork, with its request. From there on the fork is an ordinary run of pytest."""
    directory = os.getcwd()
    preload()
    obstacle = obstacle_in(root)
    sys.stdout.flush()
    sys.stderr.flush()
    with open(REQUESTS, "rb") as requests, open(REPLIES, "wb", buffering=0) as replies:
        for line in requests:
            request = json.loads(line)
            if obstacle:
                reply = {"exitCode": 1, "refused": obstacle}
            else:
                mark = request["eventsFile"] + ".childless"
                child = os.fork()
                if child == 0:
                    enter(request, directory, mark)
                    return request
                reply = reply_to(request, os.waitpid(child, 0)[1], mark)
            replies.write(json.dumps(reply).encode() + b"\n")
    os._exit(0)


def preload():
    """The parts of the standard library that pytest imports later in every run."""
    for name in ("pdb", "faulthandler", "email.parser", "email.message", "importlib.metadata._adapters"):
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    gc.freeze()


def obstacle_in(root):
    loaded = modules_from(root)
    if loaded:
        return "pytest loads %s as it starts" % loaded[0]
    return "a plug-in has started a thread" if threading.active_count() > 1 else None


def enter(request, directory, mark):
    for name in [name for name in os.environ if name.startswith("HENI_")]:
        del os.environ[name]
    os.environ.update(request["environment"])
    tempfile.tempdir = None
    os.chdir(directory)
    importlib.invalidate_caches()
    atexit.register(mark_if_childless, mark, os.getpid())


def mark_if_childless(mark, pid):
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        if os.getpid() == pid and resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt == 0:
            open(mark, "w").close()


def reply_to(request, status, mark):
    code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else None
    if code in (None, USAGE_ERROR) or not os.path.exists(request["eventsFile"]):
        # Heni then runs the attempt in a new process, whose signal and output it can see.
        with open(request["eventsFile"], "a") as events:
            print(json.dumps({"type": "problem", "kind": "stray", "message": "The fork ended oddly."}), file=events)
    return {"exitCode": 1 if code is None else code, "spent": not os.path.exists(mark) and has_company()}


def has_company():
    """Whether a run left a process in this group, which ends only with the host. Where that is unknown, it may have."""
    try:
        members = {int(pid) for pid, group, state in processes() if int(group) == os.getpgrp() and state[0] != "Z"}
        # Behind the write barrier the group's leader is the host's parent.
        return os.getpid() not in members or not members <= {os.getpid(), os.getpgrp()}
    except Exception:
        return True


def processes():
    """The ID, the group and the state of each. Slim Linux images have no `ps`."""
    if sys.platform != "linux":
        import subprocess

        listing = subprocess.check_output(["/bin/ps", "-A", "-o", "pid=,pgid=,stat="], start_new_session=True)
        yield from (line.split() for line in listing.decode().splitlines())
        return
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open("/proc/%s/stat" % pid, "rb") as file:
            state, _, group = file.read().rpartition(b")")[2].decode().split()[:3]
            yield pid, group, state
