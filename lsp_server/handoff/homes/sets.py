"""Group a workspace's files into sets, and choose where each role's text goes."""

import posixpath
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from lsp_server.core.settings import Settings, nearest_settings
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.core.workspace import Destination, HomeSet
from lsp_server.handoff.homes.names import NAMES, Claim, claim_of, fixed_part, is_excluded, relative_to, steps

_NOTE_FOLDERS = frozenset({"docs", "doc", "memory-bank", "akm"})
_FOLDER_ROLES = (Role.RUNS, Role.INBOX)


def form_sets(
    root: Path,
    candidates: Collection[Path],
    opened: Collection[Path],
    configurations: Mapping[Path, Settings],
    exists: Callable[[Path], bool],
) -> tuple[HomeSet, ...]:
    claims: dict[Path, Claim] = {}
    for path in sorted(candidates):
        settings = nearest_settings(configurations, path)
        claim = claim_of(path, root, settings, candidates)
        if claim and (claim.configured or path in opened or not is_excluded(path, root, settings)):
            claims[path] = claim
    leaders = _leaders(claims)
    if not leaders:
        claims = {path: claim for path, claim in claims.items() if _stands_alone(claim)}
        leaders = _leaders_without_session(root, claims)
    members: dict[Path, list[Path]] = {leader: [leader] for leader in leaders}
    for path in claims:
        if path not in members:
            for leader in _nearest_leaders(root, path, claims, leaders, configurations):
                members[leader].append(path)
    return tuple(
        _home_set(root, paths, claims, nearest_settings(configurations, leader), exists)
        for leader, paths in members.items()
    )


def destination_name(destination: Destination, root: Path) -> str:
    """`BACKLOG.md`, `docs/TODO.md` or `runs/`, as a title or message gives it."""
    return relative_to(destination.path, root) + ("/" if destination.is_folder else "")


def _leaders(claims: Mapping[Path, Claim]) -> list[Path]:
    sessions = sorted((path for path in claims if claims[path].role is Role.SESSION), key=claims.__getitem__)
    first_in_folder = {path.parent: path for path in reversed(sessions)}
    return sorted(
        path for path in sessions if claims[path].configured or first_in_folder[path.parent] == path
    )


def _stands_alone(claim: Claim) -> bool:
    return claim.configured or (claim.role in LINTED_ROLES and claim.rank == 0)


def _leaders_without_session(root: Path, claims: Mapping[Path, Claim]) -> list[Path]:
    by_project: dict[Path, Path] = {}
    for path in sorted(claims, key=claims.__getitem__):
        by_project.setdefault(root if claims[path].configured else project_of(root, path.parent), path)
    return sorted(by_project.values())


def _nearest_leaders(
    root: Path,
    path: Path,
    claims: Mapping[Path, Claim],
    leaders: Collection[Path],
    configurations: Mapping[Path, Settings],
) -> list[Path]:
    if claims[path].configured:
        settings = nearest_settings(configurations, path)
        leaders = [each for each in leaders if nearest_settings(configurations, each) is settings] or leaders
    distances = {leader: _distance(root, leader.parent, _folder(path, claims[path])) for leader in leaders}
    least = min(distances.values())
    return [leader for leader, distance in distances.items() if distance == least]


def _folder(path: Path, claim: Claim) -> Path:
    return (claim.home_folder or path).parent


def project_of(root: Path, folder: Path) -> Path:
    """`docs/` and dot folders hold the notes of the folder above them."""
    if not folder.is_relative_to(root):
        return folder
    parts = folder.parts[len(root.parts) :]
    for index, part in enumerate(parts):
        if part.startswith(".") or part.casefold() in _NOTE_FOLDERS:
            return root.joinpath(*parts[:index])
    return folder


def _distance(root: Path, start: Path, end: Path) -> tuple[int, int]:
    return sum(steps(project_of(root, start), project_of(root, end))), sum(steps(start, end))


def _home_set(
    root: Path,
    paths: list[Path],
    claims: Mapping[Path, Claim],
    settings: Settings,
    exists: Callable[[Path], bool],
) -> HomeSet:
    leader = paths[0]

    def preference(path: Path) -> tuple[bool, tuple[int, int], int]:
        claim = claims[path]
        distance = (0, 0) if claim.configured else _distance(root, leader.parent, _folder(path, claim))
        return path != leader, distance, claim.rank

    held = {path: claims[path] for path in sorted(paths, key=preference)}
    return HomeSet(
        session=leader if claims[leader].role is Role.SESSION else None,
        members={path: claim.role for path, claim in held.items()},
        destinations={
            role: _configured_destination(role, leader, held, settings)
            or _existing_destination(root, role, leader, held)
            or _new_destination(root, role, leader, exists)
            for role in Role
        },
        settings=settings,
    )


def _configured_destination(
    role: Role, leader: Path, held: Mapping[Path, Claim], settings: Settings
) -> Destination | None:
    if not settings.path or not settings.files.get(role) or held[leader].role is role is Role.SESSION:
        return None
    fixed, glob = fixed_part(settings.files[role][0])
    first = Path(posixpath.normpath((settings.path.parent / fixed).as_posix()))
    if not glob and (first in held or (first.suffix and not fixed.endswith("/"))):
        return Destination(first)
    if role in _FOLDER_ROLES and "/" not in glob.removeprefix("**/"):
        return Destination(first, is_folder=True)
    if matched := [path for path, claim in held.items() if claim.role is role]:
        return Destination(matched[0])
    return _default_in(leader.parent if "/" in glob else first, role)


def _existing_destination(
    root: Path, role: Role, leader: Path, held: Mapping[Path, Claim]
) -> Destination | None:
    project = project_of(root, leader.parent)
    for path, claim in held.items():
        if claim.role is not role:
            continue
        up, down = steps(project, project_of(root, _folder(path, claim)))
        # A TODO.md deep in another package is that package's, and rules in a subfolder bind only there.
        nearby = not down or (not up and down == 1 and role is not Role.RULES)
        if nearby or _stands_alone(claim):
            return Destination(claim.home_folder or path, is_folder=claim.home_folder is not None)
    return None


def _new_destination(root: Path, role: Role, leader: Path, exists: Callable[[Path], bool]) -> Destination:
    """Beside the session file, unless an empty or ignored home already waits nearby."""
    project = project_of(root, leader.parent)
    folders = [leader.parent, project, *([project / "akm"] if role is Role.INBOX else [])]
    choices = [_default_in(folder, role) for folder in folders]
    return next((choice for choice in choices if exists(choice.path)), choices[0])


def _default_in(folder: Path, role: Role) -> Destination:
    return Destination(folder / NAMES[role][0], is_folder=role in _FOLDER_ROLES)
