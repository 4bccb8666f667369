"""A project with any number of routines, and typing in its `routines.json`."""

import json
import tempfile
import time
from pathlib import Path

from tests.benchmarks.client import frame

PROMPTS = [
    "Read the orders of shop {n} and list those that are late.\nName the customer and the promised day.",
    "Count the stock in room {n}. If anything is below its minimum, draft an order, and tell the owner why.",
    "{n}번 매장의 어제 매출을 정리하고, 평소와 다른 점이 있으면 알려 주세요.",
]


def routines_project(scratch, apx_home, count):
    """Every routine is installed, and each that is given a memory has one."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    storage = apx_home / "projects" / folder.name
    defined = [_routine(n) for n in range(count)]
    stored = [routine | {"id": f"r_{n:06}", "last_status": "ok"} for n, routine in enumerate(defined)]
    files = {
        folder / ".apc/project.json": json.dumps({"apx_id": folder.name}),
        folder / ".apc/routines.json": json.dumps({"routines": defined}, indent=2, ensure_ascii=False),
        storage / "routines.json": json.dumps({"routines": stored}, indent=2),
    }
    for routine in stored:
        if routine["kind"] == "super_agent":
            files[storage / f"routines/{routine['id']}/memory.md"] = "## 2026-07-24\n- All was well.\n" * 9
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def _routine(n):
    is_shell = n % 4 == 3
    return {
        "name": f"job-{n}",
        "kind": "shell" if is_shell else "super_agent",
        "schedule": f"every:{n + 1}m" if n % 5 == 4 else f"{n % 60} {n % 23} * * 1-5",
        "spec": {"command": f"make backup-{n}"} if is_shell else {"prompt": PROMPTS[n % 3].format(n=n)},
        "deliver_to": ["telegram"],
        "enabled": True,
    }


class RoutineTypist:
    """Types a word and takes it back, in prompts all over the file.

    With `between_keys` it types outside the quotes, so that the JSON is broken most of the time.
    """

    def __init__(self, client, folder, between_keys=False):
        self.client, self.version = client, 1
        self.uri = (folder / ".apc/routines.json").as_uri()
        text = (folder / ".apc/routines.json").read_text(encoding="utf-8")
        self.places = [
            (number, line.index('"') if between_keys else len(line) - 1)
            for number, line in enumerate(text.split("\n"))
            if '"prompt"' in line
        ]
        document = {"uri": self.uri, "languageId": "json", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": document})
        client.diagnostics(self.uri, 1)

    def keystroke(self):
        word, step = divmod(self.version - 1, 10)
        line, column = self.places[word * 37 % len(self.places)]
        start, end, text = (step, step, " word"[step]) if step < 5 else (9 - step, 10 - step, "")
        span = {"start": {"line": line, "character": column + start}}
        span["end"] = {"line": line, "character": column + end}
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": [{"range": span, "text": text}]}
        message = frame({"method": "textDocument/didChange", "params": params})
        started = time.perf_counter()
        self.client.send(message)
        return self.client.diagnostics(self.uri, self.version)[1] - started
