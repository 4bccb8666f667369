"""The rules' own docstrings, as the user's manual."""

from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Code
from lsp_server.rules.check import rule_module

_LONGEST_DESCRIPTION = 1000  # GitHub's code scanning takes 1,024 characters


def explanation(code: Code) -> str:
    """Markdown, under a heading that is the code."""
    return f"## {code}\n\n{_text(code)}\n"


def summary(code: Code) -> str:
    return " ".join(_text(code).partition("\n\n")[0].split())


def description(code: Code) -> str:
    """The summary and the first paragraph of the explanation, on one line."""
    first, *rest = _text(code).split("\n\n")
    prose = (each for each in rest if not each.startswith(("Default:", "```")) and not each.endswith(":"))
    return shortened(f"{first} {next(prose, '')}", _LONGEST_DESCRIPTION)


def _text(code: Code) -> str:
    return (rule_module(code).__doc__ or "").strip()
