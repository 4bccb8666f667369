from collections import Counter
from pathlib import Path

from lsp_server import handoff


def test_no_two_modules_share_a_name():
    names = Counter(path.stem for path in Path(handoff.__file__).parent.rglob("[!_]*.py"))
    assert [name for name, count in names.items() if count > 1] == []
