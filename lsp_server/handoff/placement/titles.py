"""What a heading or a label announces, and how an inner one qualifies an outer one."""

import re
from collections.abc import Iterator

from lsp_server.core.text import shortened
from lsp_server.handoff.placement.lexicon import Match, OwnCues, fold, own_cue_in, phrases, words
from lsp_server.handoff.placement.marks import ACTIVE_MARK, DONE_MARK
from lsp_server.handoff.placement.signs import TOPIC_OF, Clue, Sign, Topic
from lsp_server.handoff.placement.wording import plain, prose
from lsp_server.language.dates import dates_in

Clues = tuple[Clue, ...]

PLAIN_CASE = 0.9
"""From this strength on, the title is about its cue rather than merely holding the word."""
OWN_CUE = 7
CURRENT_SIGNS = frozenset(
    {Sign.MISSION, Sign.WORK, Sign.GATE, Sign.WAITING, Sign.NOW, Sign.BLOCKER, Sign.NEXT}
)
OPEN_SIGNS = frozenset({Sign.REMAINING, Sign.TODO, Sign.LATER, Sign.ISSUE})
LASTING_SIGNS = frozenset({Sign.LESSON, Sign.DECISION, Sign.RULE})

_BREAK = re.compile(r"[—–:：()\[\]|,·→/+;]| - | -- ")
_NOT_WORDS = re.compile(r"[\d ]+")
_TICKET = re.compile(r"\w{0,20} ?#\d+")
WEAK = 0.55
# These describe a part of whatever stands above them, finished or not.
_DEPENDENT = frozenset({Sign.GOAL, Sign.STATE, Sign.STAMP, Sign.RESULT, Sign.STATUS, Sign.REFERENCE})
_FADING = CURRENT_SIGNS | {Sign.OPENING, Sign.STATE}
_FAR_DOWN = Clue(Topic.BACKLOG, 2.7, "far down the list of next steps")
_CLOSING = frozenset({Sign.PAST, Sign.OLDER})
_DECIDED = OPEN_SIGNS | LASTING_SIGNS | {Sign.DONE, Sign.LOG, Sign.NEXT, Sign.OPEN_ENTRY}


def title_clues(title: str, own: OwnCues) -> Clues:
    text = plain(title[:200])
    why = f'under "{shortened(text, 40)}"'
    if cue := own_cue_in(text, own):
        return (Clue(TOPIC_OF[cue[0]], OWN_CUE, why),)
    strengths = signs_in(text)
    for mark, sign in ((DONE_MARK, Sign.DONE), (ACTIVE_MARK, Sign.NOW)):
        if mark.search(text):
            # Beside a telling word a mark is mere decoration.
            decorates = any(each not in _DEPENDENT or each is Sign.STATUS for each in strengths)
            strengths[sign] = max(strengths.get(sign, 0), 0.3 if decorates else PLAIN_CASE)
    return tuple(Clue(sign, strength, why) for sign, strength in strengths.items())


def label_signs(label: str) -> dict[Sign, float]:
    """Most labels name a subject, so only one that is a cue through and through counts."""
    if key := phrases("labels").key_of(fold(label.partition("(")[0])):
        return {Sign(key): 1} if key != "filler" else {}
    signs = {sign: strength for sign, strength in signs_in(label).items() if strength in (1, WEAK)}
    return {Sign.MISSION: 1} if Sign.WORK in signs else signs


def signs_in(title: str) -> dict[Sign, float]:
    for written in reversed(list(dates_in(title))):
        title = f"{title[: written.start]}|{title[written.end :]}"
    strengths: dict[Sign, float] = {}
    for part in _BREAK.split(_TICKET.sub("0", prose(title))):
        is_past = any(strengths.get(sign, 0) >= PLAIN_CASE for sign in (Sign.DONE, Sign.LOG))
        for sign, strength in _signs_of_part(fold(part)):
            if is_past and sign is Sign.NOW and words("when").key_of(fold(part)):
                continue  # "Changes (current session)" only says when they were made
            strengths[sign] = max(strengths.get(sign, 0), strength)
    plain_signs = {sign for sign in strengths.keys() - _DEPENDENT if strengths[sign] >= PLAIN_CASE}
    if not plain_signs:
        return strengths
    # Beside a plain word, as in "Lessons: summary" or "Pending / next session", a vaguer one adds nothing.
    vague = _DEPENDENT | ({Sign.TODO, Sign.REMAINING} if plain_signs & CURRENT_SIGNS else set())
    return {
        sign: strength
        for sign, strength in strengths.items()
        if sign not in vague - {Sign.STATUS} and (strength > WEAK or sign in CURRENT_SIGNS)
    }


