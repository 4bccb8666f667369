"""The part of a routine that travels with the repository, with APX's defaults filled in."""

import json
import unicodedata
from typing import Any

from lsp_server.apc.routines.records import Record
from lsp_server.core.data import bundled


def definition_of(record: Record) -> dict[str, Any]:
    """Return the definition's fields in APX's order, without `enabled`, which is each machine's choice."""
    fields = record.fields
    deliver_to = fields.get("deliver_to")
    return {
        **{key: fields.get(key) for key in ("name", "kind", "schedule")},
        "spec": fields.get("spec") or {},
        "permission_mode": fields.get("permission_mode") or None,
        **{key: fields.get(key) or [] for key in ("allowed_tools", "pre_commands", "post_commands")},
        "skip_prompt_on": fields.get("skip_prompt_on") or "signal",
        # APX understands a string when it reads one, but drops it when it next saves the routine.
        "deliver_to": channels_in(deliver_to) if isinstance(deliver_to, str) else deliver_to,
    }


def differences(one: Record, other: Record) -> tuple[str, ...]:
    """List the fields in which two routines would behave differently, as `schedule` or `spec.prompt`."""
    ours, theirs = _comparable(one), _comparable(other)
    return tuple(key for key in ours | theirs if ours.get(key, "null") != theirs.get(key, "null"))


def channels_in(value: object) -> list[str]:
    """List the channels of a `deliver_to`, which may be a list or a string with commas."""
    parts = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return [part.strip().lower() for part in parts if isinstance(part, str) and part.strip()]


def _comparable(record: Record) -> dict[str, str]:
    fields = definition_of(record)
    if isinstance(fields["deliver_to"], list):
        fields["deliver_to"] = sorted(set(channels_in(fields["deliver_to"])))
    if isinstance(fields["spec"], dict):
        fields["spec.timeout_ms"] = bundled("apx")["routine"]["shell_timeout_ms"]
        fields |= {f"spec.{key}": value for key, value in fields.pop("spec").items()}
    return {
        key: unicodedata.normalize("NFC", json.dumps(value, sort_keys=True, ensure_ascii=False))
        for key, value in fields.items()
    }
