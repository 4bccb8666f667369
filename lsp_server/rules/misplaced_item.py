"""A block whose home is another file.

Default: warning; info in a rules file.

An agent reads the session file at every start. Finished work, far-off plans and lessons in it cost
context and hide the next step. Likewise, finished work clutters a backlog, and a diary or a to-do list
buries a status. Take the quick fix, or run `onehome move FILE:LINE --to ROLE`: the text moves, and
nothing is deleted.

```markdown
## Next steps
- [x] Fix the login redirect     <- finished: belongs in runs/
- [ ] Ask Operations to deploy   <- current state: stays
```

Plain cases are always found: a ticked box, an older entry of a log, a heading such as "Done" or "Later". In
a session file the rest is weighed by a model that was fitted to real files, from the heading, the label,
the wording and the neighbours. Only a confident verdict is shown; `onehome split` also offers the others,
and reference material. A table, a numbered list and a lead-in with its list are judged as one.

A run of like items is one finding. An ignore comment
before its first line silences the run, and one further down takes just that item out of it. Add words of
your own under `[cues]` in the configuration.

In AGENTS.md, CLAUDE.md or MEMORY.md, only a diary or a to-do list of 25 lines or more is reported. What the
tool of a layout owns, such as the decisions in GSD's STATE.md, is never reported.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Related, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import CONTENTS, Code, Command, Role, Severity
from lsp_server.core.workspace import Destination, HomeSet, Workspace
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.move.requests import move_request, with_extent
from lsp_server.handoff.placement.blocks import misplaced_blocks
from lsp_server.handoff.placement.growth import growths_in, text_lines
from lsp_server.handoff.placement.owned_blocks import outside_layout
from lsp_server.markdown.document import document_of

_MOST_RELATED = 30


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, role, homes in workspace.linted():
        names = _destination_names(homes, workspace.root)
        blocks = misplaced_blocks(document_of(file), role, options_of(workspace, homes))
        for first, last, home, reason, _ in outside_layout(blocks, file, homes):
            if home and homes.destinations[home].path != file.path:
                yield Finding(
                    Code.MISPLACED_ITEM,
                    Severity.WARNING,
                    f"This belongs in {names[home]} ({reason}). Move it there.",
                    file.path,
                    file.span(first, last),
                    home,
                    fixes=partial(_fixes, file, first, last, home, homes.destinations[home]),
                )
    for file, role, homes in workspace.members():
        if role is Role.RULES:
            yield from _growths(workspace, homes, file)


def _growths(workspace: Workspace, homes: HomeSet, file: File) -> Iterator[Finding]:
    """One finding for the diary in a rules file, and one for its to-do list, however many parts they have."""
    document, names = document_of(file), _destination_names(homes, workspace.root)
    split = Fix(f"Split {file.path.name} into its homes…", Request(Command.SPLIT, {"path": str(file.path)}))
    for home, blocks in growths_in(document, options_of(workspace, homes)).items():
        first, *others = blocks
        size = counted(text_lines(document, blocks), "line")
        yield Finding(
            Code.MISPLACED_ITEM,
            Severity.INFO,
            f"Every run loads {size} of {CONTENTS[home]} in this file. A split moves them to {names[home]}.",
            file.path,
            file.span(first.first, first.last),
            home,
            related=tuple(
                Related(file.path, file.span(each.first, each.last), each.reason)
                for each in others[:_MOST_RELATED]
            ),
            fixes=lambda: [split],
        )


@cached_on
def _destination_names(homes: HomeSet, root: Path) -> dict[Role, str]:
    return {role: destination_name(destination, root) for role, destination in homes.destinations.items()}


def _fixes(file: File, first: int, last: int, home: Role, destination: Destination) -> list[Fix]:
    return [Fix(with_extent(destination.title, first, last), move_request(file, first, last, home))]
