"""What is wrong with a `routines.json`, apart from its schedules."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args

from pydantic import ValidationError

from lsp_server.apc.javascript import is_truthy
from lsp_server.apc.json.edits import dumps, removals, replacement
from lsp_server.apc.json.tree import Node
from lsp_server.apc.routines import models
from lsp_server.apc.routines.definition import channels_in
from lsp_server.apc.routines.records import ParsedRoutines, Record, check_each, records_of
from lsp_server.apc.routines.run_state import holds_memory
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Related
from lsp_server.core.memo import cached_on
from lsp_server.core.spelling import closest
from lsp_server.core.text import TOP, Edit, Span, shortened
from lsp_server.core.vocabulary import Code, Severity

_CHOICES: dict[str, tuple[Any, Severity, str]] = {
    "kind": (models.RoutineKind, Severity.ERROR, "so every run fails"),
    "permission_mode": (models.PermissionMode, Severity.ERROR, "so APX blocks no tool at all"),
    "skip_prompt_on": (models.SkipMode, Severity.WARNING, "so APX takes it as `never`"),
    "types": (models.Signal, Severity.WARNING, "so APX passes over it"),
}
_TYPES = {
    "string_type": "a string",
    "list_type": "a list",
    "dict_type": "an object",
    "bool_type": "true or false, without quotes",
    "float_type": "a number",
}
_OPTIONS = frozenset(name for model in models.SPECS.values() for name in model.model_fields)


@cached_on
def problems_in(file: File, agents: tuple[str, ...] | None, is_stored: bool) -> list[Finding]:
    """Check a `routines.json`. `agents` are the project's slugs, or None if they cannot be known."""
    if file.problem:  # in the repository, that is `unreadable-file`
        message = f"This file was not checked. {file.problem}"
        return [Finding(Code.INVALID_ROUTINE, Severity.ERROR, message, file.path, TOP)] if is_stored else []
    records = records_of(file)
    validator = _Validator(records, agents, is_stored)
    has_repeats = len(records.by_name) < len(records.all) or any(each[1:] for each in records.by_id.values())
    whole = (record for record in records.all if not record.node.broken) if has_repeats else ()
    return [
        *validator.form(file),
        *validator.syntax(),
        *(found for record in whole for found in validator.repeated_identity(record)),
        *check_each(records.all, "fields", validator.fields, (agents, is_stored)),
    ]


def errors_in(records: ParsedRoutines, record: Record, agents: tuple[str, ...] | None) -> list[str]:
    """List what APX would fail on in one routine, wherever it is installed."""
    findings = _Validator(records, agents, is_stored=False).fields(record)
    return [finding.message for finding in findings if finding.severity is Severity.ERROR]


