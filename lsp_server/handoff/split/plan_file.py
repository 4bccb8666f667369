"""A split as a text file to edit: one line for each block, whose first word says where it goes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from lsp_server.core.digests import version_of
from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.handoff.split.planner import block_named, known_choice

FORMAT_VERSION = 1

_SIGNATURE = re.compile(r"onehome\s+plan\s+(\d{1,9})", re.IGNORECASE)
_FIELD = re.compile(r"(source|sha256)\s*:\s*(.*)", re.IGNORECASE)
_GUIDE = """\
# To redirect a block, change the first word of its line to one of:
#   keep  backlog  runs  inbox  status  rules  session  discard
# Only that word and the line numbers after it count. To part a block, give each range a line.
# Lines that you delete stay in the file. What you discard is kept in the journal."""


def plan_text(source: File, name: str, rows: Sequence[str]) -> str:
    head = [f"onehome plan {FORMAT_VERSION}", f"source: {name}", f"sha256: {version_of(source)}"]
    return "\n".join([*head, "", _GUIDE, "", *rows, ""])


def is_plan(plan: File) -> bool:
    return any(_SIGNATURE.fullmatch(text) for _, text in islice(_meant_lines(plan), 1))


def is_for(plan: File, source: File) -> bool:
    """Whether the plan was made from this very text."""
    return _fields(plan).get("sha256", "").lower() == version_of(source)


def source_of(plan: File) -> str | None:
    """The file that the plan is for, as a path from the workspace's root."""
    return _fields(plan).get("source")


def read_plan(plan: File, source: File, name: str) -> dict[str, str]:
    """The plan's choices. `name` is what messages call it."""
    _check_head(plan, source, name)
    blocks = []
    for number, text in list(_meant_lines(plan))[1:]:
        if _FIELD.fullmatch(text):
            continue
        word, lines, *_ = [*text.split(maxsplit=2), ""]
        try:
            choice = known_choice(word)
            if not lines:
                raise Refusal(f"Give the block's line numbers after `{word}`, such as 12 or 12-18.")
            blocks.append((block_named(source, lines), number, lines, choice))
        except Refusal as refusal:
            raise Refusal(f"{name}:{number}: {refusal}") from None
    for (above, its_number, *_), (below, number, lines, _) in pairwise(sorted(blocks)):
        if above[1] >= below[0]:
            raise Refusal(f"{name}:{number}: {lines} overlaps the block on line {its_number} of the plan.")
    return {lines: choice for _, _, lines, choice in blocks}


def _check_head(plan: File, source: File, name: str) -> None:
    if plan.problem:
        raise Refusal(f"{name} cannot be used. {plan.problem}")
    number, first = next(_meant_lines(plan), (1, ""))
    signature = _SIGNATURE.fullmatch(first)
    if not signature:
        raise Refusal(
            f"{name}:{number}: This is not a plan, which begins with `onehome plan {FORMAT_VERSION}`."
        )
    if int(signature[1]) != FORMAT_VERSION:
        raise Refusal(f"{name}:{number}: This onehome cannot read version {signature[1]} of the plan format.")
    fields = _fields(plan)
    if not re.fullmatch(r"[0-9a-fA-F]{64}", fields.get("sha256", "")):
        raise Refusal(f"{name}: Its `sha256:` line is missing or damaged. Write the plan again.")
    planned = fields.get("source", source.path.name)
    if planned.rpartition("/")[2] != unicodedata.normalize("NFKC", source.path.name):
        raise Refusal(f"{name} is a plan for {planned}, not for {source.path.name}.")
    if not is_for(plan, source):
        raise Refusal(f"{source.path.name} has changed since {name} was written. Write the plan again.")


def _fields(plan: File) -> dict[str, str]:
    matches = (_FIELD.fullmatch(text) for _, text in _meant_lines(plan))
    return {found[1].lower(): found[2] for found in matches if found}


def _meant_lines(plan: File) -> Iterator[tuple[int, str]]:
    """Each line that is not blank or a comment, with its number from 1."""
    for number, line in enumerate(plan.lines, 1):
        # NFKC makes plain the no-break spaces and full-width digits that input methods type.
        text = unicodedata.normalize("NFKC", line).strip(" \t\ufeff\u200b\x1a")
        if text and not text.startswith("#"):
            yield number, text
