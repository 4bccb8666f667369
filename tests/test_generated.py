import re

import pytest

from lsp_server.core.vocabulary import Code
from tests.generated import REPOSITORY, generated_files


@pytest.mark.parametrize(
    ("path", "text"), generated_files().items(), ids=lambda value: getattr(value, "name", "")
)
def test_generated_files_are_current(path, text):
    assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def test_the_command_prints_the_same_manual(onehome):
    assert onehome("rule", "stale-fact").stdout in (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert [line.split()[0] for line in onehome("rule").stdout.splitlines()] == list(Code)
    assert "Did you mean `stale-fact`?" in onehome("rule", "stale-facts").stderr


@pytest.mark.parametrize(
    "page", [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")], ids=lambda page: page.name
)
def test_links_in_the_docs_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
