"""Measure onehome against its peers in one run: `python -m tests.benchmarks [NAME...]`."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil

from lsp_server.disk.discovery import discover
from tests.benchmarks.client import Client, frame
from tests.benchmarks.routines import RoutineTypist, routines_project
from tests.benchmarks.workloads import backlog_file, repeated_file, session_file
from tests.repositories import Repository

PROGRAMS = Path(sys.executable).parent
ONEHOME = [shutil.which("onehome", path=PROGRAMS), "server"]
RUMDL = [shutil.which("rumdl", path=PROGRAMS), "server"]
EMPTY = [sys.executable, "-c", "from pygls.lsp.server import LanguageServer as S; S('empty', '0').start_io()"]
REPOSITORY = Path(__file__).parents[2]
EXAMPLE = REPOSITORY / "docs/example"


class Typist:
    """Types at the end of lines all over an open session file."""

    def __init__(self, client, folder):
        self.client, self.version = client, 1
        self.uri = (folder / "SESSION_STATE.md").as_uri()
        text = (folder / "SESSION_STATE.md").read_text()
        self.lines = text.split("\n")
        self.items = [number for number, line in enumerate(self.lines) if line.startswith("- ")]
        started = time.perf_counter()
        document = {"uri": self.uri, "languageId": "markdown", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": document})
        self.first_seconds = client.diagnostics(self.uri, 1)[1] - started

    def keystroke(self):
        self.version += 1
        number = self.items[self.version // 5 * 37 % len(self.items)]
        at = {"line": number, "character": len(self.lines[number])}
        letter = " word"[self.version % 5]
        self.lines[number] += letter
        change = {"range": {"start": at, "end": at}, "text": letter}
        changes = [change if self.client.is_incremental else {"text": "\n".join(self.lines)}]
        params = {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": changes}
        message = frame({"method": "textDocument/didChange", "params": params})
        started = time.perf_counter()
        self.client.send(message)
        return self.client.diagnostics(self.uri, self.version)[1] - started

    def ask(self, method, line):
        at = {"line": line, "character": 8}
        params = {"position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        return timed(lambda: self.client.request(method, {"textDocument": {"uri": self.uri}} | params))


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def workspace(scratch, items, session=session_file):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "SESSION_STATE.md").write_text(session(items))
    (folder / "BACKLOG.md").write_text(backlog_file(items // 2))
    return folder


def report(measure, ours, theirs, peer, most, unit="ms"):
    scale = 1000 if unit == "ms" else 1
    verdict = "" if ours <= most * theirs else " MISSED"
    cells = [
        measure,
        f"{ours * scale:.1f} {unit}",
        f"{peer} {theirs * scale:.1f} {unit}",
        f"{ours / theirs:.2f}",
    ]
    print(f"| {' | '.join(cells)} | {most}{verdict} |", flush=True)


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

    def run(name, given=""):
        return timed(
            lambda: subprocess.run([ONEHOME[0], name], cwd=folder, input=given.encode(), capture_output=True)
        )

    edit = '{"hook_event_name": "PostToolUse", "tool_input": {"file_path": "SESSION_STATE.md"}}'
    rounds = [
        (start(EMPTY), start(ONEHOME), run("check"), run("brief"), run("hook", edit)) for _ in range(11)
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
        for _ in range(9)
    ]
    report("Discovery, 100,000 files", *map(median, zip(*pairs, strict=True)), "`git ls-files`", 3)

    def first_check(place):
        with Client(ONEHOME, place) as client:
            return Typist(client, place).first_seconds

    alone = workspace(scratch, 150)
    pairs = [(first_check(folder), first_check(alone)) for _ in range(7)]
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

    pairs = [tuple(map(brief, folders)) for _ in range(11)]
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


if __name__ == "__main__":
    compileall.compile_dir(REPOSITORY / "lsp_server", quiet=1)  # as pip does when it installs a wheel
    benchmarks = {
        each.__name__: each for each in (typing, scaling, routines, launch, discovery, history, memory)
    }
    print("| Measure | onehome | Against | Ratio | At most |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"APX_HOME": str(EXAMPLE / "apx-home"), "ONEHOME_STATE_DIR": f"{scratch}/state"}
        for name in sys.argv[1:] or benchmarks:
            benchmarks[name](Path(scratch))
