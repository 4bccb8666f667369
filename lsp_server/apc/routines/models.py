"""The shape of `routines.json`. Validation, completion and the published schema all come from here."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from lsp_server.core.data import bundled

RoutineKind = Literal["super_agent", "watch", "exec_agent", "telegram", "shell", "heartbeat"]
PermissionMode = Literal["total", "automatico", "permiso"]
SkipMode = Literal["signal", "pre_failure", "pre_success", "always", "never"]
Signal = Literal[
    "overdue_task", "blocked_task", "stale_project", "commitment_due", "overdue_commitment", "a2a_message"
]
_Text = Annotated[str, Field(min_length=1)]
_CHANNELS = ", ".join(bundled("apx")["routine"]["channels"])

MEANINGS = {
    "super_agent": "Runs APX's main agent on a prompt. Its memory is put in the prompt.",
    "watch": "Looks for signals, and runs the main agent, with its memory, only if it finds one.",
    "exec_agent": "Runs one of the project's agents on a prompt. It is given only its memory's path.",
    "telegram": "Sends a fixed text.",
    "shell": "Runs a shell command.",
    "heartbeat": "Logs a message.",
    "total": "Never asks.",
    "automatico": "Asks before dangerous tools, which fails the run, as nobody can answer.",
    "permiso": "Asks before any tool outside `allowed_tools`, which fails the run.",
    "signal": "Skip the prompt if the output of `pre_commands` holds APX_SKIP.",
    "pre_failure": "Skip the prompt if the last of `pre_commands` fails.",
    "pre_success": "Skip the prompt if the last of `pre_commands` succeeds.",
    "always": "Run only the commands.",
    "never": "Always run the prompt.",
}


class StrictModel(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


def _about(description: str, default: Any = ..., **options: Any) -> Any:
    return Field(default, description=description, **options)


class SuperAgentSpec(StrictModel):
    prompt: _Text = _about("What to do. `{{pre_output}}` stands for the output of `pre_commands`.")
    suppress_tools: list[str] | None = _about("Tools to withhold from this routine.", None)
    anchor: bool | None = _about("Deliver it as a message that the user has asked for.", None)


class WatchSpec(SuperAgentSpec):
    types: list[Signal] | None = _about("The signals to look for; all of them if empty.", None)
    thresholds: dict[str, Any] | None = _about("Limits in place of the active profile's.", None)


class ExecAgentSpec(SuperAgentSpec):
    agent: _Text = _about("The slug of `.apc/agents/<slug>.md`, or of an imported agent.")
    no_tools: bool | None = _about("Answer in one turn, without tools.", None)


class TelegramSpec(StrictModel):
    text: _Text = _about("The message. `{{pre_output}}` stands for the output of `pre_commands`.")
    channel: str | None = _about("The Telegram channel to send by.", None)
    chat_id: Any = _about("The chat to send to.", None)


class ShellSpec(StrictModel):
    command: str | None = _about("The command, run in the project's root.", None)
    cmd: str | None = _about("Another name for `command`.", None)
    timeout_ms: float | None = _about("When to stop it.", bundled("apx")["routine"]["shell_timeout_ms"])


class HeartbeatSpec(StrictModel):
    channel: str | None = _about("The channel to log to.", None)
    message: str | None = _about("What to log.", None)


SPECS: dict[str, type[StrictModel]] = {
    "super_agent": SuperAgentSpec,
    "watch": WatchSpec,
    "exec_agent": ExecAgentSpec,
    "telegram": TelegramSpec,
    "shell": ShellSpec,
    "heartbeat": HeartbeatSpec,
}


class Definition(StrictModel):
    """One scheduled job."""

    name: _Text = _about("What joins this definition to APX's stored record. Case counts.")
    kind: RoutineKind = _about("What a run does.")
    schedule: str = _about(
        "Cron, `every:<number><s|m|h|d>`, `once:<time>` or `manual`. Times are in the daemon's zone.",
        examples=["0 9 * * 1-5", "every:30m", "@daily", "manual"],
    )
    spec: dict[str, Any] | None = _about("The options of this kind.", None)
    enabled: bool = _about("Each machine's choice. In APX's storage, a routine without it is off.", True)
    permission_mode: PermissionMode | None = _about("Which tools a run may use without asking.", None)
    allowed_tools: list[str] | None = _about("Empty means no override, not no tools.", None)
    pre_commands: list[str] | None = _about("Shell commands run first, in the project's root.", None)
    post_commands: list[str] | None = _about("Shell commands run afterwards.", None)
    skip_prompt_on: SkipMode | None = _about("When `pre_commands` make the prompt needless.", "signal")
    deliver_to: list[str] | None = _about(
        f"Where the result goes: {_CHANNELS}. Null inherits APX's setting.",
        None,
    )
    id: str | None = _about("Names the memory's folder. APX chooses it.", None)


class RoutinesDocument(StrictModel):
    """The routines of a project."""

    routines: list[Definition] = _about("The project's scheduled jobs.")


def routines_schema() -> dict[str, Any]:
    """Build the JSON Schema, for editors and tools that do not run onehome."""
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
