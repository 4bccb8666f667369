"""The line of a session file that best says what to do next, and the gate that follows it."""

from itertools import repeat
from operator import mul

from lsp_server.core.data import bundled
from lsp_server.core.memo import cached_on
from lsp_server.handoff.brief.fields import GATE_NAMES, Field, Name, fields_of, is_finished
from lsp_server.handoff.brief.stand_ins import stand_ins
from lsp_server.handoff.brief.steps import StandIn
from lsp_server.handoff.model.item import is_placeholder
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.placement.choice import CONFIDENT
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document

_SAME_OPENING = 40
# At 0, a line is as likely to be the mission as that the file has none. A wrong one costs more than none.
_LEAST_SCORE = 0.4


@cached_on
def mission_of(document: Document, options: Options) -> Field | None:
    """The stated mission or, as most files state none, the best that stands in. Never finished work."""
    for field in stated_missions(document, options):
        if not is_placeholder(field.value) and not is_finished(field):
            return field
    found = list(stand_ins(document, options))
    goal = next((each for each in found if each.field.name is Name.GOAL), None)
    if goal and goal.current_chance >= CONFIDENT:
        return goal.field
    best = max(found, key=_score, default=None)
    return best.field if best and _score(best) >= _LEAST_SCORE else None


def stated_missions(document: Document, options: Options) -> list[Field]:
    """The best first: beside a "Current objective", a bare "Mission" is that of the whole project."""
    fields = fields_of(document, options, frozenset({Name.MISSION}))
    return sorted(fields, key=lambda field: not any(words("current").within(fold(field.label))))


def gate_of(document: Document, options: Options) -> Field | None:
    """The best besides the mission. If there is none, "Next gate: none" is an answer."""
    mission = mission_of(document, options)
    others = [field for field in fields_of(document, options, GATE_NAMES) if not _repeats(field, mission)]
    stated = (field for field in others if not is_placeholder(field.value))
    none = (field for field in others if field.name in (Name.GATE, Name.WAITING))
    return min(stated, key=lambda field: field.name, default=None) or next(none, None)


def _score(stand_in: StandIn) -> float:
    weights = map(bundled("mission").get, stand_in.clues, repeat(0))
    return float(sum(map(mul, stand_in.clues.values(), weights)))


def _repeats(gate: Field, mission: Field | None) -> bool:
    """A stand-in is often the first of the next steps, which would be the gate as well."""
    return mission is not None and mission.name in GATE_NAMES and mission.value[:_SAME_OPENING] in gate.value
