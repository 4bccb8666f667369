"""`onehome rule`."""

import click

from lsp_server.core.vocabulary import Code
from lsp_server.operations.explain import explain
from lsp_server.rules.manual import summary


@click.command("rule")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Explain a rule, or list them all."""
    if code is None:
        width = max(map(len, Code))
        click.echo("\n".join(f"{each:{width}}  {summary(each)}" for each in Code))
    else:
        click.echo(explain(code, advice=" `onehome rule` lists them."), nl=False)
