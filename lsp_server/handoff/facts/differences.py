"""What one copy of a fact says and another does not, down to a sign or the case of a name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.model.state import State, marker_length
from lsp_server.language.lexicon import listed
from lsp_server.language.tokens import sentences_of

# Words, numbers with their sign, and symbols that mean something. Markup and ticks do not.
_MEANINGFUL = re.compile(
    r"(?<![\w-])-?\d+(?:\.\d+)*|[^\W_]+(?:\+\+|#)?|[^\w\s*_`.,;:!()\[\]|\"'“”‘’—–✅✓✔☑\ufe0f-]"
)
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_SHORTEST_SENTENCE = 4
_MOST_WORDS_COMPARED = 300
_MUCH_LONGER = 2
"""In an original so many times as long as the copy, a negation may be about something else."""


def says_all(original: str, copy: str) -> bool:
    """Whether the original has every word of the copy, in the same order and with the same ticks."""
    if any(code not in original for code in _CODE_SPAN.findall(copy)):  # in code, case and symbols count
        return False
    wanted, offered = _meaningful(copy), _meaningful(original)
    negations = listed("negations")
    is_much_longer = len(offered) >= _MUCH_LONGER * len(wanted)
    if negations.isdisjoint(wanted) != negations.isdisjoint(offered) and not is_much_longer:
        return False
    rest, ticks = iter(offered), _ticks(original)
    return (
        bool(wanted) and all(word in rest for word in wanted) and all(tick in ticks for tick in _ticks(copy))
    )


def own_words(copy: str, other: str) -> list[str]:
    """The runs of words that only the copy has, as it writes them. If there are none, all of it."""
    mine, theirs = (_unmarked(text).split()[:_MOST_WORDS_COMPARED] for text in (copy, other))
    keys, other_keys = [
        [word.strip("`") if "`" in word else " ".join(_meaningful(word)) or word for word in each]
        for each in (mine, theirs)
    ]
    changes = SequenceMatcher(None, keys, other_keys, autojunk=False).get_opcodes()
    runs = (" ".join(mine[start:end]) for kind, start, end, _, _ in changes if kind != "equal")
    return [run.replace("**", "") for run in runs if _meaningful(run)] or [" ".join(copy.split())]


def repeated_sentence(text: str, original: str) -> tuple[int, int] | None:
    """The offsets of a sentence that the original has too, with the space that parts it from the next."""
    end = marker_length(text)
    spans = []
    for sentence in sentences_of(text[end:]):
        start = text.index(sentence, end)
        spans.append((start, end := start + len(sentence)))
    for index, (start, end) in enumerate(spans if len(spans) > 1 and "```" not in text else ()):
        cut = (start, spans[index + 1][0]) if index + 1 < len(spans) else (spans[index - 1][1], end)
        parts = text[:start], text[slice(*cut)]
        is_whole = all(part.count(mark) % 2 == 0 for mark in ("`", "**") for part in parts)
        if (
            is_whole
            and len(text[start:end].split()) >= _SHORTEST_SENTENCE
            and says_all(original, text[start:end])
        ):
            return cut
    return None


def _ticks(text: str) -> Iterator[State]:
    return filter(None, (read_text(line).marked for line in text.split("\n")))


def _unmarked(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).split("\n")
    return " ".join(line[marker_length(line) :] for line in lines)


def _meaningful(text: str) -> Sequence[str]:
    found = _MEANINGFUL.findall(_unmarked(text.replace("•", "-")).lower())
    return [word for word in found if word not in listed("articles")]
