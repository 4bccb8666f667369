"""Measure onehome against its peers in one run: `python -m tests.benchmarks [GROUP...]`."""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil

from lsp_server.disk.discovery import discover
from tests.benchmarks.client import Client
from tests.benchmarks.growth import growth, large_table
from tests.benchmarks.measuring import (
    EDIT_EVENT,
    ONEHOME,
    RUMDL,
    TABLE_HEAD,
    Typist,
    report,
    run,
    timed,
    workspace,
)
from tests.benchmarks.routines import RoutineTypist, routines_project
from tests.benchmarks.shapes import long_sections, real_files
from tests.benchmarks.workloads import repeated_file, session_file
from tests.repositories import Repository

EMPTY = [sys.executable, "-c", "from pygls.lsp.server import LanguageServer as S; S('empty', '0').start_io()"]
REPOSITORY = Path(__file__).parents[2]
EXAMPLE = REPOSITORY / "docs/example"


def typing(scratch):
    for items, most in ((150, 2.5), (1500, 1.5), (10_000, 1)):
        folder = workspace(scratch, items)
        with Client(ONEHOME, folder) as one, Client(RUMDL, folder) as other:
            ours, theirs = Typist(one, folder), Typist(other, folder)
            # In turns, so that both meet the same noise.
            pairs = [(ours.keystroke(), theirs.keystroke()) for _ in range(110)][10:]
            keystroke, peer = map(median, zip(*pairs, strict=True))
            report(f"Keystroke, {items:,} items", keystroke, peer, "rumdl", most)
            if items == 1500:
                for name, method in (("Hover", "hover"), ("Code actions", "codeAction")):
                    seconds = median(ours.ask(f"textDocument/{method}", line) for line in ours.items[::15])
                    report(f"{name}, {items:,} items", seconds, keystroke, "our keystroke", 1)


def scaling(scratch):
    for name, session in (("varied lines", session_file), ("one line repeated", repeated_file)):
        figures = []
        for items in (10_000, 1000):
            folder = workspace(scratch, items, session)
            with Client(ONEHOME, folder) as client:
                typist = Typist(client, folder)
                figures.append((typist.first_seconds, median(typist.keystroke() for _ in range(40))))
        for step, (large, small) in zip(
            ("First check", "Keystroke"), zip(*figures, strict=True), strict=True
        ):
            report(f"{step}, 10,000 items, {name}", large, small, "1,000 items", 12)


def routines(scratch):
    home = scratch / "apx"
    with patch.dict(os.environ, APX_HOME=str(home)), ExitStack() as stack:
        folders = [routines_project(scratch, home, count) for count in (5, 200, 2000)]
        clients = [stack.enter_context(Client(ONEHOME, folder)) for folder in folders]
        for where, between_keys in (("in a prompt", False), ("that breaks the JSON", True)):
            typists = [RoutineTypist(*each, between_keys) for each in zip(clients, folders, strict=True)]
            rounds = [[typist.keystroke() for typist in typists] for _ in range(110)][10:]
            usual, many, most = map(median, zip(*rounds, strict=True))
            report(f"Keystroke {where}, 200 routines", many, usual, "5 routines", 3)
            report(f"Keystroke {where}, 2,000 routines", most, many, "200 routines", 12)


def launch(scratch):
    folder = shutil.copytree(EXAMPLE / "project", scratch / "example")

    def start(command):
        with Client(command, folder) as client:
            return client.launch_seconds

    rounds = [
        (
            start(EMPTY),
            start(ONEHOME),
            run(folder, "check"),
            run(folder, "brief"),
            run(folder, "hook", given=EDIT_EVENT),
        )
        for _ in range(7)
    ]
    empty, server, *commands = map(median, zip(*rounds, strict=True))
    report("Launch to `initialize` reply", server, empty, "empty pygls", 1.5)
    for name, seconds in zip(("check", "brief", "hook"), commands, strict=True):
        report(f"`onehome {name}`", seconds, empty, "empty pygls", 1)


