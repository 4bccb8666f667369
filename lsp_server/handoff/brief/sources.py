"""Which set a brief is about, and which of its files speak for it."""

from pathlib import Path

from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.homes.paths import project_of, steps
from lsp_server.markdown.conflicts import first_sides
from lsp_server.markdown.document import Document, conflicts_in, document_of, parse


def set_meant(workspace: Workspace, start: Path) -> HomeSet:
    """The set that a user means from `start`, a folder or one of the set's files. Refuse if in doubt."""
    led = {homes.session: homes for homes in workspace.sets if homes.session}
    if not led:
        raise Refusal(
            f"There is no session file in {workspace.root}. "
            f"Add {NAMES[Role.SESSION][0]} with a line `- Current mission: …`.",
            in_terminal="`onehome init` creates it, and the other homes.",
        )
    if start in led:
        return led[start]
    holding = [path for path, homes in led.items() if start in homes.members]
    led = {path: homes for path, homes in led.items() if path == homes.live or path in holding}
    around = [path for path in led if start.is_relative_to(project_of(workspace.root, path.parent))]
    below = [path for path in led if path.is_relative_to(start)]
    meant = holding or _nearest(workspace.root, start, around) or below or list(led)
    if len(meant) > 1:
        names = ", ".join(map(workspace.name_of, meant[:5])) + (", …" if len(meant) > 5 else "")
        raise Refusal(
            f"Several session files could be meant: {names}. Set `session` under [files] in onehome.toml.",
            in_terminal=f"Or name one, as in `onehome brief {workspace.name_of(meant[0])}`.",
        )
    return led[meant[0]]


def own_files(homes: HomeSet, role: Role) -> list[Path]:
    """The role's files, without the likes of a far-off TODO.md, which does not speak for the workspace."""
    return [
        path for path in homes.paths(role) if role in homes.settings.files or _is_beside(homes, role, path)
    ]


def status_files(homes: HomeSet) -> list[Path]:
    """A layout may keep the status in a file with another role."""
    kept_in = homes.destinations[Role.STATUS].path
    return own_files(homes, Role.STATUS) or [kept_in] * (kept_in in homes.members)


def readable_document(workspace: Workspace, path: Path) -> Document:
    """Parse the file, with the first side of each merge conflict. Refuse one that cannot be read."""
    file = workspace.file(path)
    conflicts = conflicts_in(file)
    document = parse(first_sides(file.lines, conflicts)) if conflicts else document_of(file)
    if document.problem:
        raise Refusal(f"{workspace.name_of(path)} cannot be read. {document.problem}")
    return document


def _nearest(root: Path, start: Path, sessions: list[Path]) -> list[Path]:
    def distance(path: Path) -> tuple[int, bool]:
        return steps(start, project_of(root, path.parent))[0], not start.is_relative_to(path.parent)

    least = min(map(distance, sessions), default=None)
    return [path for path in sessions if distance(path) == least]


def _is_beside(homes: HomeSet, role: Role, path: Path) -> bool:
    destination = homes.destinations[role].path
    return destination in homes.members and steps(destination.parent, path.parent) in ((0, 0), (0, 1), (1, 0))
