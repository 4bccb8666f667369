"""Tell dated run notes and transcripts from the instructions that they were pasted among."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lsp_server.apc.memory.day_blocks import routine_in_title
from lsp_server.apc.memory.note_end import Sentence, Tie, end_of_notes, is_instruction
from lsp_server.apc.memory.note_lines import (
    ANY_DATE,
    BULLET,
    DATED,
    FENCE,
    HEADING,
    LOG_ROW,
    cue,
    day_heading,
    inline_note,
    iso_day,
    mentions_an_outcome,
    turn_pattern,
)
from lsp_server.core.text import line_starts, split_lines

_SENTENCE_GAP = re.compile(r"""[.!?。]["'”’)\]*_]*(?P<gap>\s+)(?!\d\d?\.)""")
_NEXT_TEXT = re.compile(r"\S")
# Beyond this a line says nothing more about what it is.
_LOOKED_AT = 2000
# An unannounced dialogue with fewer turns is more often an example than a transcript.
_LEAST_TURNS = 4
_MOST_LINES_IN_A_TURN = 6
_MOST_WORDS_IN_A_LABEL = 6


class NoteBlock(NamedTuple):
    """A stretch of a text that tells of past runs, by its offsets."""

    start: int
    body: int
    """Where the notes begin, after the label that announces them."""
    end: int
    is_certain: bool
    """If not, there may be an instruction in it."""
    is_transcript: bool
    routine: str | None
    """The name in a title of APX's."""


class _Candidate(NamedTuple):
    """The lines that the layout alone gives to a block."""

    first: int
    last: int
    is_transcript: bool = False
    label: int | None = None
    """The line that announces it."""
    column: int | None = None
    """For a note within a line of prose, where it starts."""


def note_blocks_in(text: str, today: date) -> Iterator[NoteBlock]:
    """Find the run notes and transcripts in a text. Nothing after `today` is a past run."""
    typed, starts = split_lines(text), line_starts(text)
    lines = [unicodedata.normalize("NFC", line[:_LOOKED_AT]) for line in typed]
    for found in _candidates(typed, lines, today):
        body = starts[found.first] + (found.column or 0)
        whole = starts[found.last] + len(typed[found.last].rstrip())
        is_verbatim = FENCE.match(lines[found.first]) or LOG_ROW.match(lines[found.first])
        end = whole if is_verbatim else end_of_notes(list(_sentences(typed, lines, starts, found)))
        label = lines[found.label] if found.label is not None else ""
        after = _NEXT_TEXT.search(text, end or whole)
        takes_label = found.label is not None and _is_only_a_label(label, after.group() if after else "")
        start = starts[found.label or 0] if takes_label else body
        routine = routine_in_title(label) or None
        yield NoteBlock(start, body, end or whole, end is not None, found.is_transcript, routine)


def _candidates(typed: Sequence[str], lines: Sequence[str], today: date) -> Iterator[_Candidate]:
    """Find blocks by their dates and labels. `lines` are `typed` in NFC."""
    heading, lead, number = "", None, 0
    while number < len(lines):
        line = lines[number]
        if not line.strip():
            number += 1
            continue
        label = lines[lead] if lead is not None else ""
        is_announced = bool(cue("labels").search(label))
        is_exempt = bool(cue("exemptions").search(label if is_announced else f"{heading}\n{label}"))
        end, is_found, is_transcript = _block_at(lines, number, is_announced, today)
        if is_found and not is_exempt:
            yield _Candidate(number, end - 1, is_transcript, lead if is_announced else None)
        elif not is_exempt and (inline := inline_note().search(line)) and not cue("exemptions").search(line):
            yield _Candidate(number, number, column=_typed_column(typed[number], line[: inline.start()]))
        title = HEADING.match(line)
        if title and end == number + 1:
            heading = "" if title[1] == "#" else line  # a file's own title says nothing about its parts
        is_lead = line.rstrip(" *").endswith(":") or (
            title and (heading or routine_in_title(line) is not None)
        )
        lead = number if is_lead and end == number + 1 else None
        number = end


def _sentences(
    typed: Sequence[str], lines: Sequence[str], starts: Sequence[int], found: _Candidate
) -> Iterator[Sentence]:
    """Cut a block into sentences, each with how the layout ties it to those before."""
    for number in range(found.first, found.last + 1):
        line, plain = typed[number].rstrip(), lines[number]
        if not line:
            continue
        bullet = BULLET.match(line)
        is_speech = found.is_transcript and bool(turn_pattern().match(plain))
        tie = Tie.OPENS if number == found.first or is_speech else _tie_of_line(lines, number)
        is_one_note = found.column is None and (bullet or is_speech or line[0].isspace())
        start = max(found.column or 0, bullet.end() if bullet else 0)
        # The dots of `2026. 7. 24.` end no sentence.
        date = ANY_DATE.search(line, start) if tie is Tie.OPENS else None
        gaps = _SENTENCE_GAP.finditer(line, date.end() + 1 if date and DATED.match(plain) else start)
        for end, following in [*(gap.span("gap") for gap in gaps), (len(line), len(line))]:
            sentence = line[start:end]
            is_dated = DATED.match(sentence) or inline_note().match(unicodedata.normalize("NFC", sentence))
            yield Sentence(sentence, starts[number] + end, Tie.OPENS if is_dated else tie, is_speech)
            start, tie = following, Tie.CONTINUES if is_one_note else Tie.FOLLOWS


