"""The user's choices, with defaults filled in. `config.py` reads them from TOML."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.text import Span
from lsp_server.core.vocabulary import Code, Role, Severity

# In order of preference within one folder.
CONFIG_NAMES = ("onehome.toml", ".onehome.toml", "pyproject.toml")


class Budget(NamedTuple):
    lines: int | None = None
    characters: int | None = None
    bytes: int | None = None
    loaded_by: str | None = None


class ConfigProblem(NamedTuple):
    span: Span
    message: str
    affects_homes: bool = True
    """Whether text could go to another file than the user meant, in which case nothing is written."""


@dataclass(frozen=True, eq=False)
class Settings:
    path: Path | None = None
    """The configuration file, whose folder the patterns start from."""
    files: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    layout: str | None = None
    """None leaves it to be recognised."""
    role_budgets: Mapping[Role, Budget] = field(default_factory=dict)
    """Only what is written. `homes/budgets.py` adds the defaults."""
    file_budgets: Mapping[str, Budget] = field(default_factory=dict)
    """By path or glob."""
    severities: Mapping[Code, Severity | None] = field(default_factory=dict)
    """None turns a rule off."""
    cues: tuple[tuple[Role, str], ...] = ()
    """The user's own words that point to a home."""
    problems: tuple[ConfigProblem, ...] = ()

    def is_on(self, code: Code) -> bool:
        return code not in self.severities or self.severities[code] is not None


DEFAULTS = Settings()


def nearest_settings(by_folder: Mapping[Path, Settings], path: Path) -> Settings:
    if not by_folder:
        return DEFAULTS
    if len(by_folder) == 1:  # as a rule; and much quicker than making each parent
        ((only, settings),) = by_folder.items()
        if path.parts[:-1][: len(only.parts)] == only.parts:
            return settings
    return next((by_folder[folder] for folder in path.parents if folder in by_folder), DEFAULTS)
