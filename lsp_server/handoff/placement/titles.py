"""What a heading or a label announces, and how an inner one qualifies an outer one."""

from lsp_server.core.text import shortened
from lsp_server.handoff.model.heading import Heading
from lsp_server.handoff.model.options import OwnCues, own_cue_in
from lsp_server.handoff.model.topics import CLEAR, LIKELY, topics_of_label, topics_of_title
from lsp_server.handoff.placement.signs import CATEGORY_OF, Category, Clue, Sign

Clues = tuple[Clue, ...]

OWN_CUE = 7
CURRENT_SIGNS = frozenset(
    {Sign.MISSION, Sign.WORK, Sign.GATE, Sign.WAITING, Sign.NOW, Sign.BLOCKER, Sign.NEXT}
)
OPEN_SIGNS = frozenset({Sign.REMAINING, Sign.TODO, Sign.LATER, Sign.ISSUE})
LASTING_SIGNS = frozenset({Sign.LESSON, Sign.DECISION, Sign.RULE})

# These describe a part of whatever stands above them, finished or not.
_DEPENDENT = frozenset({Sign.GOAL, Sign.STATE, Sign.STAMP, Sign.RESULT, Sign.STATUS, Sign.REFERENCE})
_FADING = CURRENT_SIGNS | {Sign.OPENING, Sign.STATE}
_FAR_DOWN = Clue(Category.BACKLOG, 2.7, "far down the list of next steps")
_CLOSING = frozenset({Sign.PAST, Sign.OLDER})
_DECIDED = OPEN_SIGNS | LASTING_SIGNS | {Sign.DONE, Sign.LOG, Sign.NEXT, Sign.OPEN_ENTRY}


def title_clues(heading: Heading, own: OwnCues) -> Clues:
    why = f'under "{shortened(heading.text, 40)}"'
    if cue := own_cue_in(heading.text, own):
        return (Clue(CATEGORY_OF[cue[0]], OWN_CUE, why),)
    return tuple(Clue(Sign(topic), strength, why) for topic, strength in heading.topics.items())


def label_signs(label: str) -> dict[Sign, float]:
    return {Sign(topic): strength for topic, strength in topics_of_label(label).items()}


def signs_in(title: str) -> dict[Sign, float]:
    return {Sign(topic): strength for topic, strength in topics_of_title(title).items()}


def nested(outer: Clues, inner: Clues) -> Clues:
    """The clues that hold under `inner`, which stands under `outer`."""
    if not inner or not outer:
        return inner or outer
    above = {clue.sign for clue in outer if clue.strength > LIKELY}
    if above & _CLOSING:
        # Only what stays true outlives its session.
        inner = tuple(clue for clue in inner if _outlives(clue))
    elif above & _DECIDED:
        # Here a subheading names one task or lesson, and may hold any word by chance.
        inner = tuple(clue for clue in inner if clue.sign not in _DEPENDENT and _is_meant(clue, above))
    if not any(clue.strength >= CLEAR and clue.sign not in (Sign.GOAL, Sign.STATE) for clue in inner):
        signs = {clue.sign for clue in outer}
        return (*(clue for clue in inner if clue.sign not in signs), *outer)
    faded = (clue._replace(strength=min(clue.strength, 1) / 5) for clue in outer if clue.strength > LIKELY)
    return (*inner, *faded)


def worn(context: Clues, *, far: bool) -> Clues:
    """The current state is short: the further down something stands, the less "Now" vouches for it."""
    left = 0.2 if far else 0.6
    faded = tuple(
        clue._replace(strength=clue.strength * left) if clue.sign in _FADING else clue for clue in context
    )
    is_next = any(clue.sign is Sign.NEXT and clue.strength >= CLEAR for clue in context)
    return (*faded, _FAR_DOWN) if is_next else faded


def _is_meant(clue: Clue, above: set[Sign | Category]) -> bool:
    if clue.sign is Sign.RULE and not above.isdisjoint((Sign.LESSON, Sign.DECISION)):
        return False  # a decision is often worded as a rule
    return clue.strength >= (1 if Sign.NEXT in above else CLEAR)


def _outlives(clue: Clue) -> bool:
    lasting = clue.sign in LASTING_SIGNS or clue.sign is Sign.LATER or isinstance(clue.sign, Category)
    return lasting and clue.strength >= CLEAR
