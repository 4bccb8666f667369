"""Give each file its role. Whoever says it with more authority wins, and content is read only in doubt."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.layout import FoundLayout
from lsp_server.core.settings import Settings, nearest_settings
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Files
from lsp_server.handoff.homes import content
from lsp_server.handoff.homes.layouts import files_of
from lsp_server.handoff.homes.mentions import Mention, mentions_in, with_imports
from lsp_server.handoff.homes.names import (
    Named,
    common_roles,
    configured_role,
    hinted_roles,
    is_about_handoffs,
    is_in_capitals,
    last_resort_rank,
    own_role,
    plain_name,
)
from lsp_server.handoff.homes.paths import is_excluded, is_near_top, joined, project_of, relative_to, steps
from lsp_server.language.dates import date_in

# How many signs of work in hand the text must show: see `content.signs_of_work`.
_SIGNS_FOR_A_NAME = 2
_SIGNS_FOR_A_GUESS = 3
# Of a folder full of dated hand-offs, only the latest few can be the live one.
_MOST_GUESSES = 8
_LAST_RANK = 1000


class Basis(IntEnum):
    """Who gives a file its role, in order of authority."""

    CONFIGURATION = auto()
    LAYOUT = auto()
    NAME = auto()
    """Its name, its content or the rules file."""


class Claim(NamedTuple):
    role: Role
    basis: Basis
    rank: int
    """The place of its name, or its pattern, in the role's list."""
    reason: str
    """Why it has the role, in words that follow "because"."""
    home_folder: Path | None = None
    """The folder such as `runs/` that it lies in."""
    is_named: bool = False
    """A rules file gives it this role."""


class Survey(NamedTuple):
    """What there is to go by."""

    root: Path
    opened: Collection[Path]
    configurations: Mapping[Path, Settings]
    disk: Files

    def settings_for(self, path: Path) -> Settings:
        return nearest_settings(self.configurations, path)

    def file(self, path: Path) -> File:
        return self.disk.read(path) or File(path)

    def admits(self, path: Path) -> bool:
        """Whether the file may have a role that the configuration does not give it."""
        return path in self.opened or not is_excluded(path, self.root, self.settings_for(path))

    def project_of(self, path: Path) -> Path:
        return project_of(self.root, path.parent)


def find_claims(
    survey: Survey, paths: Collection[Path], layouts: Mapping[Path, FoundLayout]
) -> dict[Path, Claim]:
    """The claim of each file that has one. A home that the rules file names has one even before it exists."""
    claims: dict[Path, Claim] = {}

    def accept(found: Iterator[tuple[Path, Claim]]) -> None:
        for path, claim in list(found):
            # The files that are configured for a role replace all others of that role.
            is_free = claim.role not in survey.settings_for(path).files
            if is_free and (path not in claims or _outranks(claim, claims[path])):
                claims[path] = claim

    def unclaimed() -> list[Path]:
        return [path for path in admitted if path not in claims]

    claims.update(_configured(survey, paths))
    admitted = sorted(path for path in paths if path.suffix.lower() == ".md" and survey.admits(path))
    accept(_of_layouts(survey, admitted, layouts))
    accept((path, claim) for path in unclaimed() if (claim := _by_name(survey, path)))
    accept(_named_by_rules(survey, admitted, claims))
    accept(_last_resorts(survey, unclaimed(), claims))
    accept(_companions(survey, unclaimed(), claims))
    return claims


def _outranks(new: Claim, old: Claim) -> bool:
    """A later claim wins if a rules file makes it, or if a status file proves to be the hand-off."""
    return new.is_named > old.is_named or (new.role, old.role, old.basis) == (
        Role.SESSION,
        Role.STATUS,
        Basis.NAME,
    )


def _configured(survey: Survey, paths: Collection[Path]) -> Iterator[tuple[Path, Claim]]:
    for path in sorted(paths):
        settings = survey.settings_for(path)
        if settings.path and (named := configured_role(path, settings)):
            yield path, Claim(named.role, Basis.CONFIGURATION, named.rank, f"{settings.path.name} names it")


def _of_layouts(
    survey: Survey, paths: Collection[Path], layouts: Mapping[Path, FoundLayout]
) -> Iterator[tuple[Path, Claim]]:
    for found in layouts.values():
        reason = f"it is part of the layout of {found.layout.name}"
        for role, rank, path in files_of(found, paths):
            if path in paths:
                yield path, Claim(role, Basis.LAYOUT, rank, reason)
            elif found.layout.files[role][rank].endswith("/") and path != found.folder:
                yield from _in_folder(survey, path, Claim(role, Basis.LAYOUT, rank, reason, path))


