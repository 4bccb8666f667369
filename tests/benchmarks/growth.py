"""Projects that have grown: by years of `runs/`, by many sets, or by one huge table."""

import time
from statistics import median

import psutil

from tests.benchmarks.client import Client
from tests.benchmarks.measuring import EDIT_EVENT, ONEHOME, Typist, report, run, workspace
from tests.benchmarks.workloads import one_table_file, project

_ROWS_IN_5_MIB = 62_000
_JOBS = {
    "`onehome brief`": lambda folder: run(folder, "brief"),
    "Edit hook": lambda folder: run(folder, "hook", given=EDIT_EVENT),
    "Checking one file": lambda folder: run(folder, "check", "SESSION_STATE.md"),
    "First squiggle and hover": lambda folder: _first_answers(folder),
}


def growth(scratch):
    grown = {"1,000 runs": project(scratch, runs=1000), "200 sets": project(scratch, sets=200)}
    folders = [project(scratch, runs=1), *grown.values()]
    for job, measure in _JOBS.items():
        _compare(job, grown, [[measure(folder) for folder in folders] for _ in range(5)])
    with Client(ONEHOME, folders[0]) as a, Client(ONEHOME, folders[1]) as b, Client(ONEHOME, folders[2]) as c:
        typists = [Typist(*pair) for pair in zip((a, b, c), folders, strict=True)]
        for typist in typists:
            _wait_until_idle(typist)
        _compare("Keystroke", grown, [[each.keystroke() for each in typists] for _ in range(50)])
        _compare("Save", grown, [[each.save() for each in typists] for _ in range(50)])


def large_table(scratch):
    """Beside it stands a package with a set of its own, in which the user types meanwhile."""
    folder = workspace(scratch, 0, lambda _: one_table_file(_ROWS_IN_5_MIB))
    workspace(scratch, 48).rename(package := folder / "package")
    with Client(ONEHOME, folder) as client:
        other = Typist(client, package)
        started, table, hovers, keystrokes = time.perf_counter(), Typist(client, folder, wait=False), [], []
        while table.uri not in client.checked:
            hovers.append(table.ask("textDocument/hover", 2))
            keystrokes.append(other.keystroke())
            time.sleep(0.25)
        seconds = time.perf_counter() - started
        size = psutil.Process(client.process.pid).memory_info().rss / 1e6
    report("First check of a 5 MiB table", seconds, 20, "limit", 1, "s")
    report("Memory after it", size, 530, "limit", 1, "MB")
    report("Hover meanwhile", median(hovers), 0.1, "limit", 1)
    report("Keystroke in another set meanwhile", median(keystrokes), 0.1, "limit", 1)
    report("Slowest answer meanwhile", max(hovers + keystrokes), 2, "limit", 1)


def _compare(job, grown, rounds):
    new, *others = map(median, zip(*rounds, strict=True))
    for name, seconds in zip(grown, others, strict=True):
        report(f"{job}, {name}", seconds, new, "a new project", 1.5)


def _first_answers(folder):
    """From the launch to the hover on a backlog ID that is asked for after the first diagnostics."""
    started = time.perf_counter()
    with Client(ONEHOME, folder) as client:
        typist = Typist(client, folder)
        typist.ask("textDocument/hover", 2, typist.lines[2].index("B-2"))
        return time.perf_counter() - started


def _wait_until_idle(typist):
    """Until the other files have been checked. A server whose pipe is full only seems idle."""
    process, idle_seconds = psutil.Process(typist.client.process.pid), 0
    while idle_seconds < 2:
        typist.ask("textDocument/hover", 0)
        idle_seconds = idle_seconds + 1 if process.cpu_percent(1) < 8 else 0
