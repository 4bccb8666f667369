"""Read a configuration file. A bad key is reported and left out; the rest still counts."""

import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.settings import CONFIG_NAMES, Budget, ConfigProblem, Settings
from lsp_server.core.text import Span, with_lf
from lsp_server.core.vocabulary import Code, Role, Severity

Key = tuple[str, ...]

_TABLE = re.compile(r"\s*\[+([^\[\]=,]+)\]+\s*(?:#.*)?$")
_ASSIGNMENT = re.compile(r"\s*([^=#\[]+?)\s*=")
_KEY_PART = re.compile(r"""\s*(?:"[^"]*"|'[^']*'|[^.]+)\s*""")
_OUR_TABLE = re.compile(r"^\s*\[?\s*(?:tool\s*\.\s*)?[\"']?onehome[\"']?\s*[\].=]", re.MULTILINE)
# A fault under these changes what is reported, but not which file is which home.
_REPORTING_KEYS = frozenset({"rules", "budget", "cues", "exclude"})


def settings_in(folder: Path, read: Callable[[Path], File | None]) -> Settings | None:
    files = (read(folder / name) for name in CONFIG_NAMES)
    return next((settings for file in files if file and (settings := read_settings(file))), None)


@cached_on
def read_settings(file: File) -> Settings | None:
    """Read a configuration file. None for a `pyproject.toml` that has no table of ours."""
    prefix = _prefix(file)
    text = with_lf(file.text)
    if prefix and not _OUR_TABLE.search(text):
        return None
    if file.problem:
        return _unusable(file, 0, file.problem)
    try:
        table: Any = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        return _unusable(file, int(line[1]) - 1 if line else len(file.lines), f"This is not TOML: {error}.")
    for name in prefix:
        if not isinstance(table, dict) or name not in table:
            return None
        table = table[name]
    if not isinstance(table, dict):
        return _unusable(file, 0, "`tool.onehome` must be a table.")
    return _validated(file, table, prefix)


def ensure_usable(settings: Settings) -> None:
    """Raise `Refusal` if the configuration is so broken that its homes are not known."""
    for span, message, affects_homes in settings.problems:
        if affects_homes and settings.path:
            place = f"{settings.path.name}:{span.start.line + 1}"
            raise Refusal(f"The configuration is broken, so the homes are not known. {place}: {message}")


def span_of_pattern(file: File, role: Role, pattern: str) -> Span:
    """The line of an entry of `[files]`."""
    key = _span_of_key(file, (*_prefix(file), "files", role))
    lines = range(key.start.line, len(file.lines))
    return next((file.span(line, line) for line in lines if pattern in file.lines[line]), key)


def _prefix(file: File) -> Key:
    return ("tool", "onehome") if file.path.name == "pyproject.toml" else ()


def _unusable(file: File, line: int, reason: str) -> Settings:
    problem = ConfigProblem(
        file.span(line, line), f"{reason} Until it is mended, checks use the defaults and no text is moved."
    )
    return Settings(file.path, problems=(problem,))


def _validated(file: File, table: dict[str, Any], prefix: Key) -> Settings:
    # pydantic takes a tenth of a second to load, which a workspace with no configuration need not pay.
    from lsp_server.core.config_model import validate

    model, faults = validate(table)
    problems = [
        ConfigProblem(_span_of_key(file, prefix + key), message, affects_homes=key[0] not in _REPORTING_KEYS)
        for key, message in faults
    ]
    budgets = dict(_given(model.budget))
    by_file = budgets.pop("files", {})
    return Settings(
        path=file.path,
        files={Role(role): tuple(patterns) for role, patterns in _given(model.files)},
        exclude=tuple(model.exclude),
        layout=model.layout,
        role_budgets={Role(role): Budget(**dict(budget)) for role, budget in budgets.items()},
        file_budgets={pattern: Budget(**dict(budget)) for pattern, budget in by_file.items()},
        severities={
            Code(name.replace("_", "-")): None if level == "off" else Severity(level)
            for name, level in _given(model.rules)
        },
        cues=tuple((Role(role), word) for role, words in _given(model.cues) for word in words),
        problems=tuple(problems),
    )


def _given(fields: Iterable[tuple[str, Any]]) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in fields if value is not None]


def _span_of_key(file: File, key: Key) -> Span:
    """The line that spells most of the key. tomllib keeps no positions."""
    table: Key = ()
    best_line, best_depth = 0, 0
    for number, line in enumerate(file.lines):
        if header := _TABLE.match(line):
            spelt = table = _parts(header[1])
        elif assignment := _ASSIGNMENT.match(line):
            spelt = table + _parts(assignment[1])
        else:
            continue
        depth = min(len(spelt), len(key))
        if spelt[:depth] == key[:depth] and depth > best_depth:
            best_line, best_depth = number, depth
    return file.span(best_line, best_line)


def _parts(dotted: str) -> Key:
    return tuple(part.strip().strip("\"'") for part in _KEY_PART.findall(dotted))
