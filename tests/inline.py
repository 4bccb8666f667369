"""Workspaces that live in memory, written as one string.

--- SESSION_STATE.md
# Now
--- docs/BACKLOG.md
- [ ] Something
"""

import re
import textwrap
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.disk.loading import assemble
from lsp_server.handoff.model.options import Options
from lsp_server.rules.check import check

ROOT = Path("/project").absolute()
APX_HOME = Path("/apx").absolute()
NOW = datetime(2026, 8, 20, 12, tzinfo=UTC)
OPTIONS = Options(NOW.date())


@dataclass
class MemoryDisk:
    files: dict
    tracked: frozenset = frozenset()

    def read(self, path):
        return self.files.get(path)

    read_saved = read

    def ends_of(self, file):
        return None

    def exists(self, path):
        return path in self.files or bool(self.files_under(path))

    def files_under(self, folder):
        return tuple(sorted(path for path in self.files if folder in path.parents))

    def names_in(self, folder):
        return tuple({path.relative_to(folder).parts[0] for path in self.files_under(folder)})

    def tracked_under(self, folder):
        return self.tracked.intersection(self.files_under(folder))

    def resolve(self, path):
        return path


def texts_of(fixture):
    """Each file's text by its name. A dict passes through."""
    if isinstance(fixture, dict):
        return fixture
    _, *parts = re.split(r"^--- (\S+)\n", textwrap.dedent(fixture), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def workspace_of(fixture, *, tracked=(), opened=()):
    """Names are relative to ROOT. One that starts with `~apx/` lies in APX's home."""
    files = {path_of(name): File(path_of(name), text) for name, text in texts_of(fixture).items()}
    inside = [path for path in files if ROOT in path.parents]
    apc_folders = {folder for path in inside for folder in path.parents if folder.name == ".apc"}
    found = {path for path in inside if apc_folders.isdisjoint(path.parents)} | apc_folders
    disk = MemoryDisk(files, frozenset(map(path_of, tracked)))
    return replace(assemble(ROOT, found, set(map(path_of, opened)), disk), apx_home=APX_HOME, now=NOW)


def path_of(name):
    return APX_HOME / name.removeprefix("~apx/") if name.startswith("~apx/") else ROOT / name


def findings_of(fixture, code=None, **options):
    report = check(workspace_of(fixture, **options))
    for error in report.failures.values():
        raise error
    return [finding for finding in report.findings if code in (None, finding.code)]


def places(findings):
    """`SESSION_STATE.md:3` or `SESSION_STATE.md:3-5` for each, with lines counted from 1."""

    def place(found):
        name = found.path.relative_to(ROOT).as_posix() if ROOT in found.path.parents else found.path.name
        first, last = found.span.start.line + 1, found.span.end.line + 1
        return f"{name}:{first}" if first == last else f"{name}:{first}-{last}"

    return [place(found) for found in findings]


def write_files(folder, fixture):
    for name, text in texts_of(fixture).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def contents(folder, pattern="*"):
    """The bytes of each file under the folder, by its relative path."""
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def texts_in(folder, pattern="*"):
    return {name: data.decode() for name, data in contents(folder, pattern).items()}
