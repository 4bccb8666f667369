"""Closed records: files that look like homes, and that nobody keeps up any more."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes.names import hinted_roles, holds_copies, holds_parts, last_resort_rank, own_role
from lsp_server.handoff.homes.survey import Basis, RoleClaim, Survey
from lsp_server.language.dates import date_in
from lsp_server.language.ids import ids_in
from lsp_server.language.lexicon import phrases
from lsp_server.language.phrases import fold

_NUMBERED = re.compile(r"(\D*)(\d+)(.*)")
_NUMBER = re.compile(r"\d{1,18}")
_LONGEST_RANK = 2
"""So many digits before a name may only sort the parts of a project: `01-server/`, `02-client/`."""


def is_frozen_copy(survey: Survey, path: Path) -> bool:
    """As in `fixtures/`, or in what an experiment left under `runs/`. The entries of a log are none."""
    folders = path.parent.parts[len(survey.root.parts) :]
    is_in_a_run = "runs" in folders[:-1] and own_role(path.name) is not None
    return (is_in_a_run or any(map(holds_copies, folders))) and not _is_asked_for(survey, path.parent)


def superseded(survey: Survey, claims: Mapping[Path, RoleClaim]) -> set[Path]:
    """Those in a numbered or dated folder, or with such a name, where a later one has a session file."""
    found = [path for path, claim in claims.items() if claim.basis is Basis.NAME and not claim.home_folder]
    places = {path: list(_places_in_series(survey.root, path)) for path in found}
    latest: dict[tuple[Path, str], tuple[int, ...]] = {}
    for path in (path for path in found if claims[path].role is Role.SESSION):
        for _, series, number in places[path]:
            latest[series] = max(number, latest.get(series, ()))
    return {
        path
        for path in found
        for entry, series, number in places[path]
        if number < latest.get(series, ()) and not (claims[path].is_named or _is_asked_for(survey, entry))
    }


def _places_in_series(root: Path, path: Path) -> Iterator[tuple[Path, tuple[Path, str], tuple[int, ...]]]:
    """The file, and each folder above it, that has a number: with its series and its place there."""
    for entry in (path, *path.parents)[: len(path.parts) - len(root.parts)]:
        if not (parts := _NUMBERED.match(entry.name.casefold())):
            continue
        numbers = tuple(map(int, _NUMBER.findall(entry.name)))
        if day := date_in(entry.name):
            yield entry, (entry.parent, "/dated"), (day.toordinal(), *numbers)
        elif entry == path or _counts_work(entry, *parts.groups()):
            yield entry, (entry.parent, parts[1]), numbers


def _counts_work(folder: Path, lead: str, number: str, rest: str) -> bool:
    """`012`, `sprint-3` and `AUTH-12` follow one another. `app1` and `app2` live side by side."""
    if hinted_roles(folder.parent.name):
        return True
    if holds_parts(folder.parent.name):
        return False
    if not lead:
        return not rest or len(number) > _LONGEST_RANK
    is_counted = (
        hinted_roles(lead)
        or last_resort_rank(Path(lead)) is not None
        or any(match.cue.key != "other" for match in phrases("series").within(fold(lead)))
    )
    return bool(is_counted or ids_in(folder.name))


def _is_asked_for(survey: Survey, place: Path) -> bool:
    return any(path.is_relative_to(place) for path in survey.opened)
