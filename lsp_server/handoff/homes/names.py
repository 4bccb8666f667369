"""What the name of a file says about its role. The names and words are in `data/names.toml`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.data import bundled
from lsp_server.core.layout import layouts
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes.paths import matches, names_outright, relative_to

_DATA = bundled("names")
NAMES = {Role(role): tuple(names) for role, names in _DATA["own"].items()}
"""Best first. The first of each role is its default, and a name that ends in `/` is a folder."""

# `HANDOFF.ko.md`, `HANDOFF.zh-CN.md`, `HANDOFF_KR.md`
_LANGUAGE = r"\.[a-z]{2}(?:[-_][a-z]{2,4})?|[-_](?:en|ko|kr|zh|cn|ja|jp)"
_LANGUAGE_SUFFIX = re.compile(rf"(?:{_LANGUAGE})(?=\.md$)", re.I)
_SUFFIX = re.compile(rf"(?:{_LANGUAGE}|\.local)\.md$", re.I)


class Named(NamedTuple):
    """A role that a name stands for."""

    role: Role
    rank: int
    """The place of the name, or of the configured pattern, among those of the role."""


def plain_name(name: str) -> str:
    """The name without what people spell differently: case, separators, Unicode composition."""
    return unicodedata.normalize("NFC", name).casefold().replace("-", "").replace("_", "").replace(" ", "")


def without_language(name: str) -> str:
    """The name of the file that this one would be a translation of."""
    return _LANGUAGE_SUFFIX.sub("", name)


def may_be_home(relative: str) -> bool:
    """A quick first sieve over a repository's paths, given with `/`."""
    if relative[-3:].lower() != ".md":
        return False
    folder, _, name = relative.lower().rpartition("/")
    return "runs" in folder or "inbox" in folder or _may_count(name) or _may_count(folder.rpartition("/")[2])


def configured_role(path: Path, settings: Settings) -> Named | None:
    if not settings.path:
        return None
    relative = relative_to(path, settings.path.parent)
    found = [
        (Named(role, rank), names_outright(pattern, relative))
        for role, patterns in settings.files.items()
        for rank, pattern in enumerate(patterns)
        if matches(pattern, relative)
    ]
    # A file that is named outright beats a folder or glob that happens to hold it.
    return max(found, key=lambda pair: pair[1])[0] if found else None


def own_role(name: str) -> Named | None:
    """The role of a name that is hardly ever given to anything else. A folder's name ends in `/`."""
    return next(iter(_roles("own").get(_base_name(name), ())), None)


def common_roles(name: str) -> list[Named]:
    """The possible roles of a name that other documents have too. `PROGRESS.md` may be a status or a log."""
    return _roles("common").get(_base_name(name), [])


def last_resort_rank(path: Path) -> int | None:
    """Rank a file that may be the session file if its project has no other. Lower is likelier."""
    names = [plain_name(name) for name in _DATA["last-resort"]["names"]]
    if _words("last-resort").search(plain_name(path.name)):
        return 0
    if _words("last-resort").search(plain_name(path.parent.name)):
        return 1
    return 2 + names.index(name) if (name := _base_name(path.name)) in names else None


def is_telling(name: str) -> bool:
    """Whether the name holds a word that only a hand-off has."""
    return _words("last-resort", "telling").search(plain_name(name)) is not None


def is_about_handoffs(relative: str) -> bool:
    """Whether the path is that of a slash command, a skill, a subagent or a template."""
    *folders, name = relative.casefold().split("/")
    in_tool_folder = (
        len(folders) > 1 and folders[-2].startswith(".") and folders[-1] in _DATA["about"]["of-tools"]
    )
    if in_tool_folder and not is_in_capitals(relative.rpartition("/")[2]):
        return True
    return bool(_words("about").search(name)) or not set(_DATA["about"]["folders"]).isdisjoint(folders)


def is_set_aside(folder: str) -> bool:
    """Whether a folder of this name holds exhibits or retired files."""
    return plain_name(folder) in _DATA["set-aside"]["folders"] or holds_copies(folder)


@lru_cache(maxsize=1024)
def holds_copies(folder: str) -> bool:
    """Whether what lies in a folder of this name is frozen."""
    return plain_name(folder).lstrip(".") in _DATA["set-aside"]["frozen"]


def holds_parts(folder: str) -> bool:
    """Whether the folders in one of this name are all alive, however they are numbered."""
    return plain_name(folder) in _DATA["set-aside"]["never-within"]


def hinted_roles(name: str) -> set[Role]:
    """The roles that a word in the name points to, however vaguely."""
    plain = plain_name(name)
    return {Role(role) for role, words in _DATA["hints"].items() if any(word in plain for word in words)}


def is_in_capitals(name: str) -> bool:
    """People write `STATUS.md` for the project's own, and `status.md` for a page about something's status."""
    return not any(map(str.islower, _SUFFIX.sub(".md", name).rpartition(".")[0]))


@lru_cache(maxsize=8192)
def _may_count(name: str) -> bool:
    """For the name of a file or folder. Large manuals have the same names in each translation."""
    return _base_name(name) in _every_name() or _words("last-resort").search(plain_name(name)) is not None


def _base_name(name: str) -> str:
    return plain_name(_SUFFIX.sub(".md", name))


@cache
def _roles(table: str) -> dict[str, list[Named]]:
    roles: dict[str, list[Named]] = {}
    for role, names in _DATA[table].items():
        # Common names come after all of the role's own.
        for rank, name in enumerate(names, len(NAMES[Role(role)]) if table == "common" else 0):
            roles.setdefault(plain_name(name), []).append(Named(Role(role), rank))
    return roles


@cache
def _every_name() -> frozenset[str]:
    of_layouts: Iterable[str] = (
        name for layout in layouts().values() for names in layout.files.values() for name in names
    )
    others = map(plain_name, (*_DATA["last-resort"]["names"], *of_layouts))
    return frozenset({*_roles("own"), *_roles("common"), *others})


@cache
def _words(table: str, key: str = "words") -> re.Pattern[str]:
    return re.compile("|".join(re.escape(plain_name(word)) for word in _DATA[table][key]))
