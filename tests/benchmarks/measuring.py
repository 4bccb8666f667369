"""Time an editor's actions and the commands, and print the rows of the table."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.client import frame
from tests.benchmarks.workloads import backlog_file, session_file

PROGRAMS = Path(sys.executable).parent
ONEHOME = [shutil.which("onehome", path=PROGRAMS), "server"]
RUMDL = [shutil.which("rumdl", path=PROGRAMS), "server"]
EDIT_EVENT = '{"hook_event_name": "PostToolUse", "tool_input": {"file_path": "SESSION_STATE.md"}}'
TABLE_HEAD = "| Measure | onehome | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |"
_ITEM = re.compile(r"\s*(?:[-*|]|\d+\.) .*\w")


class Typist:
    """Types at the end of lines all over an open session file."""

    def __init__(self, client, folder, name="SESSION_STATE.md", *, wait=True):
        self.client, self.version, self.path = client, 1, folder / name
        self.uri = self.path.as_uri()
        text = self.path.read_text(encoding="utf-8-sig")
        self.lines = text.split("\n")
        self.items = [number for number, line in enumerate(self.lines) if _ITEM.match(line)]
        self.items = self.items or [number for number, line in enumerate(self.lines) if line]
        started = time.perf_counter()
        document = {"uri": self.uri, "languageId": "markdown", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": document})
        self.first_seconds = client.diagnostics(self.uri, 1)[1] - started if wait else None

    def keystroke(self):
        self.version += 1
        number = self.items[self.version // 5 * 37 % len(self.items)]
        before = self.lines[number].removesuffix(" |")
        at = {"line": number, "character": len(before.encode("utf-16-le")) // 2}
        letter = " word"[self.version % 5]
        self.lines[number] = before + letter + self.lines[number][len(before) :]
        change = {"range": {"start": at, "end": at}, "text": letter}
        changes = [change if self.client.is_incremental else {"text": "\n".join(self.lines)}]
        params = {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": changes}
        message = frame({"method": "textDocument/didChange", "params": params})
        started = time.perf_counter()
        self.client.send(message)
        return self.client.diagnostics(self.uri, self.version)[1] - started

    def save(self):
        """From the notice of a save to the diagnostics of the next keystroke."""
        self.path.write_text("\n".join(self.lines), encoding="utf-8")
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": self.uri}})
        return self.keystroke()

    def ask(self, method, line, column=8):
        at = {"line": line, "character": column}
        params = {"position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        return timed(lambda: self.client.request(method, {"textDocument": {"uri": self.uri}} | params))


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run(folder, *arguments, given=""):
    command = [ONEHOME[0], *arguments]
    return timed(lambda: subprocess.run(command, cwd=folder, input=given.encode(), capture_output=True))


def workspace(scratch, items, session=session_file):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "SESSION_STATE.md").write_text(session(items))
    (folder / "BACKLOG.md").write_text(backlog_file(items // 2))
    return folder


def report(measure, ours, theirs, peer, most, unit="ms"):
    """Times are given in seconds."""

    def shown(value):
        value *= 1000 if unit == "ms" else 1
        return f"{value:,.{int(value < 100)}f} {unit}"

    target = f"{most}" if ours <= most * theirs else f"{most}: **missed**"
    cells = measure, shown(ours), f"{peer} {shown(theirs)}", f"{ours / theirs:.2f}", target
    print(f"| {' | '.join(cells)} |", flush=True)
