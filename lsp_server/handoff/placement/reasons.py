"""Put into words the clues that weighed most in an estimate."""

from functools import lru_cache

from lsp_server.core.memo import cached_on
from lsp_server.core.text import shortened
from lsp_server.handoff.model.item import reading_of
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.clues import Clues, section_clues, shape_clues, word_clues
from lsp_server.handoff.placement.situation import Situation
from lsp_server.handoff.placement.weights import weights_of
from lsp_server.markdown.inline import plain
from lsp_server.markdown.items import InternedItem

Support = tuple[float, str]

# A clue is described by the first of these that its name begins with. Each is said only of the categories
# that a reader would take it to speak for, whatever small weight the others got.
_HISTORY, _BACKLOG, _CURRENT = Category.HISTORY, Category.BACKLOG, Category.CURRENT
_DESCRIPTIONS: dict[str, tuple[str, tuple[Category, ...]]] = {
    "marked done": ("marked done", (_HISTORY, Category.STATUS)),
    "marked open": ("an open task", (_BACKLOG, _CURRENT)),
    "marked parked": ("marked as put off", (_BACKLOG,)),
    "marked active": ("marked as under way", (_CURRENT,)),
    "mood did": ("in the past tense", (_HISTORY,)),
    "worded done": ("in the past tense", (_HISTORY,)),
    "mood deed": ("worded as a change", (_HISTORY,)),
    "mood task": ("worded as a task", (_BACKLOG, _CURRENT)),
    "mood plan": ("worded as a plan", (_BACKLOG,)),
    "mood someday": ("put off until later", (_BACKLOG,)),
    "mood ongoing": ("still going on", (_CURRENT,)),
    "mood command": ("worded as always or never", (Category.RULE,)),
    "mood must": ("worded as an obligation", (Category.RULE,)),
    "mood insight": ("worded as a lesson", (Category.LESSON,)),
    "opens with a date": ("with a date", (_HISTORY,)),
    "shape commit": ("with a commit", (_HISTORY,)),
    "kind code": ("a listing", (Category.REFERENCE,)),
    "shape opens with a path": ("a listing", (Category.REFERENCE,)),
    "kind row": ("a table", (Category.REFERENCE, Category.STATUS)),
    "top of the file": ("at the top of the file", (_CURRENT,)),
    "entry newest": ("in the newest entry", (_CURRENT,)),
}
_WORDING = "by its wording"
_WORTH_SAYING = 0.25
_WIDTH = 40


def why(category: Category, interned: InternedItem, situation: Situation) -> str:
    """Give at most two reasons for the category, the weightier first."""
    supports = sorted((*_of_item(interned, category), *_of_section(situation, category)), reverse=True)
    said = [words for _, words in supports]
    if _WORDING in said and any(each.startswith("worded") for each in said):
        said.remove(_WORDING)
    return ", ".join(said[:2]) or "like the items around it"


@cached_on
def _of_item(interned: InternedItem, category: Category) -> list[Support]:
    label = f'labelled "{shortened(reading_of(interned).label, _WIDTH)}"'
    named = {"label": label} | dict.fromkeys(("word ", "ending"), _WORDING)
    return _supports(shape_clues(interned) | word_clues(interned), category, named)


@lru_cache(maxsize=256)
def _of_section(situation: Situation, category: Category) -> list[Support]:
    titles = (situation.heading, *situation.above)
    own, outer = (f'under "{shortened(plain(title), _WIDTH)}"' for title in (*titles, "")[:2])
    inherited = outer if situation.above and situation.topic is situation.outer_topic else own
    named = {"heading": own, "outer heading": outer, "within": outer} | (
        {"under": inherited} if situation.topic else {}
    )
    return _supports(section_clues(situation), category, named if situation.heading else {})


def _supports(clues: Clues, category: Category, named: dict[str, str]) -> list[Support]:
    descriptions = {
        start: words for start, (words, meant) in _DESCRIPTIONS.items() if category in meant
    } | named
    starts, column = tuple(descriptions), list(Category).index(category)
    totals: dict[str, float] = {}
    for name, strength in clues.items():
        if name.startswith(starts):
            words = next(words for start, words in descriptions.items() if name.startswith(start))
            totals[words] = totals.get(words, 0) + strength * weights_of(name)[column]
    return [(total, words) for words, total in totals.items() if total >= _WORTH_SAYING]