class _Validator:
    def __init__(self, records: ParsedRoutines, agents: Collection[str] | None, is_stored: bool) -> None:
        self.records, self.tree, self.agents, self.is_stored = records, records.tree, agents, is_stored

    def form(self, file: File) -> Iterator[Finding]:
        """Check the file's encoding, and the shape of its top level."""
        root, array = self.tree.root, self.records.array
        outcome = "reads no routine from such a file, and replaces it when it next saves one"
        if file.bom or file.encoding != "utf-8":
            message = f"This file {self.records.unusable}. APX {outcome}. Save it as UTF-8 without a BOM."
            yield self._finding(file.span(0, 0), message)
        if self.tree.errors:
            return
        if array is root:
            start, end = self.tree.span_of(root)
            wrap = (Edit(Span(start, start), '{"routines": '), Edit(Span(end, end), "}"))
            message = f'This is a bare array. APX {outcome}. Write `{{"routines": [...]}}`.'
            yield self._finding(root, message, fix=Fix('Wrap in {"routines": …}', wrap))
        elif not array and root.value != {}:
            near = next((each.key for each in root.children if closest(each.name, ["routines"])), None)
            message = f"There is no `routines` list. APX {outcome}."
            yield self._misspelt(
                near or root, message, ["routines"] if near and near.value != "routines" else []
            )
        if array is not root:
            yield from self._repeated_keys(root)
        for entry in array.children if array else ():
            if not isinstance(entry.value, dict):
                stops = " A null here stops APX's scheduler, for later projects too." * (entry.value is None)
                yield self._finding(entry, f"A routine must be an object.{stops}")

    def syntax(self) -> Iterator[Finding]:
        """Report syntax errors, up to the first that may have caused the others."""
        if not self.tree.text.strip():
            yield self._finding(self.tree.root, 'This file is empty. Write `{"routines": []}`, or delete it.')
            return
        for start, end, message, is_recoverable in self.tree.errors:
            span = self.tree.span(start, end)
            is_comma = is_recoverable and self.tree.text[start] == ","
            fix = Fix("Remove the comma", (Edit(span, ""),)) if is_comma else None
            yield self._finding(span, f"Invalid JSON. {message}", fix=fix)
            if not is_recoverable:
                return

    def repeated_identity(self, record: Record) -> Iterator[Finding]:
        """Check that no earlier routine has this one's name or id."""
        first = self.records.by_name.get(record.name, record)
        if first != record:
            message = (
                f"{_quoted(record.name)} is already taken, and APX updates only the first. Rename this one."
            )
            related = Related(self.records.path, self.tree.span_of(first.label), "The first of that name")
            yield self._finding(record.label, message, related=(related,))
        first = self.records.first_with(record.id) or record
        if first != record and (member := record.node.member("id")):
            message = f"{_quoted(first.name)} has this `id` too, and an id names one routine's memory."
            related = Related(self.records.path, self.tree.span_of(first.label), "The first with that id")
            # APX gives a definition an id of its own, but gives a stored record none.
            removal = Fix("Remove this `id`", tuple(removals(self.tree, record.node, {member})))
            advice, fix = ("Change this one.", None) if self.is_stored else ("Remove this one.", removal)
            yield self._finding(member, f"{message} {advice}", Severity.WARNING, fix, (related,))

    def fields(self, record: Record) -> Iterator[Finding]:
        """Check one routine's fields."""
        node, kind = record.node, record.text("kind")
        yield from self._object(models.Definition, node, record.label, "A routine")
        yield from self._silent_failures(record)
        if kind not in models.SPECS:
            return
        spec = node.member("spec")
        if spec and isinstance(spec.value, dict):
            yield from self._object(models.SPECS[kind], spec, spec.key or spec, f"The `spec` of `{kind}`")
            yield from self._agent(record)
        elif not (spec and is_truthy(spec.value)) and not self._misspelt_keys(node, ["spec"]):
            for name in _missing_fields(models.SPECS[kind], {}):
                message = f"A routine of kind `{kind}` needs `spec.{name}`, or every run fails."
                yield self._finding(node.member("kind") or node, message)

    def _object(
        self, model: type[models.StrictModel], node: Node, anchor: Node, owner: str
    ) -> Iterator[Finding]:
        missing = _missing_fields(model, node.value)
        misspelt = self._misspelt_keys(node, [name for name in missing if name not in node.value])
        for name in missing:
            if name in misspelt:
                yield self._misspelt(misspelt[name], f"{owner} needs `{name}`.", [name])
            elif name != "schedule" or name not in node.value:  # its value is another rule's
                empty = node.member(name)
                yield self._finding(
                    empty or anchor, f"{owner} needs `{name}`{', which is empty' * bool(empty)}."
                )
        try:
            model.model_validate({key: node.value[key] for key in model.model_fields if key in node.value})
        except ValidationError as error:
            for details in error.errors(include_url=False):
                if details["loc"][0] not in (*missing, "schedule"):
                    yield from self._wrong_value(node, details["loc"], details["type"])
        yield from self._repeated_keys(node)
        for child in node.children:
            if child.key and child.name not in model.model_fields and child.key not in misspelt.values():
                yield from self._unknown_key(model, child, child.key)

    def _wrong_value(self, holder: Node, location: Sequence[int | str], error: str) -> Iterator[Finding]:
        name, node = str(location[0]), holder.member(str(location[0]))
        assert node
        is_entry = len(location) > 1 and isinstance(location[1], int)
        node = node.children[int(location[1])] if is_entry else node
        if name in _CHOICES and (is_entry or name != "types"):
            literal, severity, outcome = _CHOICES[name]
            if node.value != "":  # which APX takes as absent
                message = f"{_quoted(node.value)} is unknown in `{name}`, {outcome}."
                yield self._misspelt(node, message, get_args(literal), severity)
        elif name == "enabled":
            yield self._enabled(node)
        elif name == "deliver_to" and isinstance(node.value, str):
            message = (
                "APX drops a `deliver_to` that is a string when it next saves the routine. Write a list."
            )
            yield self._finding(node, message, Severity.WARNING, self._change(node, channels_in(node.value)))
        elif error in _TYPES:
            is_lone = error == "list_type" and isinstance(node.value, str)
            message = f"{'Each entry of ' * is_entry}`{name}` must be {_TYPES[error]}."
            yield self._finding(node, message, fix=self._change(node, [node.value]) if is_lone else None)

    def _enabled(self, node: Node) -> Finding:
        is_on = is_truthy(node.value)
        message = (
            f"`enabled` must be true or false, without quotes. APX takes this as {'on' if is_on else 'off'}."
        )
        meant = is_on and str(node.value).strip().lower() not in ("false", "no", "off", "0")
        return self._finding(node, message, fix=self._change(node, meant))

    def _unknown_key(self, model: type[models.StrictModel], member: Node, key: Node) -> Iterator[Finding]:
        name, known = member.name, bundled("apx")["routine"]
        if name in known["run_state"] + known["remarks"] or name.startswith(("$", "_", "/", "x-")):
            return
        if holds_memory(member) and not self.is_stored:
            return  # that is `runtime-data`
        near = closest(name[:100], model.model_fields)
        if model is models.Definition and name in _OPTIONS:
            yield self._finding(key, f"`{name}` has no effect here. Move it into `spec`.", Severity.WARNING)
        elif model is not models.Definition and name in models.Definition.model_fields:
            yield self._finding(key, f"`{name}` has no effect in `spec`. Move it out.", Severity.WARNING)
        elif model is not models.Definition and name in _OPTIONS:
            yield self._finding(key, f"`{name}` has no effect for this kind of routine.", Severity.WARNING)
        elif near or model is models.Definition:
            message = f"APX does not know {_quoted(name)}, so it has no effect."
            yield self._misspelt(key, message, [near] if near else [], Severity.WARNING)

    def _silent_failures(self, record: Record) -> Iterator[Finding]:
        if self.is_stored and "enabled" not in record.fields:
            message = 'Without `enabled`, APX never runs a stored routine. Add `"enabled": true` or `false`.'
            yield self._finding(record.label, message, Severity.WARNING)
        channels, deliver_to = bundled("apx")["routine"]["channels"], record.node.member("deliver_to")
        for entry in (deliver_to.children or [deliver_to]) if deliver_to else ():
            # Commas part channels in a lone string, but not within a list.
            named = channels_in(entry.value if entry is deliver_to else [entry.value])
            if unknown := next((name for name in named if name not in channels), None):
                message = f"{_quoted(unknown)} is not a channel, so delivery fails."
                yield self._misspelt(entry, message, channels)

    def _agent(self, record: Record) -> Iterator[Finding]:
        agent = record.option("agent") if record.text("kind") == "exec_agent" else None
        if not agent or not agent.value or not isinstance(agent.value, str) or self.agents is None:
            return
        if agent.value not in self.agents:
            slug = _quoted(agent.value)
            message = f"No agent in .apc/agents/ or `agents.imported` is {slug}, so every run fails."
            yield self._misspelt(agent, message, self.agents)

    def _repeated_keys(self, node: Node) -> Iterator[Finding]:
        last = {child.name: child for child in node.children}
        for child in node.children:
            if child.key and last[child.name] is not child:
                message = f"{_quoted(child.name)} is given again below, so this one has no effect."
                yield self._finding(child.key, message, Severity.WARNING)

    def _misspelt_keys(self, node: Node, wanted: Collection[str]) -> dict[str, Node]:
        """Map each wanted name to an unknown key that looks like it."""
        known = _OPTIONS.union(models.Definition.model_fields)
        keys = (child.key for child in node.children if wanted and child.key and child.name not in known)
        return {near: key for key in keys if (near := closest(key.value[:100], wanted))}

    def _misspelt(
        self, node: Node, message: str, choices: Collection[str], severity: Severity = Severity.ERROR
    ) -> Finding:
        if isinstance(node.value, str) and (near := _nearest(node.value, choices)):
            return self._finding(
                node, f"{message} Did you mean `{near}`?", severity, self._change(node, near)
            )
        listed = f" Use one of {', '.join(choices)}." if 0 < len(choices) <= 8 else ""
        return self._finding(node, message + listed, severity)

    def _change(self, node: Node, value: Any) -> Fix:
        return Fix(f"Change to {shortened(dumps(value, None), 60)}", (replacement(self.tree, node, value),))

    def _finding(
        self,
        where: Node | Span,
        message: str,
        severity: Severity = Severity.ERROR,
        fix: Fix | None = None,
        related: tuple[Related, ...] = (),
    ) -> Finding:
        span = self.tree.span_of(where) if isinstance(where, Node) else where
        fixes = (fix,) if fix else ()
        path = self.records.path
        return Finding(
            Code.INVALID_ROUTINE, severity, message, path, span, related=related, fixes=lambda: fixes
        )


def _missing_fields(model: type[models.StrictModel], given: dict[str, Any]) -> list[str]:
    """List the required fields that are absent or empty, which to APX is the same."""
    if model is models.ShellSpec:
        return [] if given.get("command") or given.get("cmd") else ["command"]
    return [
        name
        for name, field in model.model_fields.items()
        if field.is_required() and not is_truthy(given.get(name))
    ]


def _nearest(word: str, choices: Collection[str]) -> str | None:
    starting = [choice for choice in choices if len(word) > 2 and choice.startswith(word.lower())]
    return starting[0] if len(starting) == 1 else closest(word[:100], choices)


def _quoted(value: object) -> str:
    return f"`{shortened(value if isinstance(value, str) else dumps(value, None), 40)}`"
