"""Ask git. It is optional, and is run so that a repository's own settings start no program."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from lsp_server.core.plan import Refusal

_SAFE_SETTINGS = {
    "core.fsmonitor": "",  # before 2.36, git would take "false" for a program to run
    "core.hooksPath": os.devnull,
    "protocol.allow": "never",
    "log.showSignature": "false",
    "core.quotePath": "false",
    "status.relativePaths": "true",
}
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# A commit hook exports these, relative to a folder that may not be ours.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT = 60
_IS_MACOS = sys.platform == "darwin"
_APPLE_GIT = "/usr/bin/git"
_XCODE_SELECT = "/usr/bin/xcode-select"


class GitFailure(Refusal):
    """There is a repository, but git does not answer for it. That is not the same as a "no"."""


def ask(
    folder: Path, *arguments: str, settings: Mapping[str, str] | None = None, stdin: bytes = b""
) -> bytes | None:
    """Git's output, or None if there is no git or no repository, or if its answer is "no" (status 1)."""
    program = _program()
    if program is None:
        return None
    if pipe := _pipe_in_the_way(folder):
        raise GitFailure(f"git would wait for ever on {pipe}, which is a named pipe.")
    overrides = {**_SAFE_SETTINGS, **(settings or {})}
    options = [
        part for key, value in overrides.items() if "=" not in key for part in ("-c", f"{key}={value}")
    ]
    command = [program, "--no-pager", *options, "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command,
            env=_environment(overrides),
            input=stdin,
            capture_output=True,
            timeout=_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise GitFailure(f"git gave no answer in {_TIMEOUT} seconds.") from None
    except (OSError, ValueError) as error:
        raise GitFailure(f"git could not be run: {error}.") from None
    if done.returncode == 0:
        return done.stdout
    if done.returncode == 1 or b"not a git repository (or any" in done.stderr:
        return None
    errors = re.findall(r"(?m)^(?:fatal|error): (.+)", done.stderr.decode(errors="replace"))
    cause = errors[0].rstrip(".") if errors else f"exit status {done.returncode}"
    raise GitFailure(f"git does not answer: {cause}.")


def run(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """Like `ask`, but None for a failure too. For callers that claim nothing without an answer."""
    try:
        return ask(folder, *arguments, stdin=stdin)
    except GitFailure:
        return None


def unignored_files(folder: Path) -> list[str] | None:
    """Relative paths. A repository within this one is listed as its folder, ending in `/`."""
    output = run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return None if output is None else _names(output)


def tracked_under(folder: Path) -> frozenset[Path]:
    return frozenset(folder / name for name in _names(run(folder, "ls-files", "-z") or b""))


def is_tracked(path: Path) -> bool:
    return bool(ask(path.parent, "--literal-pathspecs", "ls-files", "-z", "--", path.name))


def is_ignored(path: Path) -> bool:
    """Whether git would leave the path out, even if it does not exist yet. A tracked file is not ignored."""
    folder = next(parent for parent in path.parents if parent.is_dir())
    return (
        ask(folder, "check-ignore", "--quiet", "--", f"./{path.relative_to(folder).as_posix()}") is not None
    )


def status_lines(folder: Path) -> Sequence[str] | None:
    """`git status --porcelain=v2 --branch`, with the content filters that it would run turned off."""
    keys = _names(ask(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b"")
    filters = {key.rpartition(".")[0] for key in keys}
    off = {"clean": "", "process": "", "required": "false"}
    settings = {f"{name}.{key}": value for name in filters for key, value in off.items()}
    for name in (name for name in filters if "=" in name):
        if ask(folder, "config", "--get", f"{name}.clean", settings=settings) != b"\n":
            raise GitFailure(f"git is older than 2.31, and cannot be kept from running `{name}`.")
    output = ask(folder, "status", "--porcelain=v2", "--branch", "--ignore-submodules=all", settings=settings)
    return None if output is None else output.decode(errors="replace").splitlines()


def _environment(overrides: Mapping[str, str]) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    # `-c` cannot spell a key that holds `=`. These variables can, but git reads them only from 2.31.
    unspellable = [(key, value) for key, value in overrides.items() if "=" in key]
    first = int(count) if (count := environment.get("GIT_CONFIG_COUNT", "")).isdigit() else 0
    environment["GIT_CONFIG_COUNT"] = str(first + len(unspellable))
    for index, (key, value) in enumerate(unspellable, first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment | _SAFE_ENVIRONMENT


def _pipe_in_the_way(folder: Path) -> Path | None:
    """Git opens a `.gitignore` that is a named pipe, and waits for a writer."""
    for each in (folder, *folder.parents):
        with contextlib.suppress(OSError, ValueError):
            if (each / ".gitignore").is_fifo():
                return each / ".gitignore"
    return None


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


@cache
def _program() -> str | None:
    # Only absolute folders of PATH: a `git` in the workspace must never be the one that runs.
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    found = (shutil.which(str(Path(folder, "git.exe" if os.name == "nt" else "git"))) for folder in folders)
    return next((program for program in found if program and not _is_mere_installer(program)), None)


def _is_mere_installer(program: str) -> bool:
    """Whether this is macOS's stand-in for git, which without the developer tools opens an install dialog."""
    if not _IS_MACOS or os.path.realpath(program) != _APPLE_GIT:
        return False
    try:
        done = subprocess.run(
            [_XCODE_SELECT, "--print-path"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired):
        return True
    # After an upgrade of macOS, it may name a folder from which the tools have gone.
    return done.returncode != 0 or not Path(os.fsdecode(done.stdout.strip()), "usr/bin/git").exists()
