from click.testing import CliRunner

from lsp_server.cli.main import onehome


def test_no_summary_of_a_command_is_cut_short():
    summaries = CliRunner().invoke(onehome, "--help", terminal_width=78).output.partition("Commands:")[2]
    assert "Reverse the latest change" in summaries
    assert "..." not in summaries
