"""Look up a rule's manual."""

from lsp_server.core.plan import Refusal
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.vocabulary import Code
from lsp_server.rules.manual import explanation


def explain(code: str, *, advice: str = "") -> str:
    """Return the manual as Markdown. `advice` ends the refusal of a code that is like no rule's."""
    if code not in list(Code):
        raise Refusal(f"There is no rule `{code}`.{did_you_mean(code, Code) or advice}")
    return explanation(Code(code))
