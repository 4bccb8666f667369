"""The roles that a project's rules files give to other files."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes import text_signs
from lsp_server.handoff.homes.mentions import FileMention, mentions_in, with_imports
from lsp_server.handoff.homes.names import (
    common_roles,
    hinted_roles,
    is_about_handoffs,
    last_resort_rank,
    own_role,
)
from lsp_server.handoff.homes.paths import joined, relative_to
from lsp_server.handoff.homes.survey import LAST_RANK, Basis, RoleClaim, Survey


def named_by_rules(
    survey: Survey, paths: Collection[Path], claims: Mapping[Path, RoleClaim]
) -> Iterator[tuple[Path, RoleClaim]]:
    """A claim for each file or folder that is named as a home. `claims` are those made so far."""
    by_name: dict[str, list[Path]] = {}
    for each in paths:
        by_name.setdefault(each.name.casefold(), []).append(each)
    for holder, mention in _all_mentions(survey, claims):
        is_telling = mention.vague_roles or mention.is_kept_up
        path = _resolved(survey, holder, mention.path, by_name) if is_telling else None
        if path and (role := _role_given(survey, path, mention, claims.get(path))):
            reason = f"{relative_to(holder, survey.root)} says so on line {mention.line + 1}"
            claim = claims.get(path, RoleClaim(role, Basis.NAME, LAST_RANK, reason))
            claim = claim._replace(reason=reason, is_named=True)
            if mention.path.endswith("/"):
                claim = claim._replace(home_folder=path)
                yield from ((entry, claim) for entry in survey.entries_in(path))
            yield path, claim


def said_of(survey: Survey, path: Path, claims: Mapping[Path, RoleClaim]) -> tuple[str, ...]:
    """The words of each sentence of the rules that names this file."""
    name = path.name.casefold()
    mentions = (mention for _, mention in _all_mentions(survey, claims))
    return tuple(each.words for each in mentions if each.path.rpartition("/")[2].casefold() == name)


def _all_mentions(survey: Survey, claims: Mapping[Path, RoleClaim]) -> Iterator[tuple[Path, FileMention]]:
    """Those in the rules files, and in the rules that they import."""
    rules = [path for path, claim in claims.items() if claim.role is Role.RULES and own_role(path.name)]
    files = {file.path: file for path in rules for file in with_imports(path, survey.root, survey.disk)}
    for path, file in files.items():
        if path not in claims or claims[path].role is Role.RULES:
            yield from ((path, each) for each in mentions_in(file))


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


def _role_given(survey: Survey, path: Path, mention: FileMention, claim: RoleClaim | None) -> Role | None:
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
    return None if text_signs.is_release_changelog(survey.file(path)) else min(roles)


def _is_named_session(survey: Survey, path: Path, mention: FileMention) -> bool:
    """It takes three signs of these four: its name, what is said of it, its upkeep, and its content."""
    if mention.vague_roles and Role.SESSION not in mention.vague_roles:
        return False
    names = [*filter(None, [own_role(path.name)]), *common_roles(path.name)]
    has_its_name = any(each.role is Role.SESSION for each in names) or last_resort_rank(path) is not None
    # A name counts twice if it could hardly be that of a manual's page.
    by_name = (
        2
        if has_its_name and survey.stands_out(path)
        else has_its_name or Role.SESSION in hinted_roles(path.name)
    )
    signs = by_name + (Role.SESSION in mention.roles) + mention.is_kept_up
    return signs >= 3 or (signs == 2 and survey.content_agrees(path, is_likely=True))
