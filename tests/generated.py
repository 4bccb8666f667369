"""Files that are made from the source. `make docs` writes them, and a test catches drift."""

import json
from pathlib import Path

from lsp_server.apc.routines.models import routines_schema
from lsp_server.core.config_model import Configuration
from lsp_server.core.vocabulary import Code
from lsp_server.rules.manual import explanation, summary

REPOSITORY = Path(__file__).parent.parent


def generated_files():
    return {
        REPOSITORY / "docs/rules.md": rules_reference(),
        REPOSITORY / "vscode-client/schemas/onehome.schema.json": as_json(Configuration.model_json_schema()),
        REPOSITORY / "vscode-client/schemas/routines.schema.json": as_json(routines_schema()),
    }


def rules_reference():
    rows = "".join(f"| [`{code}`](#{code}) | {summary(code)} |\n" for code in Code)
    introduction = (
        "# Rules\n\n<!-- Written by `make docs` from the docstrings in lsp_server/rules/. -->\n\n"
        "`onehome rule CODE` prints the same text. [Configuration](configuration.md) says how to change a "
        "severity or silence a finding.\n\n| Code | Finds |\n| --- | --- |\n"
    )
    return "\n".join([introduction + rows, *map(explanation, Code)])


def as_json(schema):
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