def discovery(scratch):
    folder = workspace(scratch, 150)
    for package in range(2000):
        inner = folder / f"packages/p{package // 50}/m{package}"
        inner.mkdir(parents=True)
        for number in range(50):
            (inner / f"f{number}{'.py' if number % 10 else '.md'}").touch()
    for arguments in (["init"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)
    listing = ["git", "ls-files", "-co", "--exclude-standard"]
    pairs = [
        (
            timed(lambda: discover(folder)),
            timed(lambda: subprocess.run(listing, cwd=folder, capture_output=True)),
        )
        for _ in range(7)
    ]
    report("Discovery, 100,000 files", *map(median, zip(*pairs, strict=True)), "`git ls-files`", 3)

    def first_check(place):
        with Client(ONEHOME, place) as client:
            return Typist(client, place).first_seconds

    alone = workspace(scratch, 150)
    pairs = [(first_check(folder), first_check(alone)) for _ in range(5)]
    report("First check of a file there", *map(median, zip(*pairs, strict=True)), "in an empty folder", 1.5)


def history(scratch):
    """The state is as old as the repository, and its mission names a path, so that all is asked of git."""
    folders = []
    for commits in (100_000, 1):
        repository = Repository(Path(tempfile.mkdtemp(dir=scratch)))
        state = f"- Current mission: Speed up `src/a.py`\n\n{session_file(150)}"
        repository.commit({"SESSION_STATE.md": state, "src/a.py": ""})
        repository.git("branch", "develop")
        repository.add_commits(commits)
        repository.commit({"src/a.py": None})
        folders.append(repository.folder)

    def brief(folder):
        return timed(
            lambda: subprocess.run([ONEHOME[0], "brief"], cwd=folder, check=True, capture_output=True)
        )

    pairs = [tuple(map(brief, folders)) for _ in range(7)]
    report(
        "`onehome brief`, 100,000 commits", *map(median, zip(*pairs, strict=True)), "in a new repository", 1.5
    )

    in_git, alone = Repository(workspace(scratch, 1500)), workspace(scratch, 1500)
    in_git.commit({})
    in_git.add_commits(2000)
    with Client(ONEHOME, in_git.folder) as one, Client(ONEHOME, alone) as other:
        typists = Typist(one, in_git.folder), Typist(other, alone)
        one.request("workspace/executeCommand", {"command": "onehome.check"})  # returns once git has answered
        pairs = [tuple(typist.keystroke() for typist in typists) for _ in range(110)][10:]
    report(
        "Keystroke, 1,500 items, 2,000 commits", *map(median, zip(*pairs, strict=True)), "without git", 1.5
    )


def memory(scratch):
    folder = workspace(scratch, 10_000)
    with Client(ONEHOME, folder) as client:
        typist, process = Typist(client, folder), psutil.Process(client.process.pid)
        sizes = [(typist.keystroke(), process.memory_info().rss / 1e6)[1] for _ in range(5000)]
    report("Peak memory, 10,000 items", max(sizes), 200, "limit", 1, "MB")
    report("Memory after 5,000 edits", sizes[-1], sizes[500], "after 500", 1.1, "MB")


# By the heading of their table in docs/performance.md.
TABLES = {
    "Typing": (typing, long_sections, real_files, routines),
    "Start-up": (launch, discovery, history),
    "Grown projects": (growth,),
    "Large files": (scaling, large_table, memory),
}


def main():
    names = [group.__name__ for groups in TABLES.values() for group in groups]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(names)}; all by default")
    chosen = parser.parse_args().groups or names
    if unknown := set(chosen) - set(names):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    compileall.compile_dir(REPOSITORY / "lsp_server", quiet=1)  # as pip does when it installs a wheel
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"APX_HOME": str(EXAMPLE / "apx-home"), "ONEHOME_STATE_DIR": f"{scratch}/state"}
        for heading, groups in TABLES.items():
            if groups := [group for group in groups if group.__name__ in chosen]:
                print(f"## {heading}\n\n{TABLE_HEAD}", flush=True)
                for group in groups:
                    group(Path(scratch))
                print()


if __name__ == "__main__":
    main()
