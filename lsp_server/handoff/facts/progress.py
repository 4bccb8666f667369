"""Whether a piece of text says that its work is open or done."""

import re
from enum import IntEnum

from lsp_server.handoff.facts import lexicon


class Progress(IntEnum):
    UNSAID = 0
    OPEN = 1
    DONE = 2
    MIXED = 3
    """Partly done, given up, or both at once: it contradicts nothing."""


_BOX = re.compile(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?\[([ xX~/!-]|done|todo|DONE|TODO)\](?!\()")
_BOXES = {" ": Progress.OPEN, "todo": Progress.OPEN, "x": Progress.DONE, "done": Progress.DONE}
_DONE_MARK = re.compile(r"[✅✓✔☑]|^\W{0,4}~~")
_OPEN_MARK = re.compile(r"[⬜☐⏳🔄🚧🔲🔜⚪🟡]")
_CLAUSE_END = re.compile(r"[.;。](?:\s|$)")
_CODE = re.compile(r"`[^`\n]*`")
_FIRST_WORD = re.compile(r"[\W\d]*([a-z]+)(?![\w-])")
_NEXT_WORD = re.compile(r" +([a-z]+)")
_LONGEST_CLAUSE = 160


def marked_progress(source: str) -> Progress:
    """What an item's checkbox or symbols say. `source` includes its list marker."""
    if box := _BOX.match(source):
        return _BOXES.get(box[1].lower(), Progress.MIXED)
    if source.isascii() and "~~" not in source:
        return Progress.UNSAID
    line = source[: 2 * _LONGEST_CLAUSE].partition("\n")[0]
    return _either(_OPEN_MARK.search(line), _DONE_MARK.search(line))


def worded_progress(text: str) -> Progress:
    """What the first sentence says. `text` is without its list marker."""
    clause = _CLAUSE_END.split(_CODE.sub(" ", text[:_LONGEST_CLAUSE].lower()), maxsplit=1)[0]
    rest, is_open = lexicon.phrases("open").subn(" ", clause)
    labelled = ":" in clause and clause.partition(":")[0].strip("*_ ") in lexicon.words("open_labels")
    first = opening.group(1) if (opening := _FIRST_WORD.match(rest)) else ""
    if first == "complete":  # as likely an order as a report
        rest = rest.replace(first, "", 1)
    is_done = (
        any(_is_predicate(rest, found) for found in lexicon.phrases("done").finditer(rest))
        or first in lexicon.words("past")
        or (first.endswith("ed") and first not in lexicon.words("not_past"))
        or rest.rstrip("*_ ").endswith(tuple(lexicon.words("past_endings")))
    )
    if is_done and (lexicon.phrases("hedges").search(rest) or _is_negated(rest)):
        return Progress.MIXED
    is_under_way = first.endswith("ing") and lexicon.stem(first) in lexicon.stems("doing") and not is_done
    return _either(is_open or labelled or is_under_way, is_done)


def is_an_order(text: str) -> bool:
    opening = _FIRST_WORD.match(text[:40].lower())
    return opening is not None and opening[1] in lexicon.words("orders")


def cell_progress(cells: list[str]) -> Progress:
    """What the status cell of a table row says: a short one that is not the task's name."""
    for cell in reversed(cells[1:]):
        plain = cell.lower().strip("*_` ")
        if plain in lexicon.words("open_labels"):
            return Progress.OPEN
        if plain in lexicon.words("done") or plain in lexicon.words("done_labels"):
            return Progress.DONE
        if plain.count(" ") <= 2 and (progress := worded_progress(plain)):
            return progress
    return Progress.UNSAID


def heading_progress(title: str) -> Progress:
    """What a heading says of the items under it."""
    rest, is_open = lexicon.phrases("open_headings").subn(" ", title[:_LONGEST_CLAUSE].lower())
    is_done = lexicon.phrases("done_headings").search(rest)
    if is_open and is_done:
        return Progress.OPEN if lexicon.phrases("open_headings").match(title.lower()) else Progress.MIXED
    return marked_progress(title) or _either(is_open, is_done)


def _is_predicate(clause: str, word: re.Match[str]) -> bool:
    """In `prune merged branches` nothing is reported as merged."""
    following = _NEXT_WORD.match(clause, word.end())
    if not following or not word.group().isascii() or following[1] in lexicon.words("stop"):
        return True
    before = clause[: word.start()].split()
    return not before or not before[-1].isalpha() or before[-1] in lexicon.words("stop") - {"the", "a", "all"}


def _is_negated(clause: str) -> bool:
    return not lexicon.words("negations").isdisjoint(re.findall(r"\w+", clause)[:6])


def _either(is_open: object, is_done: object) -> Progress:
    return Progress(bool(is_open) + 2 * bool(is_done))
