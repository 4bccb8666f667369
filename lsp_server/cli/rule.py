"""`onehome rule`."""

import click

from lsp_server.core.plan import Refusal
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.vocabulary import Code
from lsp_server.rules.manual import explanation, summary


@click.command("rule")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Explain a rule, or list them all."""
    if code is None:
        width = max(map(len, Code))
        click.echo("\n".join(f"{each:{width}}  {summary(each)}" for each in Code))
    elif code in list(Code):
        click.echo(explanation(Code(code)), nl=False)
    else:
        raise Refusal(
            f"There is no rule `{code}`.{did_you_mean(code, Code) or ' `onehome rule` lists them.'}"
        )
