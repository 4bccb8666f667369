"""Group a workspace's files into sets, each around the session file that is in use."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from lsp_server.core.layout import FoundLayout
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Destination, Files, HomeSet
from lsp_server.handoff.homes.claims import find_claims
from lsp_server.handoff.homes.destinations import destinations_for, distance, stands_alone
from lsp_server.handoff.homes.layouts import find_layouts
from lsp_server.handoff.homes.named import said_of
from lsp_server.handoff.homes.names import own_role, plain_name
from lsp_server.handoff.homes.paths import is_near_top, project_of, relative_to
from lsp_server.handoff.homes.survey import Basis, RoleClaim, Survey
from lsp_server.handoff.homes.text_signs import written_on

_FEWEST_LIKE_FOLDERS = 3


def form_sets(
    root: Path,
    candidates: Collection[Path],
    opened: Collection[Path],
    configurations: Mapping[Path, Settings],
    disk: Files,
) -> tuple[HomeSet, ...]:
    survey = Survey(root, opened, configurations, disk)
    layouts = find_layouts(root, candidates, configurations)
    claims = find_claims(survey, candidates, layouts)
    present = {
        path: claim
        for path, claim in claims.items()
        if path in candidates or (path != claim.home_folder and disk.exists(path))
    }
    rivals = _sessions_by_place(survey, present)
    live = {path: _live_one(survey, path, paths, claims) for path, paths in rivals.items()}
    # A file that is configured, or that a tool keeps, has its own homes even if another is the live one.
    leaders = [path for path in live if live[path] == path or claims[path].basis is Basis.LAYOUT]
    if not leaders:
        # A TODO.md is no hand-off file by itself. It can still receive text, but it is not checked.
        present = {path: claim for path, claim in present.items() if _counts_without_session(path, claim)}
        leaders = _other_leaders(survey, present)
    held = {leader: [leader] for leader in sorted(leaders)}
    apart = _of_other_work(root, claims, leaders)
    others = [path for path in claims if held and path not in held and path not in apart]
    nearest = _nearest_leaders(survey, [path for path in others if path not in live], claims, list(held))
    for path in others:
        for leader in [live[path]] if path in live else nearest[path]:
            held[leader].append(path)
    return tuple(
        _home_set(survey, paths, claims, present, layouts, live.get(leader), rivals.get(leader, []))
        for leader, paths in held.items()
    )


def destination_name(destination: Destination, root: Path) -> str:
    """`BACKLOG.md`, `docs/TODO.md` or `runs/`, as a title or message gives it."""
    return (relative_to(destination.path, root) or ".") + ("/" if destination.is_folder else "")


def _sessions_by_place(survey: Survey, claims: Mapping[Path, RoleClaim]) -> dict[Path, list[Path]]:
    """For each session file, all that speak for the same place, itself included."""
    by_place: dict[Path, list[Path]] = {}
    for path, claim in claims.items():
        if claim.role is Role.SESSION:
            by_place.setdefault(_place(survey, path, claim), []).append(path)
    return {path: paths for paths in by_place.values() for path in paths}


def _place(survey: Survey, path: Path, claim: RoleClaim) -> Path:
    """The folder whose session file it is. One deep in `docs/` is only that folder's, unless it is named."""
    if claim.basis is Basis.CONFIGURATION:
        return path
    speaks_for_project = claim.is_named or is_near_top(survey.root, path)
    return survey.project_of(path) if speaks_for_project else path.parent


def _live_one(survey: Survey, path: Path, rivals: list[Path], claims: Mapping[Path, RoleClaim]) -> Path:
    """The one that the rules file names, or else that written last, or else its folder's best name."""
    best = [each for each in rivals if claims[each].is_named] or rivals
    days = {each: written_on(survey.file(each)) for each in best} if len(best) > 1 else {}
    if days and all(days.values()):
        best = [each for each in best if days[each] == max(filter(None, days.values()))]
    beside = [each for each in best if each.parent == path.parent]
    return min(
        beside or best,
        key=lambda each: (
            len(each.parts),
            claims[each].basis is Basis.LAYOUT,
            claims[each].rank,
            len(each.name),
        ),
    )


