"""Ask git. It is optional, and is run so that a repository's own settings start no program."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

_SAFE_SETTINGS = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "protocol.allow": "never"}
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# A commit hook exports these, relative to a folder that may not be ours.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def run(folder: Path, *arguments: str, settings: dict[str, str] | None = None) -> bytes | None:
    """Git's output, or None if there is no git, no repository or no answer."""
    program = _program()
    if program is None or _would_wait(folder):
        return None
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    environment |= _SAFE_ENVIRONMENT
    overrides = _SAFE_SETTINGS | (settings or {})
    # Through the environment, since `-c` cannot spell a filter whose name holds `=`.
    first = int(count) if (count := environment.get("GIT_CONFIG_COUNT", "")).isdigit() else 0
    environment["GIT_CONFIG_COUNT"] = str(first + len(overrides))
    for index, (key, value) in enumerate(overrides.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    command = [program, "--no-pager", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def unignored_files(folder: Path) -> list[str] | None:
    """Relative paths. A repository within this one is listed as its folder, ending in `/`."""
    output = run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return None if output is None else _names(output)


def tracked_under(folder: Path) -> frozenset[Path]:
    return frozenset(folder / name for name in _names(run(folder, "ls-files", "-z") or b""))


def is_tracked(path: Path) -> bool:
    return bool(run(path.parent, "--literal-pathspecs", "ls-files", "-z", "--", path.name))


def is_ignored(path: Path) -> bool:
    """Whether git would leave the path out, even if it does not exist yet. A tracked file is not ignored."""
    folder = next(parent for parent in path.parents if parent.is_dir())
    return (
        run(folder, "check-ignore", "--quiet", "--", f"./{path.relative_to(folder).as_posix()}") is not None
    )


def status_lines(folder: Path) -> Sequence[str] | None:
    """`git status --porcelain=v2 --branch`, with the content filters that it would run turned off."""
    keys = _names(run(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b"")
    filters = {key.rpartition(".")[0] for key in keys}
    off = {"clean": "", "process": "", "required": "false"}
    settings = {f"{name}.{key}": value for name in filters for key, value in off.items()}
    output = run(folder, "status", "--porcelain=v2", "--branch", "--ignore-submodules=all", settings=settings)
    return None if output is None else output.decode(errors="replace").splitlines()


def _would_wait(folder: Path) -> bool:
    """Git opens a `.gitignore` that is a named pipe, and waits for a writer."""
    for each in (folder, *folder.parents):
        with contextlib.suppress(OSError, ValueError):
            if (each / ".gitignore").is_fifo():
                return True
    return False


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


@cache
def _program() -> str | None:
    # Only absolute folders of PATH: a `git` in the workspace must never be the one that runs.
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    found = (shutil.which(Path(folder, "git.exe" if os.name == "nt" else "git")) for folder in folders)
    return next((str(program) for program in found if program), None)
