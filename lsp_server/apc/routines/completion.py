"""What can be typed at a position in a `routines.json`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from lsp_server.apc.json.edits import dumps
from lsp_server.apc.json.tree import JsonTree, Node
from lsp_server.apc.layout import layout_of
from lsp_server.apc.routines import models
from lsp_server.apc.routines.records import records_of, routines_file_at
from lsp_server.apc.schedule.schedule import parse_schedule
from lsp_server.core.data import bundled
from lsp_server.core.text import Edit, Position
from lsp_server.core.workspace import Workspace

_CHOICES = {
    "kind": models.RoutineKind,
    "permission_mode": models.PermissionMode,
    "skip_prompt_on": models.SkipMode,
}


class Completion(NamedTuple):
    label: str
    about: str
    edit: Edit
    is_key: bool


def completions_at(workspace: Workspace, path: Path, position: Position) -> list[Completion]:
    """List the keys or values that fit at the position."""
    found = routines_file_at(workspace, path)
    if not found:
        return []
    records = records_of(found.file)
    tree, offset = records.tree, records.tree.offset(position)
    chain = list(_containers(tree, offset))
    if not chain:
        return []
    holder = chain[-1]
    key, value, owner = _slot(tree, holder, offset)
    depth = chain.index(records.array) if records.array in chain else None
    within = chain[depth + 1 :] if depth is not None else []
    if isinstance(holder.value, dict) and not owner:
        model = _model(within) if within else models.RoutinesDocument if holder is tree.root else None
        return list(_keys(tree, model, holder, key, offset)) if model else []
    if not within:
        return []
    # An entry of a list is completed by the list's key.
    keys = [node.name for node in within[1:]] + ([owner.name] if owner else [])
    agents = layout_of(workspace, found.project).agents if found.project else ()
    span = tree.span(*_typed(tree, value, offset))
    return [
        Completion(
            str(choice).lower() if isinstance(choice, bool) else choice,
            about,
            Edit(span, dumps(choice)),
            False,
        )
        for choice, about in _values(".".join(keys), bool(owner), agents)
    ]


def _containers(tree: JsonTree, offset: int) -> Iterator[Node]:
    """Yield the objects and arrays around the offset, outermost first."""
    candidates: Sequence[Node] = [tree.root]
    while node := next((each for each in candidates if _is_around(tree, each, offset)), None):
        yield node
        candidates = node.children


def _is_around(tree: JsonTree, node: Node, offset: int) -> bool:
    if not isinstance(node.value, dict | list):
        return False
    closer = "}" if isinstance(node.value, dict) else "]"
    is_closed = tree.text[node.end - 1] == closer and not (
        node.children and node.children[-1].end == node.end
    )
    return node.start < offset < node.end + (not is_closed)


def _slot(tree: JsonTree, holder: Node, offset: int) -> tuple[Node | None, Node | None, Node | None]:
    """Return the key being typed, the value being typed, and the member whose value is due."""
    for child in holder.children:
        if child.key and child.key.start <= offset <= child.key.end:
            return child.key, None, None
        if child.start <= offset <= child.end and child.end > child.start:
            return None, child, child if child.key else None
        gap = (
            tree.text[child.key.end : offset]
            if child.key and child.key.end <= offset <= child.end + 200
            else ""
        )
        if gap.strip() == ":":
            return None, None, child
    # After `"kind": ` the parser takes the next line's key for the value; the gap above has caught that.
    return None, None, None


def _typed(tree: JsonTree, node: Node | None, offset: int) -> tuple[int, int]:
    """Return the offsets that a completion replaces. An unclosed string ends at the cursor."""
    if not node or isinstance(node.value, dict | list):
        return offset, offset
    typed = tree.text[node.start : node.end]
    is_open = typed.startswith('"') and (len(typed) == 1 or not typed.endswith('"'))
    return node.start, offset if is_open else node.end


def _model(within: Sequence[Node]) -> type[models.StrictModel] | None:
    if len(within) == 1:
        return models.Definition
    kind = within[0].value.get("kind") if isinstance(within[0].value, dict) else None
    return models.SPECS.get(str(kind)) if len(within) == 2 and within[1].name == "spec" else None


def _keys(
    tree: JsonTree, model: type[models.StrictModel], holder: Node, key: Node | None, offset: int
) -> Iterator[Completion]:
    start, end = _typed(tree, key, offset)
    colon = "" if tree.text[end : end + 80].lstrip().startswith(":") else ": "
    present = {child.name for child in holder.children if child.key is not key}
    for name, field in model.model_fields.items():
        if name not in present and name != "id":
            yield Completion(
                name, field.description or "", Edit(tree.span(start, end), dumps(name) + colon), True
            )


def _values(path: str, is_member: bool, agents: Sequence[str]) -> list[tuple[str | bool, str]]:
    choices: Sequence[str | bool] = ()
    if not is_member:
        lists = {"deliver_to": bundled("apx")["routine"]["channels"], "spec.types": get_args(models.Signal)}
        choices = lists.get(path, ())
    elif path in _CHOICES:
        return [(choice, models.MEANINGS[choice]) for choice in get_args(_CHOICES[path])]
    elif path == "schedule":
        examples = models.Definition.model_fields["schedule"].examples or []
        return [(example, parse_schedule(example, None).words) for example in examples]
    elif path == "spec.agent":
        choices = agents
    elif path in ("enabled", "spec.anchor", "spec.no_tools"):
        choices = (True, False)
    return [(choice, "") for choice in choices]
