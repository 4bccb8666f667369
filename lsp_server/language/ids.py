"""Backlog IDs, such as B-12, AUTH-03 or BL-2026-004."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

# ASCII boundaries only: in Korean a particle follows the ID directly, as in `B-12를`.
_ID = re.compile(
    # It looks behind only after its first letter, so that the search skips quickly to a capital.
    r"(?P<series>[A-Z](?<![A-Za-z0-9].)(?<![A-Za-z0-9][_.-].)"
    r"[A-Z0-9]{0,9}(?:-[A-Z][A-Z0-9]{0,9}){0,2})-\d{1,8}(?:[.-]\d{1,4}){0,2}[a-z]?"
    r"(?![A-Za-z0-9]|[_.-][A-Za-z0-9])"
)
# Names of standards and models that have the shape of an ID.
_NOT_SERIES = frozenset(
    {"AES", "AGPL", "BSD", "COVID", "CP", "CRC", "CVE", "CWE", "ECMA", "ES", "GPL", "GPT", "HTTP", "IEEE"}
    | {"ISO", "LGPL", "MPL", "PEP", "RFC", "RSA", "SHA", "TLS", "UCS", "UTC", "GMT", "UTF", "WCAG"}
)
_NUMBER = re.compile(r"-(?=\d)")
# `BL-2026-004` counts on in its last number. `B-7.2` and `B-7a` are parts of B-7.
_COUNTED = re.compile(r"(?P<stem>.*-)(?P<number>\d+)")
_LEAD = re.compile(r"\W*(?:\d{1,4} ?[.)|]\W*)?(?:(?:P\d|ID)[\]):]\W*)?[_]*")
# `B-12 is blocked` and `B-12를 끝낸 뒤` speak of the entry; they are not it.
_SENTENCE_GOES_ON = re.compile(r"[가-힣]|['’]s|[*_`]*(?:,| ?[/~&+→]| (?:and|or|is|was|has|will|are|to)\b)")


class Mention(NamedTuple):
    id: str
    start: int
    end: int


def own_id(text: str) -> str | None:
    """The ID that a text, without its checkbox, defines: the one that it opens with."""
    line = text[:200].partition("\n")[0]
    lead = _LEAD.match(line)
    found = _ID.match(line.replace("_", " "), lead.end() if lead else 0)
    if not found or found["series"] in _NOT_SERIES or _SENTENCE_GOES_ON.match(line, found.end()):
        return None
    return found.group()


def ids_in(text: str) -> list[str]:
    """Each ID that the text names, once, in order."""
    return list(dict.fromkeys(mention.id for mention in mentions_in(text)))


def mentions_in(text: str) -> list[Mention]:
    if "-" not in text:
        return []
    return [
        Mention(found.group(), *found.span())
        for found in _ID.finditer(text)
        if found["series"] not in _NOT_SERIES
    ]


def series_of(backlog_id: str) -> str:
    """`AUTH` for AUTH-03."""
    return _NUMBER.split(backlog_id, maxsplit=1)[0]


def stem_and_number(backlog_id: str) -> tuple[str, str]:
    """`AUTH-` and `03` for AUTH-03."""
    parts = _COUNTED.match(backlog_id)
    assert parts, "every ID has a dash and a number"
    return parts["stem"], parts["number"]


def unused_ids(stem: str, width: int, texts: Iterable[str]) -> Iterator[str]:
    """The IDs with this stem, from above the highest that the texts mention, padded to this many digits."""
    mentioned = (stem_and_number(found.id) for text in texts if stem in text for found in mentions_in(text))
    highest = max((int(number) for its_stem, number in mentioned if its_stem == stem), default=0)
    return (f"{stem}{number:0{width}}" for number in count(highest + 1))


def plain_id(backlog_id: str) -> str:
    """The same for B-7 and B-007."""
    return re.sub(r"-0+(?=\d)", "-", backlog_id) if "-0" in backlog_id else backlog_id
