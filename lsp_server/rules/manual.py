"""The rules' own docstrings, as the user's manual."""

from lsp_server.core.vocabulary import Code
from lsp_server.rules.check import rule_module


def explanation(code: Code) -> str:
    """Markdown, under a heading that is the code."""
    return f"## {code}\n\n{_text(code)}\n"


def summary(code: Code) -> str:
    return " ".join(_text(code).partition("\n\n")[0].split())


def _text(code: Code) -> str:
    return (rule_module(code).__doc__ or "").strip()
