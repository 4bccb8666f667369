"""`onehome server`."""

import click


@click.command("server")
@click.option("--stdio", is_flag=True, expose_value=False, help="The only transport; some editors pass it.")
def command() -> None:
    """Run the language server on standard input and output."""
    from lsp_server.editor.server import serve  # half a second that no other command should pay

    serve()
