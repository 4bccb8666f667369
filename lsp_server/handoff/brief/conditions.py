"""Start conditions: where an entry states one, and whether it is met."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from lsp_server.handoff.model.item import Reading, id_defined_by
from lsp_server.handoff.model.state import State, symbol_state
from lsp_server.language.dates import dates_in
from lsp_server.language.ids import mentions_in, plain_id
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import cells_of

# A comma before an ID continues a list of them.
_CLAUSE_BREAK = re.compile(r"[—–()\[\]|;·]|,(?! ?(?:and )?[A-Z][A-Z0-9]*-\d| ?\d{4})| [-/] |\.(?:\s|$)")
_COLON = re.compile(r"[:：]")
_FIELD_END = re.compile(r" \| |; ")
_WORD_START = re.compile(r"(?<!\S)\S")
_LONGEST_LINE = 400


def condition_in(wording: Reading, header: str = "", *, in_prose: bool = True) -> str | None:
    """The start condition in a field or a table column; with `in_prose`, also in words like "after B-1"."""
    for column, cell in zip(cells_of(header[:_LONGEST_LINE]) if header else (), wording.cells, strict=False):
        if is_condition_label(column):
            return cell or None
    lines = [line[:_LONGEST_LINE].lstrip(" \t-*+>") for line in _with_lists_joined(wording.text.split("\n"))]
    found = [condition for line in lines for condition in _fields(line)]
    if not found and in_prose:
        found = [condition for line in lines for condition in _clauses(line)]
    return ", ".join(found) if found else None


def is_condition_label(label: str) -> bool:
    return bool(words("condition-label").key_of(fold(label)))


def is_met(condition: str, finished: Collection[str], today: date) -> bool:
    """`finished` holds IDs as `plain_id` spells them. What cannot be checked is not met."""
    needs = [(found.start, found.end, plain_id(found.id) in finished) for found in mentions_in(condition)]
    needs += [(written.start, written.end, written.day <= today) for written in dates_in(condition)]
    if not needs:
        first, *remarks = map(fold, _CLAUSE_BREAK.split(condition))
        is_ticked = symbol_state(condition.rstrip(") ")[-2:]) is State.DONE and "," not in condition
        said_met = words("condition-met").key_of(first) or any(
            map(words("condition-reached").key_of, remarks)
        )
        return bool(said_met or is_ticked) or not any(map(str.isalnum, condition))
    for start, end, _ in sorted(needs, reverse=True):
        condition = f"{condition[:start]} {condition[end:]}"
    rest = fold(condition)
    if words("condition-met").key_of(fold(_CLAUSE_BREAK.split(condition)[0])):
        return True  # "now (B-1 is done)"
    while filler := words("condition-filler").opening(rest):
        rest = rest[filler.end :].lstrip()
    return not rest and all(met for _, _, met in needs)


def _with_lists_joined(lines: Sequence[str]) -> list[str]:
    """`Depends on:` takes the lines nested under it as its value."""
    joined: list[str] = []
    label_depth = None
    for line in lines:
        depth = len(line) - len(line.lstrip())
        if label_depth is not None and depth > label_depth:
            joined[-1] += f" {line.lstrip().lstrip('-*+ ')}"
        else:
            label_depth = depth if line.rstrip().endswith((":", "：")) and is_condition_label(line) else None
            joined.append(line)
    return joined


def _fields(line: str) -> Iterator[str]:
    """The value of `Start condition: …`, wherever in the line it stands."""
    start = 0
    for colon in _COLON.finditer(line):
        label = fold(_CLAUSE_BREAK.split(line[start : colon.start()])[-1])
        start = colon.end()
        # Run on from the title, only a label of several words is surely one.
        ending = words("condition-label").ending(label)
        if ending and (ending.start == 0 or " " in label[ending.start :]):
            value = _FIELD_END.split(line[start:], maxsplit=1)[0]
            if value.count(")") > value.count("("):
                value = value.rpartition(")")[0]
            if value := value.strip("_*] "):
                yield value
            return


def _clauses(line: str) -> Iterator[str]:
    """A feature has its "when" and "after" too, so they count only beside an ID or set off."""
    entry_id = id_defined_by(line)
    for index, clause in enumerate(_CLAUSE_BREAK.split(line.replace(entry_id, "", 1) if entry_id else line)):
        text = fold(clause)
        link = next(words("condition-link").within(text), None)
        is_set_off = link and index and (link.start == 0 or link.end == len(text))
        if is_set_off or (link and mentions_in(clause)) or any(words("condition-lead").within(text)):
            yield _from_its_start(clause)
            return


def _from_its_start(clause: str) -> str:
    """Find "after B-1" in "Ship it after B-1", and "B-1 완료 후" in "배포 B-1 완료 후"."""
    ids = mentions_in(clause)
    for word in _WORD_START.finditer(clause):
        rest = clause[word.start() :]
        if ids and word.start() >= ids[0].start:
            return rest.strip()
        if rest[0].isascii() and any(
            words(name).opening(fold(rest)) for name in ("condition-link", "condition-lead")
        ):
            return rest.strip()
    return clause.strip()
