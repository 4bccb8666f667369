"""Plan the homes that a workspace does not have yet."""

from collections.abc import Mapping
from pathlib import Path

from lsp_server.core.plan import Change, Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.homes.paths import fixed_part
from lsp_server.handoff.homes.sets import form_sets
from lsp_server.language.lexicon import language_of, languages


def missing_homes(workspace: Workspace, homes: HomeSet, templates: Mapping[str, str]) -> dict[Role, Change]:
    """Return the file to create for each role whose home is not there."""
    # A tool has templates of its own for its files.
    found = homes.layouts.get(homes.session) if homes.session else None
    of_tool = found.layout.files if found else {}
    return {
        role: Change(path / "README.md" if is_folder else path, None, templates[role])
        for role, (path, is_folder) in homes.destinations.items()
        if role not in of_tool and not workspace.disk.exists(path)
    }


def templates_for(workspace: Workspace, homes: HomeSet, language: str | None) -> Mapping[str, str]:
    """Return the texts that `init` writes: with no language given, in that of the files which are there."""
    templates: dict[str, Mapping[str, str]] = {
        code: each["templates"] for code, each in languages().items() if "templates" in each
    }
    language = language or language_of("".join(workspace.file(path).text[:2000] for path in homes.members))
    if language not in templates:
        raise Refusal(f"There are templates in {' and '.join(templates)}, but none in `{language}`.")
    return templates[language]


def set_to_complete(workspace: Workspace, folder: Path) -> HomeSet:
    """Return the folder's set, or the one that it will have once there is a session file."""
    led = [homes for homes in workspace.sets if homes.session and homes.session.is_relative_to(folder)]
    if led:
        return min(led, key=lambda homes: len(next(iter(homes.members)).parts))
    # As it will be once the session file exists: a TODO.md then counts, and needs no rival.
    session = folder / NAMES[Role.SESSION][0]
    settings = workspace.settings_for(session)
    if settings.path and (patterns := settings.files.get(Role.SESSION)):
        fixed, glob = fixed_part(patterns[0])
        named = settings.path.parent / fixed
        session = named if named.suffix and not glob else named / session.name
    candidates = {session, *workspace.candidates}
    sets = form_sets(workspace.root, candidates, {session}, workspace.configurations, workspace.disk)
    homes = next((homes for homes in sets if session in homes.members), None)
    if homes is None:
        raise Refusal("No file matches `files.session` in the configuration. Create the session file first.")
    return homes