def _of_other_work(root: Path, claims: Mapping[Path, RoleClaim], leaders: Collection[Path]) -> set[Path]:
    """Where each task has a folder with its own `todo.md`, that file is no home of the task next door."""
    alike: dict[tuple[Path, str], list[Path]] = {}
    for path, claim in claims.items():
        is_asked_for = claim.is_named or claim.basis in (Basis.CONFIGURATION, Basis.LAYOUT)
        if claim.role in (Role.BACKLOG, Role.STATUS) and not is_asked_for and not is_near_top(root, path):
            alike.setdefault((path.parent.parent, path.name), []).append(path)
    repeated = [path for paths in alike.values() if len(paths) >= _FEWEST_LIKE_FOLDERS for path in paths]
    led = {folder for leader in leaders for folder in leader.parents} if repeated else set()
    return {path for path in repeated if path.parent not in led}


def _counts_without_session(path: Path, claim: RoleClaim) -> bool:
    return stands_alone(path, claim) or claim.role is Role.RULES


def _other_leaders(survey: Survey, claims: Mapping[Path, RoleClaim]) -> list[Path]:
    """Each project's backlog or status file, and for what lies above or beside those, a rules file."""
    by_project: dict[Path, Path] = {}

    def precedence(path: Path) -> tuple[object, ...]:
        claim = claims[path]
        depth = len(survey.project_of(path).parts)
        return claim.role is Role.RULES, depth, own_role(path.name) is None, claim[:3], len(path.parts)

    for path in sorted(claims, key=precedence):
        claim = claims[path]
        project = survey.root if claim.basis is Basis.CONFIGURATION else survey.project_of(path)
        is_covered = claim[:2] == (Role.RULES, Basis.NAME) and any(map(project.is_relative_to, by_project))
        if not is_covered:
            by_project.setdefault(project, path)
    return sorted(by_project.values())


def _nearest_leaders(
    survey: Survey, paths: list[Path], claims: Mapping[Path, RoleClaim], leaders: list[Path]
) -> dict[Path, list[Path]]:
    """For each of the paths. Those of one folder have the same, and most have them in their own project."""
    by_project: dict[Path, list[Path]] = {}
    for leader in leaders:
        by_project.setdefault(survey.project_of(leader), []).append(leader)

    @cache
    def nearest(folder: Path, settings: Settings | None) -> list[Path]:
        choices = [each for each in leaders if survey.settings_for(each) is settings] if settings else []
        choices = choices or by_project.get(project_of(survey.root, folder), leaders)
        distances = {leader: distance(survey.root, leader.parent, folder) for leader in choices}
        least = min(distances.values())
        return [leader for leader in choices if distances[leader] == least]

    return {
        path: nearest(
            (claims[path].home_folder or path).parent,
            survey.settings_for(path) if claims[path].basis is Basis.CONFIGURATION else None,
        )
        for path in paths
    }


def _home_set(
    survey: Survey,
    paths: list[Path],
    claims: Mapping[Path, RoleClaim],
    present: Collection[Path],
    layouts: Mapping[Path, FoundLayout],
    live: Path | None,
    rivals: list[Path],
) -> HomeSet:
    leader = paths[0]

    @cache
    def distance_to(home: Path) -> tuple[int, int]:
        return distance(survey.root, leader.parent, home.parent)

    def preference(path: Path) -> tuple[object, ...]:
        claim = claims[path]
        away = (0, 0) if claim.basis is Basis.CONFIGURATION else distance_to(claim.home_folder or path)
        return path is not leader, away[0], not claim.is_named, away[1], claim.rank, path.parts

    held = {path: claims[path] for path in sorted(paths, key=preference)}
    members = {path: claim for path, claim in held.items() if path in present}
    of_layouts = {
        path: found
        for path, claim in members.items()
        if layouts and (found := layouts.get(path.parent)) and _is_of(found, path, claim)
    }
    return HomeSet(
        session=leader if claims[leader].role is Role.SESSION else None,
        live=live,
        rivals=tuple(path for path in rivals if path != leader),
        said_of_session=said_of(survey, leader, held) if live else (),
        members={path: claim.role for path, claim in members.items()},
        reasons={path: claim.reason for path, claim in members.items()},
        layouts=of_layouts,
        destinations=destinations_for(survey, leader, held, of_layouts.get(leader)),
        settings=survey.settings_for(leader),
    )


def _is_of(found: FoundLayout, path: Path, claim: RoleClaim) -> bool:
    if found.is_configured and claim.basis is Basis.CONFIGURATION:
        return claim.role in found.layout.files
    return plain_name(path.name) in map(plain_name, found.layout.files.get(claim.role, ()))
