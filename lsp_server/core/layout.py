"""The files that another tool keeps, and what it expects of them. See `data/layouts/gsd.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.data import bundled_folder
from lsp_server.core.settings import Budget
from lsp_server.core.vocabulary import Role

NO_LAYOUT = "none"
"""The value of `layout` in the configuration that turns the guess off."""


class Owned(NamedTuple):
    """Headings and fields that the tool looks for, and which entries under them count as old."""

    role: Role
    headings: tuple[str, ...]
    frames: tuple[str, ...]
    fields: tuple[str, ...]
    keep: int | None
    appended: str | None
    resolved: bool


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    """As a sentence gives it."""
    paths: tuple[str, ...]
    beside: tuple[str, ...]
    certain: tuple[str, ...]
    files: Mapping[Role, tuple[str, ...]]
    budgets: Mapping[Role, Budget]
    owned: tuple[Owned, ...]
    index: str | None


class FoundLayout(NamedTuple):
    layout: Layout
    folder: Path
    is_certain: bool
    """Its path or the configuration leaves no doubt that the tool reads these files."""
    is_configured: bool = False


@cache
def layouts() -> Mapping[str, Layout]:
    """Each layout, by the value of `layout` that chooses it."""
    return {key: _layout(table) for key, table in bundled_folder("layouts").items()}


def _layout(table: dict[str, Any]) -> Layout:
    recognise = table["recognise"]
    return Layout(
        name=table["name"],
        paths=tuple(recognise["paths"]),
        beside=tuple(recognise.get("beside", ())),
        certain=tuple(recognise.get("certain", ())),
        files={Role(role): tuple(names) for role, names in table["files"].items()},
        budgets={
            Role(role): Budget(**{key.replace("-", "_"): value for key, value in budget.items()})
            for role, budget in table.get("budget", {}).items()
        },
        owned=tuple(map(_owned, table.get("owned", ()))),
        index=table.get("index"),
    )


def _owned(table: dict[str, Any]) -> Owned:
    return Owned(
        role=Role(table["role"]),
        headings=tuple(table.get("headings", ())),
        frames=tuple(table.get("frames", ())),
        fields=tuple(table.get("fields", ())),
        keep=table.get("keep"),
        appended=table.get("appended"),
        resolved=table.get("resolved", False),
    )
