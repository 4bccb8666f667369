"""Whatever was typed before, an index holds what a new one would."""

import random

import pytest

from lsp_server.core.vocabulary import Code, Role
from lsp_server.handoff.facts.fact_index import FactIndex
from lsp_server.handoff.facts.file_index import FileVersion
from lsp_server.markdown.document import parse
from tests.inline import OPTIONS, ROOT

ROLES = {
    ROOT / "SESSION_STATE.md": Role.SESSION,
    ROOT / "BACKLOG.md": Role.BACKLOG,
    ROOT / "JOURNAL.md": Role.RUNS,
}
# So few words that they keep crossing from rare to common and back.
WORDS = [
    *("tide", "gauge", "buoy", "chart", "harbour", "cache", "export", "parser", "TideCache"),
    *("40", "52", "tests", "결제", "환불", "오류를", "not"),
]
OPENINGS = ["- ", "- [ ] ", "- [x] ", "  - ", "- Fixed ", "- Build ", "- [ ] B-1 ", "- Finished B-1 ", ""]
FIXED = [
    *(
        "# State",
        "## Done",
        "## Next steps",
        "## Notes",
        "### Parser",
        "### Printer",
        "## 2026-08-01",
        "",
        "```",
    ),
    *(
        "## 2026-08-19",
        "- Version: 1.2",
        "- Version: 1.3",
        "- Tests: 40 passing",
        "- Tests: 52 passing",
        "Next:",
        "## 1. Tide gauge export",
        "**Status:** done",
    ),
]


def some_lines(chance):
    if chance.random() < 0.3:
        return [chance.choice(FIXED)]
    words = chance.choices(WORDS, weights=range(len(WORDS), 0, -1), k=chance.randint(2, 6))
    return [chance.choice(OPENINGS) + " ".join(words)] * chance.choice([1] * 12 + [2, 13, 26])


def edit(chance, lines, others):
    start = chance.randint(0, len(lines))
    end = start + chance.choice([0, 0, 0, 1, 1, 3, 20])
    cut = lines[start:end]
    lines[start:end] = chance.choice([some_lines(chance), some_lines(chance), others[start : start + 4]])
    if chance.random() < 0.3:
        place = chance.randint(0, len(lines))
        lines[place:place] = cut


def version_of(lines, role):
    return FileVersion(parse("\n".join(lines)), role, OPTIONS.today)


def cases_in(index):
    return [
        (link, [(each.path, each.first, each.last) for each in (here, *others)])
        for code in (Code.DUPLICATE_FACT, Code.STALE_FACT, Code.DUPLICATE_ID)
        for _, cases in sorted(index.cases(code).items())
        for here, link, others in cases
    ]


@pytest.mark.parametrize("seed", range(12))
def test_a_followed_index_equals_a_new_one(seed):
    chance = random.Random(seed)
    texts = {path: [] for path in ROLES}
    versions = {path: version_of([], role) for path, role in ROLES.items()}
    followed, seen = FactIndex(), 0
    for _ in range(80):
        path, other = chance.choices(list(ROLES), k=2)
        edit(chance, texts[path], texts[other])
        versions[path] = version_of(texts[path], ROLES[path])
        present = {path: version for path, version in versions.items() if chance.random() < 0.97}
        new = FactIndex()
        followed.update(present)
        new.update(present)
        assert cases_in(followed) == cases_in(new)
        seen += len(cases_in(new))
    assert seen
