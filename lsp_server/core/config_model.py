"""The shape of a configuration file. The published JSON Schema comes from these models."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
)
from pydantic_core import ErrorDetails

from lsp_server.core.data import bundled
from lsp_server.core.layout import NO_LAYOUT, layouts
from lsp_server.core.patterns import is_pattern
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.vocabulary import Code, Role


class Fault(NamedTuple):
    key: tuple[str, ...]
    message: str


class _Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, defer_build=True, alias_generator=lambda name: name.replace("_", "-")
    )


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _plain(text: str) -> str:
    if not text.strip() or "\0" in text:
        raise ValueError("holds an empty or unusable entry.")
    return text


def _patterns(lines: list[str]) -> list[str]:
    if broken := next((line for line in lines if not is_pattern(line)), None):
        raise ValueError(f"holds `{broken}`, which is not a pattern.")
    return lines


def _one_of(choices: list[str]) -> Any:
    def known(name: str) -> str:
        if name not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}.{did_you_mean(name, choices)}")
        return name

    return Annotated[str, AfterValidator(known), Field(json_schema_extra={"enum": list(choices)})]


_Host: Any = _one_of(list(bundled("hosts")["hosts"]))
_Layout: Any = _one_of([*layouts(), NO_LAYOUT])
_Text = Annotated[str, AfterValidator(_plain)]
_Texts = Annotated[list[_Text], BeforeValidator(_one_or_many, json_schema_input_type=list[str] | str)]
_Limit = Annotated[int, Field(gt=0)]


class Budget(_Table):
    lines: _Limit | None = Field(None, description="Most lines, blank ones included. 60 for a session file.")
    characters: _Limit | None = Field(None, description="Most characters. 9000 for a session file.")
    bytes: _Limit | None = Field(None, description="Most bytes.")
    loaded_by: _Host | None = Field(
        None,
        description="How the file reaches the agent, and so where it is cut.",
    )


def _table(title: str, names: list[str], value: Any) -> type[BaseModel]:
    fields: dict[str, Any] = {name.replace("-", "_"): (value | None, None) for name in names}
    return create_model(title, __base__=_Table, **fields)


_Files: Any = _table("Files", list(Role), _Texts)
_Budgets: Any = create_model(
    "Budgets",
    __base__=_table("RoleBudgets", list(Role), Budget),
    files=(dict[str, Budget] | None, Field(None, description="Per path or glob: a budget of its own.")),
)
_Cues: Any = _table("Cues", list(Role), _Texts)
_Rules: Any = _table("Rules", list(Code), Literal["error", "warning", "info", "hint", "off"])


class Configuration(_Table):
    """The contents of onehome.toml, .onehome.toml or [tool.onehome] in pyproject.toml."""

    exclude: Annotated[_Texts, AfterValidator(_patterns)] = Field(
        default_factory=list, description="What discovery skips, as in .gitignore."
    )
    layout: _Layout | None = Field(None, description="The tool whose files these are, in place of the guess.")
    files: _Files = Field(
        default_factory=_Files,
        description="Per role: paths, folders or globs in place of its defaults. Text moves to the first.",
    )
    budget: _Budgets = Field(default_factory=_Budgets, description="Per role: how large its files may grow.")
    rules: _Rules = Field(default_factory=_Rules, description='Per rule code: a severity, or "off".')
    cues: _Cues = Field(default_factory=_Cues, description="Per role: your own words that point to it.")


def validate(table: dict[str, Any]) -> tuple[Configuration, list[Fault]]:
    """Validate what can be, removing from `table` each key that is at fault."""
    try:
        return Configuration.model_validate(table), []
    except ValidationError as error:
        faults = {fault.key: fault for fault in map(_fault, error.errors())}
    for key in faults:
        holder = table
        for name in key[:-1]:
            holder = holder[name]
        del holder[key[-1]]
    return Configuration.model_validate(table), list(faults.values())


def _fault(error: ErrorDetails) -> Fault:
    key = tuple(part for part in error["loc"] if isinstance(part, str))
    name = ".".join(key)
    if error["type"] == "extra_forbidden":
        known = _keys_under(key[:-1])
        advice = (
            _where_it_belongs(key)
            or did_you_mean(key[-1], known)
            or f" The keys here are {', '.join(known)}."
        )
        return Fault(key, f"`{name}` is unknown, so it has no effect.{advice}")
    if error["type"] == "model_type":
        reason = "should be a table."
    elif error["type"] == "value_error":
        reason = error["msg"].removeprefix("Value error, ")
    else:
        reason = error["msg"].removeprefix("Input ") + "."
    return Fault(key, f"`{name}` {reason} Its default applies until then.")


def _where_it_belongs(key: tuple[str, ...]) -> str:
    """Advice for a key that is spelt right but stands in the wrong table, or else nothing."""
    if key[:-1] == ("budget",) and key[-1].lower().endswith(".md"):
        return f' The budget of one file belongs under [budget.files."{key[-1]}"].'
    for table in ((), ("files",), ("budget", Role.SESSION), ("rules",)):
        if key[-1] in _keys_under(table):
            place = f"under [{'.'.join(table)}]" if table else "at the top, before any table"
            return f" It belongs {place}."
    return ""


def _keys_under(table: tuple[str, ...]) -> list[str]:
    if table == ("rules",):
        return list(Code)
    if len(table) == 1:
        return [*Role, "files"] if table == ("budget",) else list(Role)
    return [name.replace("_", "-") for name in (Budget if table else Configuration).model_fields]