def nested(outer: Clues, inner: Clues) -> Clues:
    """The clues that hold under `inner`, which stands under `outer`."""
    if not inner or not outer:
        return inner or outer
    above = {clue.sign for clue in outer if clue.strength > WEAK}
    if above & _CLOSING:
        # Only what stays true outlives its session.
        inner = tuple(clue for clue in inner if _outlives(clue))
    elif above & _DECIDED:
        # Here a subheading names one task or lesson, and may hold any word by chance.
        inner = tuple(clue for clue in inner if clue.sign not in _DEPENDENT and _is_meant(clue, above))
    if not any(clue.strength >= PLAIN_CASE and clue.sign not in (Sign.GOAL, Sign.STATE) for clue in inner):
        signs = {clue.sign for clue in outer}
        return (*(clue for clue in inner if clue.sign not in signs), *outer)
    faded = (clue._replace(strength=min(clue.strength, 1) / 5) for clue in outer if clue.strength > WEAK)
    return (*inner, *faded)


def worn(context: Clues, *, far: bool) -> Clues:
    """The current state is short: the further down something stands, the less "Now" vouches for it."""
    left = 0.2 if far else 0.6
    faded = tuple(
        clue._replace(strength=clue.strength * left) if clue.sign in _FADING else clue for clue in context
    )
    is_next = any(clue.sign is Sign.NEXT and clue.strength >= PLAIN_CASE for clue in context)
    return (*faded, _FAR_DOWN) if is_next else faded


def _is_meant(clue: Clue, above: set[Sign | Topic]) -> bool:
    if clue.sign is Sign.RULE and not above.isdisjoint((Sign.LESSON, Sign.DECISION)):
        return False  # a decision is often worded as a rule
    return clue.strength >= (1 if Sign.NEXT in above else PLAIN_CASE)


def _outlives(clue: Clue) -> bool:
    lasting = clue.sign in LASTING_SIGNS or clue.sign is Sign.LATER or isinstance(clue.sign, Topic)
    return lasting and clue.strength >= PLAIN_CASE


def _signs_of_part(text: str) -> Iterator[tuple[Sign, float]]:
    matches = list(phrases("titles").within(text))
    telling = [match for match in matches if match.cue.key != "filler"]
    if not telling:
        return
    covered = sum(_letters(text[match.start : match.end]) for match in matches) / _letters(text)
    for match in telling:
        sign = Sign(match.cue.key)
        strength = 1.0 if covered >= 0.7 else _share_of_title(match, text)
        # In "Current architecture" the last word is the subject; in "Completed tasks" the first decides.
        is_adjective = match is not telling[-1] and telling[-1].cue.key not in ("goal", "state", sign)
        is_adjective &= sign in (Sign.NOW, Sign.REFERENCE, Sign.RESULT)
        if is_adjective or _only_qualifies(match, telling[0], text):
            strength *= 0.4
        strength *= WEAK if match.cue.is_weak else 1
        if sign is Sign.DONE and match.start and phrases("states").key_of(text[match.start :]) == "done":
            strength = max(strength, WEAK)  # "Billing rewrite complete"
        yield sign, strength


def _only_qualifies(match: Match, first: Match, text: str) -> bool:
    """The second cue of "Lessons from the last session". The next session does outweigh "To do"."""
    if match is first or match.cue.key == Sign.NEXT or Sign(first.cue.key) in _DEPENDENT:
        return False
    return any(words("preposition").within(text[first.end : match.start].strip()))


def _share_of_title(match: Match, text: str) -> float:
    """How far a title that says more is still about this cue."""
    phrase = text[match.start : match.end]
    opening = phrases("openings").opening(text)
    if opening and opening.cue.key == Sign.TASK and match.start:
        return 0.4  # "Fix the changelog" names a task
    if words("telling").key_of(phrase):
        return PLAIN_CASE
    is_specific = " " in phrase or (not phrase.isascii() and len(phrase) >= 4)
    at_edge = not _letters(text[: match.start]) or _letters(text[match.end :]) <= (not phrase.isascii())
    if is_specific:
        return PLAIN_CASE if at_edge else 0.7
    return 0.65 if at_edge else 0.4


def _letters(text: str) -> int:
    return len(_NOT_WORDS.sub("", text))
