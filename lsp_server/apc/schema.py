"""The JSON Schema of `routines.json`, for editors and tools that do not run onehome."""

from typing import Any

from lsp_server.apc.models import SPECS, RoutinesDocument


def routines_schema() -> dict[str, Any]:
    schema = RoutinesDocument.model_json_schema()
    specs = {model.__name__: model.model_json_schema() for model in SPECS.values()}
    specs["ShellSpec"]["anyOf"] = [{"required": ["command"]}, {"required": ["cmd"]}]
    schema["$defs"] |= specs
    schema["$defs"]["Definition"]["allOf"] = [
        {
            "if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]},
            "then": {
                "properties": {"spec": {"$ref": f"#/$defs/{model.__name__}"}},
                "required": ["spec"] if specs[model.__name__].keys() & {"required", "anyOf"} else [],
            },
        }
        for kind, model in SPECS.items()
    ]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "routines.json"}
