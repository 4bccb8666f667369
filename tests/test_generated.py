import re
from itertools import chain

import pytest

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Code
from lsp_server.markdown.anchors import anchors_of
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
    "page",
    [REPOSITORY / "README.md", REPOSITORY / "vscode-client/README.md", *REPOSITORY.glob("docs/*.md")],
    ids=lambda page: page.relative_to(REPOSITORY).as_posix(),
)
def test_links_in_the_docs_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            file = File(target, target.read_text(encoding="utf-8"))
            assert anchor in chain(*anchors_of(file).values()), name
