"""Choose where each role's text goes. A home that the project has comes before a new one."""

from collections.abc import Mapping
from pathlib import Path

from lsp_server.core.layout import FoundLayout
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.core.workspace import Destination
from lsp_server.handoff.homes.layouts import files_of
from lsp_server.handoff.homes.mentions import IMPORTING_NAME, mentions_in
from lsp_server.handoff.homes.names import NAMES, own_role
from lsp_server.handoff.homes.paths import fixed_part, joined, project_of, steps
from lsp_server.handoff.homes.survey import Basis, RoleClaim, Survey
from lsp_server.language.dates import date_in

_FOLDER_ROLES = (Role.RUNS, Role.INBOX)
_CLAUDE_FOLDER = ".claude"


def destinations_for(
    survey: Survey, leader: Path, held: Mapping[Path, RoleClaim], layout: FoundLayout | None
) -> dict[Role, Destination]:
    """`held` has the claims of the set, best first. `layout` is that of the leader."""
    settings = survey.settings_for(leader)
    named = {path: claim for path, claim in held.items() if claim.is_named}
    return {
        role: _configured(role, leader, held, settings)
        or (Destination(leader) if held[leader].role is role is Role.SESSION else None)
        or (_of_layout(role, layout, held) if layout else None)
        or _existing(survey, role, leader, named)
        or (_rules_file(survey, leader, held) if role is Role.RULES else None)
        or _existing(survey, role, leader, held)
        or _new(survey, role, leader, is_guest=layout is not None or date_in(leader.stem) is not None)
        for role in Role
    }


def distance(root: Path, start: Path, end: Path) -> tuple[int, int]:
    """Between two folders: the steps between their projects, and then those between themselves."""
    return sum(steps(project_of(root, start), project_of(root, end))), sum(steps(start, end))


def stands_alone(path: Path, claim: RoleClaim) -> bool:
    """Whether the file is a hand-off file even with no session file near it."""
    named = own_role(path.name)
    is_default = claim.role in LINTED_ROLES and named == (claim.role, 0)
    return claim.basis is Basis.CONFIGURATION or is_default


def _configured(
    role: Role, leader: Path, held: Mapping[Path, RoleClaim], settings: Settings
) -> Destination | None:
    if not settings.path or not settings.files.get(role) or held[leader].role is role is Role.SESSION:
        return None
    fixed, glob = fixed_part(settings.files[role][0])
    first = joined(settings.path.parent, fixed)
    if not glob and (first in held or (first.suffix and not fixed.endswith("/"))):
        return Destination(first)
    if role in _FOLDER_ROLES and "/" not in glob.removeprefix("**/"):
        return Destination(first, is_folder=True)
    if matched := [path for path, claim in held.items() if claim.role is role]:
        return Destination(matched[0])
    return _default_in(leader.parent if "/" in glob else first, role)


def _of_layout(role: Role, found: FoundLayout, held: Mapping[Path, RoleClaim]) -> Destination | None:
    homes = [
        Destination(path, is_folder=found.layout.files[role][rank].endswith("/"))
        for its_role, rank, path in files_of(found, held)
        if its_role is role
    ]
    return next((home for home in homes if home.path in held), homes[0] if homes else None)


def _rules_file(survey: Survey, leader: Path, held: Mapping[Path, RoleClaim]) -> Destination:
    """One that is loaded for the leader's project. An AGENTS.md in `docs/` or `.ai/` binds only there."""
    project = survey.project_of(leader)
    loaded = [
        path
        for path, claim in held.items()
        if claim.role is Role.RULES and own_role(path.name) and project.is_relative_to(_scope(path))
    ]
    if not loaded:
        uses_claude = survey.disk.exists(project / _CLAUDE_FOLDER)
        return Destination(project / NAMES[Role.RULES][1 if uses_claude else 0])
    nearest = [path for path in loaded if _scope(path) == max(map(_scope, loaded))]
    first = min(nearest, key=lambda path: held[path].rank)
    # Claude Code loads only CLAUDE.md, unless that passes it on to the other.
    claude = next((path for path in nearest if path.name.casefold() == IMPORTING_NAME), None)
    if claude and _CLAUDE_FOLDER in leader.relative_to(project).parts:
        passes_on = any(each.path.endswith(first.name) for each in mentions_in(survey.file(claude)))
        return Destination(first if passes_on else claude)
    return Destination(first)


def _scope(rules: Path) -> Path:
    """The folder for which a rules file is loaded."""
    is_tucked_away = rules.parent.name == _CLAUDE_FOLDER and rules.name.casefold() == IMPORTING_NAME
    return rules.parent.parent if is_tucked_away else rules.parent


def _existing(survey: Survey, role: Role, leader: Path, held: Mapping[Path, RoleClaim]) -> Destination | None:
    project = survey.project_of(leader)
    for path, claim in held.items():
        if claim.role is not role:
            continue
        up, down = steps(project, survey.project_of(claim.home_folder or path))
        # A TODO.md deep in another package is that package's.
        nearby = not down or (not up and down == 1)
        if nearby or claim.is_named or stands_alone(path, claim):
            return Destination(claim.home_folder or path, is_folder=claim.home_folder is not None)
    return None


def _new(survey: Survey, role: Role, leader: Path, *, is_guest: bool) -> Destination:
    """Beside the leader, unless it is a guest in its folder, or an empty or ignored home waits nearby."""
    project = survey.project_of(leader)
    folders = [
        *([] if is_guest else [leader.parent]),
        project,
        *([project / "akm"] if role is Role.INBOX else []),
    ]
    choices = [_default_in(folder, role) for folder in dict.fromkeys(folders)]
    if len(choices) == 1:
        return choices[0]
    return next((choice for choice in choices if survey.disk.exists(choice.path)), choices[0])


def _default_in(folder: Path, role: Role) -> Destination:
    return Destination(folder / NAMES[role][0], is_folder=role in _FOLDER_ROLES)