def _in_folder(survey: Survey, folder: Path, claim: Claim) -> Iterator[tuple[Path, Claim]]:
    for path in survey.disk.files_under(folder):
        if path.suffix.lower() == ".md" and path.name.lower() != "readme.md" and survey.admits(path):
            yield path, claim


def _by_name(survey: Survey, path: Path) -> Claim | None:
    for folder in path.parents[: steps(survey.root, path)[1] - 1]:
        if named := own_role(f"{folder.name}/"):
            # A snapshot of the session file kept under `runs/` is history too.
            is_entry = path.name.lower() != "readme.md"
            return _name_claim(named, f"it lies in {folder.name}/", folder) if is_entry else None
    own = own_role(path.name)
    named = own or next((each for each in common_roles(path.name) if each.role is Role.SESSION), None)
    if named is None or is_about_handoffs(relative_to(path, survey.root)):
        return None
    if own and _stands_out(survey, path):
        return _name_claim(own, "of its name")
    if named.role is Role.RULES:
        return None
    file = survey.file(path)
    # One that has only just been created has nothing to go by but its name.
    is_new = own and not file.text.strip() and is_near_top(survey.root, path)
    needed = (
        _SIGNS_FOR_A_NAME
        if is_near_top(survey.root, path) or _stands_out(survey, path)
        else _SIGNS_FOR_A_GUESS
    )
    if is_new or content.signs_of_work(file) >= needed:
        return _name_claim(named, "of its name and its content")
    return None


def _stands_out(survey: Survey, path: Path) -> bool:
    """Whether its capitals or its place set the file apart from the pages of a manual."""
    folders = path.parent.parts[len(survey.root.parts) :]
    return is_in_capitals(path.name) or not folders or any(name.startswith(".") for name in folders)


def _name_claim(named: Named, reason: str, home_folder: Path | None = None) -> Claim:
    return Claim(named.role, Basis.NAME, named.rank, reason, home_folder)


def _named_by_rules(
    survey: Survey, paths: Collection[Path], claims: Mapping[Path, Claim]
) -> Iterator[tuple[Path, Claim]]:
    by_name: dict[str, list[Path]] = {}
    for each in paths:
        by_name.setdefault(each.name.casefold(), []).append(each)
    for holder, mention in _telling_mentions(survey, claims):
        path = _resolved(survey, holder, mention.path, by_name)
        if path and (role := _role_given(survey, path, mention, claims.get(path))):
            reason = f"{relative_to(holder, survey.root)} says so on line {mention.line + 1}"
            claim = claims.get(path, Claim(role, Basis.NAME, _LAST_RANK, reason))
            claim = claim._replace(reason=reason, is_named=True)
            if mention.path.endswith("/"):
                claim = claim._replace(home_folder=path)
                yield from _in_folder(survey, path, claim)
            yield path, claim


def _telling_mentions(survey: Survey, claims: Mapping[Path, Claim]) -> Iterator[tuple[Path, Mention]]:
    """Those in the rules files, and in the rules that they import, which say something about a role."""
    rules = [path for path, claim in claims.items() if claim.role is Role.RULES and own_role(path.name)]
    files = {file.path: file for path in rules for file in with_imports(path, survey.root, survey.disk)}
    for path, file in files.items():
        if path not in claims or claims[path].role is Role.RULES:
            yield from ((path, each) for each in mentions_in(file) if each.vague_roles or each.is_kept_up)


def _resolved(survey: Survey, holder: Path, written: str, by_name: Mapping[str, list[Path]]) -> Path | None:
    """The path that a rules file means: from its own folder, from its project's, or by a name alone."""
    options = [joined(folder, written) for folder in (survey.project_of(holder), holder.parent)]
    namesakes = by_name.get(options[0].name.casefold(), [])
    spellings = [str(option).casefold() for option in options]
    known = [path for path in namesakes if str(path).casefold() in spellings]
    # Discovery has dropped each link to a file that it knows, and a link is not a second home.
    existing = [path for path in options if survey.disk.exists(path)]
    if not known and existing and survey.disk.resolve(existing[0]).name != existing[0].name:
        return None
    own = [path for path in namesakes if "/" not in written and survey.project_of(path) == options[0].parent]
    path = (*known, *existing, *own, options[0])[0]
    is_usable = path.is_relative_to(survey.root) and not is_about_handoffs(relative_to(path, survey.root))
    return path if is_usable and path != survey.root and survey.admits(path) else None