def _tie_of_line(lines: Sequence[str], number: int) -> Tie:
    line, above = lines[number], lines[number - 1]
    previous = next(lines[each] for each in range(number - 1, -1, -1) if lines[each].strip())
    if DATED.match(line) or day_heading(line) or day_heading(previous):
        return Tie.OPENS
    if not above.strip():
        return Tie.FOLLOWS
    if line[0].isspace() or (line[0].islower() and not above.rstrip().endswith((".", "!", "?"))):
        return Tie.CONTINUES
    earlier = (BULLET.match(lines[each]) for each in range(number - 1, -1, -1))
    bullet, last_bullet = BULLET.match(line), next(filter(None, earlier), None)
    is_same_list = bullet and last_bullet and _kind_of_bullet(bullet) == _kind_of_bullet(last_bullet)
    return Tie.LISTED if is_same_list else Tie.FOLLOWS


def _kind_of_bullet(bullet: re.Match[str]) -> str:
    return bullet.group().strip().lstrip("0123456789")


def _block_at(lines: Sequence[str], start: int, is_announced: bool, today: date) -> tuple[int, bool, bool]:
    """Return where the block that starts here ends, whether it is notes, and whether a transcript."""
    if fence := FENCE.match(lines[start]):
        closers = (n for n in range(start + 1, len(lines)) if lines[n].strip().startswith(fence[1]))
        end = next(closers, len(lines) - 1) + 1
        speaks = any(map(turn_pattern().match, lines[start:end]))
        return end, is_announced and (speaks or any(map(ANY_DATE.search, lines[start:end]))), speaks
    if turn_pattern().match(lines[start]):
        end, turns = _turns(lines, start)
        is_dialogue = len({turn["speaker"].lower() for turn in turns}) > 1
        return (
            end,
            is_dialogue and (is_announced or len(turns) >= _LEAST_TURNS or bool(turns[0]["time"])),
            True,
        )
    dated = list(_dated_blocks(lines, start))
    if not dated:
        return start + 1, False, False
    is_past = all(each.day <= today.isoformat() for each in dated)
    telling = sum(mentions_an_outcome("\n".join(lines[each.first : each.end])) for each in dated)
    is_log = is_announced or dated[0].is_certain or (len(dated) > 1 and telling * 2 >= len(dated))
    return dated[-1].end, is_past and is_log, False


class _DatedBlock(NamedTuple):
    first: int
    end: int
    day: str
    is_certain: bool


def _dated_blocks(lines: Sequence[str], number: int) -> Iterator[_DatedBlock]:
    while number < len(lines):
        line = lines[number]
        if found := day_heading(line):
            end = _end_of_day(lines, number + 1)
            words = found.string[: found.start()] + found.string[found.end() :]
            is_bare = line.startswith("#") and not re.search(r"[^\W\d_]{4}|[가-힣]{2}", words)
            is_certain = is_bare or any(cue(name).search(words) for name in ("occasions", "labels"))
            if end == number + 1:
                return
        elif found := LOG_ROW.match(line) or DATED.match(line):
            end, is_certain = _end_of_item(lines, number + 1), found.re is LOG_ROW
        else:
            return
        yield _DatedBlock(number, end, iso_day(found), is_certain)
        number = _next_text(lines, end)


def _end_of_day(lines: Sequence[str], start: int) -> int:
    """Return the end of a day's list, or else of one paragraph: what follows is an instruction again."""
    end, number = start, _next_text(lines, start)
    while number < len(lines) and BULLET.match(lines[number]):
        end = _end_of_item(lines, number + 1)
        number = _next_text(lines, end)
    if end == start:
        while number < len(lines) and lines[number].strip() and not _is_boundary(lines[number]):
            end = number = number + 1
    return end


def _end_of_item(lines: Sequence[str], number: int) -> int:
    while number < len(lines) and lines[number][:1].isspace() and lines[number].strip():
        if DATED.match(lines[number]):
            break
        number += 1
    return number


def _turns(lines: Sequence[str], start: int) -> tuple[int, list[re.Match[str]]]:
    turns, end, since_turn = [], start, 0
    for number in range(start, len(lines)):
        if turn := turn_pattern().match(lines[number]):
            turns.append(turn)
            end, since_turn = _end_of_item(lines, number + 1), 0
        elif (since_turn := since_turn + 1) > _MOST_LINES_IN_A_TURN or _is_boundary(lines[number]):
            break
    return end, turns


def _is_boundary(line: str) -> bool:
    return bool(HEADING.match(line) or FENCE.match(line) or day_heading(line))


def _is_only_a_label(label: str, after_block: str) -> bool:
    """Whether a label can go with its notes: it is no instruction, and heads nothing but them."""
    if routine_in_title(label) is not None:
        return True
    heads_more = label.startswith("#") and after_block not in ("", "#")
    is_sentence = len(label.split()) > _MOST_WORDS_IN_A_LABEL or ". " in label
    # `Run log:` starts with a verb, but is all label.
    return not (heads_more or is_sentence or is_instruction(cue("labels").sub("", label).lstrip("# ")))


def _next_text(lines: Sequence[str], start: int) -> int:
    return next((number for number in range(start, len(lines)) if lines[number].strip()), len(lines))


def _typed_column(typed: str, before: str) -> int:
    """Return the column after `before`, which is in NFC while the line may not be."""
    return len(before) if typed.startswith(before) else len(unicodedata.normalize("NFD", before))
