"""Give each file its role. Whoever says it with more authority wins, and content is read only in doubt."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date
from functools import lru_cache
from pathlib import Path

from lsp_server.core.layout import FoundLayout
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes import text_signs
from lsp_server.handoff.homes.closed import is_frozen_copy, superseded
from lsp_server.handoff.homes.layouts import files_of
from lsp_server.handoff.homes.named import named_by_rules
from lsp_server.handoff.homes.names import (
    Named,
    common_roles,
    configured_role,
    is_about_handoffs,
    last_resort_rank,
    own_role,
    plain_name,
)
from lsp_server.handoff.homes.paths import is_near_top, relative_to, steps
from lsp_server.handoff.homes.survey import LAST_RANK, Basis, RoleClaim, Survey
from lsp_server.language.dates import date_in

# Of a folder full of dated hand-offs, only the latest few can be the live one.
_MOST_GUESSES = 8


def find_claims(
    survey: Survey, paths: Collection[Path], layouts: Mapping[Path, FoundLayout]
) -> dict[Path, RoleClaim]:
    """The claim of each file that has one. A home that the rules file names has one even before it exists."""
    claims: dict[Path, RoleClaim] = {}

    def accept(found: Iterator[tuple[Path, RoleClaim]]) -> None:
        for path, claim in list(found):
            # The files that are configured for a role replace all others of that role.
            is_free = claim.role not in survey.settings_for(path).files
            if is_free and (path not in claims or _outranks(claim, claims[path])):
                claims[path] = claim

    def unclaimed() -> list[Path]:
        return [path for path in admitted if path not in claims]

    claims.update(_configured(survey, paths))
    notes = (path for path in paths if path.suffix.lower() == ".md" and survey.admits(path))
    admitted = sorted(
        (path for path in notes if not is_frozen_copy(survey, path)), key=lambda path: path.parts
    )
    accept(_of_layouts(survey, admitted, layouts))
    accept((path, claim) for path in unclaimed() if (claim := _by_name(survey, path)))
    accept(named_by_rules(survey, admitted, claims))
    accept(_last_resorts(survey, unclaimed(), claims))
    accept(_companions(survey, unclaimed(), claims))
    closed = superseded(survey, claims)
    return {path: claim for path, claim in claims.items() if path not in closed}


def _outranks(new: RoleClaim, old: RoleClaim) -> bool:
    """A later claim wins if a rules file makes it, or if a status file proves to be the hand-off."""
    return (new.role is Role.SESSION and _is_status_by_name(old)) or new.is_named > old.is_named


def _is_status_by_name(claim: RoleClaim) -> bool:
    return claim.role is Role.STATUS and claim.basis is Basis.NAME


def _configured(survey: Survey, paths: Collection[Path]) -> Iterator[tuple[Path, RoleClaim]]:
    for path in sorted(paths) if survey.configurations else ():
        settings = survey.settings_for(path)
        if settings.path and (named := configured_role(path, settings)):
            yield (
                path,
                RoleClaim(named.role, Basis.CONFIGURATION, named.rank, f"{settings.path.name} names it"),
            )


def _of_layouts(
    survey: Survey, paths: Collection[Path], layouts: Mapping[Path, FoundLayout]
) -> Iterator[tuple[Path, RoleClaim]]:
    for found in layouts.values():
        reason = f"it is part of the layout of {found.layout.name}"
        for role, rank, path in files_of(found, paths):
            if path in paths:
                yield path, RoleClaim(role, Basis.LAYOUT, rank, reason)
            elif found.layout.files[role][rank].endswith("/") and path != found.folder:
                claim = RoleClaim(role, Basis.LAYOUT, rank, reason, home_folder=path)
                yield from ((entry, claim) for entry in survey.entries_in(path))


def _by_name(survey: Survey, path: Path) -> RoleClaim | None:
    if claim := _of_folder(survey.root, path.parent):
        # A snapshot of the session file kept under `runs/` is history too.
        return claim if path.name.lower() != "readme.md" else None
    own = own_role(path.name)
    named = own or next((each for each in common_roles(path.name) if each.role is Role.SESSION), None)
    if named is None or is_about_handoffs(relative_to(path, survey.root)):
        return None
    if own and survey.stands_out(path):
        return _name_claim(own, "of its name")
    if named.role is Role.RULES:
        return None
    is_near = is_near_top(survey.root, path)
    # One that has only just been created has nothing to go by but its name.
    is_new = own and is_near and not survey.file(path).text.strip()
    if is_new or survey.content_agrees(path, is_likely=is_near):
        return _name_claim(named, "of its name and its content")
    return None


@lru_cache(maxsize=8)
def _of_folder(root: Path, inner: Path) -> RoleClaim | None:
    """For the files in a folder that is, or lies in, a home such as `runs/`."""
    for folder in (inner, *inner.parents)[: steps(root, inner)[1]]:
        if named := own_role(f"{folder.name}/"):
            return _name_claim(named, f"it lies in {folder.name}/", folder)
    return None


def _name_claim(named: Named, reason: str, home_folder: Path | None = None) -> RoleClaim:
    return RoleClaim(named.role, Basis.NAME, named.rank, reason, home_folder)


def _last_resorts(
    survey: Survey, paths: Collection[Path], claims: Mapping[Path, RoleClaim]
) -> Iterator[tuple[Path, RoleClaim]]:
    """For a project with no session file, the latest that its content and a word of its path point to."""
    served = {survey.project_of(path) for path, claim in claims.items() if claim.role is Role.SESSION}
    # A status file in a folder named `handoff/` is the hand-off.
    statuses = [path for path, claim in claims.items() if _is_status_by_name(claim)]
    by_project: dict[Path, list[tuple[int, bool, int, Path]]] = {}
    for path in (*statuses, *paths):
        rank = last_resort_rank(path)
        if (
            rank is not None
            and served.isdisjoint(path.parents)
            and not is_about_handoffs(relative_to(path, survey.root))
        ):
            day = date_in(path.stem) or date.min
            by_project.setdefault(survey.project_of(path), []).append(
                (-rank, path in statuses, day.toordinal(), path)
            )
    for guesses in by_project.values():
        likeliest = (guess[-1] for guess in sorted(guesses, reverse=True)[:_MOST_GUESSES])
        if found := next((path for path in likeliest if survey.content_agrees(path, is_likely=False)), None):
            yield (
                found,
                RoleClaim(Role.SESSION, Basis.NAME, LAST_RANK, "of its content and a word in its path"),
            )


def _companions(
    survey: Survey, paths: Collection[Path], claims: Mapping[Path, RoleClaim]
) -> Iterator[tuple[Path, RoleClaim]]:
    """Homes whose names are too common to count anywhere but beside a session file, or a rules file."""
    anchors = [path for path, claim in claims.items() if claim.role in (Role.SESSION, Role.RULES)]
    folders = {path.parent for path in anchors}
    projects = set(map(survey.project_of, anchors))
    for path in paths:
        # A name of its own also counts one folder down, as in `tasks/lessons.md`.
        project = survey.project_of(path)
        is_in_reach = project in projects or (own_role(path.name) and project.parent in projects)
        is_near = path.parent in folders or (is_in_reach and is_near_top(survey.root, path))
        if is_near and (named := _companion_role(survey, path, is_beside=path.parent in folders)):
            yield path, _name_claim(named, "of its name, and the hand-off files beside it")


def _companion_role(survey: Survey, path: Path, *, is_beside: bool) -> Named | None:
    own = own_role(path.name)
    roles = {each.role: each for each in ([own] if own else common_roles(path.name))}
    if Role.SESSION in roles or Role.RULES in roles or not roles:
        return None
    # `status.md` is the one name of its own that manuals use too.
    is_plain = own and (is_beside or own.role is not Role.STATUS)
    if is_about_handoffs(relative_to(path, survey.root)) or not (
        is_plain or survey.stands_out(path) or text_signs.signs_of_work(survey.file(path))
    ):
        return None
    if Role.RUNS not in roles or own:
        return next(iter(roles.values()))
    file = survey.file(path)
    if text_signs.is_log(file) and not text_signs.is_release_changelog(file):
        is_public = plain_name(path.name) == "changelog.md" and not path.parent.name.startswith(".")
        return None if is_public else roles[Role.RUNS]
    return roles.get(Role.STATUS)