def _role_given(survey: Survey, path: Path, mention: Mention, claim: Claim | None) -> Role | None:
    """The role that a sentence gives a file. It confirms a role that the file has, and never changes it."""
    if claim:
        is_confirmed = claim.role in mention.vague_roles or (
            claim.role is Role.SESSION and mention.is_kept_up
        )
        return claim.role if is_confirmed and not claim.home_folder else None
    hinted = hinted_roles(path.name) & mention.vague_roles
    if mention.path.endswith("/"):
        is_there = survey.disk.exists(path)
        return Role.RUNS if is_there and Role.RUNS in hinted & mention.roles else None
    if not survey.disk.exists(path):
        to_come = hinted & mention.roles - {Role.SESSION}
        return min(to_come, default=None) if path.name.lower() != "changelog.md" else None
    if _is_named_session(survey, path, mention):
        return Role.SESSION
    roles = (hinted - {Role.SESSION}) or mention.roles & {Role.RUNS, Role.BACKLOG}
    if len(roles) != 1 or path.name.lower() == "readme.md":
        return None
    return None if content.is_release_changelog(survey.file(path)) else min(roles)


def _is_named_session(survey: Survey, path: Path, mention: Mention) -> bool:
    names = [*filter(None, [own_role(path.name)]), *common_roles(path.name)]
    has_its_name = any(each.role is Role.SESSION for each in names) or last_resort_rank(path) is not None
    is_hinted = has_its_name or Role.SESSION in hinted_roles(path.name)
    if mention.vague_roles - {Role.SESSION} and Role.SESSION not in mention.vague_roles:
        return False
    # Its name, its description, its upkeep and its content are four witnesses, and no two are enough.
    witnesses = (
        is_hinted
        + (Role.SESSION in mention.roles)
        + mention.is_kept_up
        + (has_its_name and _stands_out(survey, path))
    )
    if witnesses >= 3:
        return True
    is_possible = witnesses == 2 or (witnesses and Role.SESSION in mention.roles)
    return bool(is_possible) and content.signs_of_work(survey.file(path)) >= _SIGNS_FOR_A_NAME


def _last_resorts(
    survey: Survey, paths: Collection[Path], claims: Mapping[Path, Claim]
) -> Iterator[tuple[Path, Claim]]:
    """For a workspace with no session file, the one in each project that a word of its name points to."""
    served = {survey.project_of(path) for path, claim in claims.items() if claim.role is Role.SESSION}
    # A status file in a folder named `handoff/` is the hand-off.
    statuses = [path for path, claim in claims.items() if claim[:2] == (Role.STATUS, Basis.NAME)]
    by_project: dict[Path, list[tuple[int, Path]]] = {}
    for path in (*statuses, *paths):
        rank = last_resort_rank(path)
        is_served = any(path.is_relative_to(project) for project in served)
        if rank is not None and not is_served and not is_about_handoffs(relative_to(path, survey.root)):
            by_project.setdefault(survey.project_of(path), []).append((rank, path))
    for guesses in by_project.values():
        guesses.sort(key=lambda pair: pair[1].name, reverse=True)
        guesses.sort(
            key=lambda pair: (
                pair[0],
                pair[1] not in statuses,
                -(date_in(pair[1].stem) or date.min).toordinal(),
            )
        )
        for _, path in guesses[:_MOST_GUESSES]:
            needed = _SIGNS_FOR_A_NAME if _stands_out(survey, path) else _SIGNS_FOR_A_GUESS
            if content.signs_of_work(survey.file(path)) >= needed:
                reason = "of its content and a word in its path"
                yield path, Claim(Role.SESSION, Basis.NAME, _LAST_RANK, reason)
                break


def _companions(
    survey: Survey, paths: Collection[Path], claims: Mapping[Path, Claim]
) -> Iterator[tuple[Path, Claim]]:
    """Homes whose names are too common to count anywhere but beside a session file, or a rules file."""
    anchors = [path for path, claim in claims.items() if claim.role in (Role.SESSION, Role.RULES)]
    folders = {path.parent for path in anchors}
    projects = set(map(survey.project_of, anchors))
    for path in paths:
        is_near = is_near_top(survey.root, path) and survey.project_of(path) in projects
        if (is_near or path.parent in folders) and (named := _companion_role(survey, path)):
            yield path, _name_claim(named, "of its name, and the hand-off files beside it")


def _companion_role(survey: Survey, path: Path) -> Named | None:
    own = own_role(path.name)
    roles = {each.role: each for each in ([own] if own else common_roles(path.name))}
    if Role.SESSION in roles or Role.RULES in roles or not roles:
        return None
    if not _stands_out(survey, path) and not content.signs_of_work(survey.file(path)):
        return None
    if Role.RUNS not in roles or own:
        return next(iter(roles.values()))
    file = survey.file(path)
    if content.is_log(file) and not content.is_release_changelog(file):
        is_public = plain_name(path.name) == "changelog.md" and not path.parent.name.startswith(".")
        return None if is_public else roles[Role.RUNS]
    return roles.get(Role.STATUS)
