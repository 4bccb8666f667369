"""JSON that keeps its positions and survives being half typed. It is as strict as `JSON.parse`."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import LineIndex, Position, Span

_MOST_NESTING = 64
_MOST_ERRORS = 200

_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:
        (?P<string>"(?:[^"\\\r\n]++|\\[^\r\n]?)*+"?)
      | (?P<mark>[{}\[\]:,])
      | (?P<comment>//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))
      | (?P<word>'[^'\r\n]*'|[^ \t\r\n{}\[\]:,"]+)
    )""",
    re.VERBOSE,
)
_BETWEEN_OBJECTS = re.compile(r"[ \t\r\n]*,[ \t\r\n]*(?=\{)")
# The brackets that are open around each entry of `{"routines": [...]}`.
_IN_TOP_LIST = ("}", "]")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_LITERALS = {"true": True, "false": False, "null": None}
_CHARACTER = re.compile(r"(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\u[0-9a-fA-F]{4}|\\.")


@dataclass(eq=False, slots=True)
class Node:
    """A JSON value and its offsets. A missing value is `None`, with no width."""

    start: int
    end: int
    value: Any
    children: Sequence["Node"] = ()
    key: "Node | None" = None
    """For a member of an object."""
    broken: bool = False
    """There is a syntax error in it, so `value` is a guess."""

    @property
    def name(self) -> str:
        return str(self.key.value) if self.key else ""

    @property
    def outer_start(self) -> int:
        return self.key.start if self.key else self.start

    def member(self, name: str) -> "Node | None":
        """Return the object's member of that name: the last, if there are two, as in `JSON.parse`."""
        return next((child for child in reversed(self.children) if child.key and child.name == name), None)


@dataclass(eq=False)
class ParsedObject:
    """A valid object of a file's main list, which does not know its position.

    Versions of a file share those that an edit left alone, so a keystroke parses and checks one.
    """

    text: str
    node: Node
    """With offsets into `text`."""
    successor: "ParsedObject | None" = None
    """The one that came next when it was last seen: a guess that spares the search for its end."""
    passed: dict[str, object] = field(default_factory=dict)
    """The checks that found nothing in it, each with what else its result depended on."""


class SharedNode(Node):
    """A `ParsedObject` at its place in a file. Its members are placed when they are first asked for."""

    def __init__(self, parsed: ParsedObject, start: int) -> None:
        self.parsed, self.start, self.end = parsed, start, start + len(parsed.text)
        self.value, self.key, self.broken = parsed.node.value, None, False

    @cached_property
    def children(self) -> Sequence[Node]:  # type: ignore[override]
        return _shifted(self.parsed.node, self.start).children


class JsonError(NamedTuple):
    start: int
    end: int
    message: str
    is_recoverable: bool = False
    """A comment or a comma too many: what follows was still read as it was meant."""


@dataclass(frozen=True, eq=False)
class JsonTree:
    """A parsed JSON text, with its syntax errors."""

    text: str
    root: Node
    errors: Sequence[JsonError]

    @cached_property
    def index(self) -> LineIndex:
        return LineIndex(self.text)

    @property
    def object_error(self) -> JsonError | None:
        """The first reason why the text is not a valid JSON object."""
        if self.errors:
            return self.errors[0]
        is_object = isinstance(self.root.value, dict)
        return None if is_object else JsonError(self.root.start, self.root.end, "It must be a JSON object.")

    def position(self, offset: int) -> Position:
        return self.index.position(offset)

    def offset(self, position: Position) -> int:
        return self.index.offset(position)

    def span(self, start: int, end: int) -> Span:
        return self.index.span(start, end)

    def span_of(self, node: Node) -> Span:
        return self.span(node.start, node.end)

    def offsets_in(self, string: Node) -> list[int]:
        """Return the offset of each character of a string's value, and then of its closing quote."""
        offsets: list[int] = []
        done = string.start + 1
        for escape in _CHARACTER.finditer(self.text, done, string.end - 1):
            offsets += range(done, escape.start() + 1)
            done = escape.end()
        return [*offsets, *range(done, string.end)]


@cached_on
def tree_of(file: File) -> JsonTree:
    return parse(file.text)


def parse(text: str) -> JsonTree:
    """Parse as much of the text as can be, and collect the errors."""
    parser = _JsonParser(text)
    root = parser.value(())
    if parser.token.kind != "end":
        parser.complain("Nothing may follow the end of the JSON. Is there a bracket too many above?")
    return JsonTree(text, root, sorted(parser.errors, key=lambda error: error.start))


_parsed_objects: WeakValueDictionary[str, ParsedObject] = WeakValueDictionary()


def _object_at(text: str, start: int) -> ParsedObject | None:
    """Return the object that starts at the offset, or None if it has a syntax error."""
    try:
        source = text[start : json.JSONDecoder().raw_decode(text, start)[1]]
    except (ValueError, RecursionError):
        return None
    if not (parsed := _parsed_objects.get(source)):
        parser = _JsonParser(source)
        node = parser.value(_IN_TOP_LIST)
        if parser.errors:  # Python's JSON also takes `NaN`
            return None
        parsed = _parsed_objects[source] = ParsedObject(source, node)
    return parsed


def _shifted(node: Node, by: int) -> Node:
    children = [_shifted(child, by) for child in node.children]
    return Node(node.start + by, node.end + by, node.value, children, node.key and _shifted(node.key, by))


class _JsonToken(NamedTuple):
    kind: str
    """A punctuation mark itself, `string`, `word` or `end`."""
    start: int
    end: int


class _JsonParser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.errors: list[JsonError] = []
        self._fatal_errors = 0
        self._tokens = self._scan(0)
        self.previous = _JsonToken("end", 0, 0)
        self.token = next(self._tokens)

    def value(self, closers: tuple[str, ...]) -> Node:
        """Parse one value. `closers` are the brackets that the containers around it wait for."""
        errors = self._fatal_errors
        if self.token.kind in ("{", "["):
            node = self._container(closers)
        elif self.token.kind in ("string", "word"):
            node = self._scalar()
        else:
            self._complain_after("A value is missing here.")
            node = Node(self.previous.end, self.previous.end, None)
        node.broken = self._fatal_errors > errors
        return node

    def complain(self, message: str, token: _JsonToken | None = None) -> None:
        _, start, end = token or self.token
        self._fatal_errors += 1
        self.errors.append(JsonError(start, end, message))

    def _complain_after(self, message: str) -> None:
        self.complain(message, self.previous)

    def _scan(self, done: int) -> Iterator[_JsonToken]:
        # After so many errors the text is not JSON at all, and reading on would only take time.
        while self._fatal_errors < _MOST_ERRORS and (found := _TOKEN.match(self.text, done)):
            kind, done = str(found.lastgroup), found.end()
            if kind == "comment":
                self.errors.append(
                    JsonError(found.start(kind), done, "JSON has no comments.", is_recoverable=True)
                )
            else:
                yield _JsonToken(found[kind] if kind == "mark" else kind, found.start(kind), done)
        while True:
            yield _JsonToken("end", len(self.text), len(self.text))

    def _take(self) -> _JsonToken:
        self.previous, self.token = self.token, next(self._tokens)
        return self.previous

    def _container(self, outer: tuple[str, ...]) -> Node:
        opener = self._take()
        closer = "}" if opener.kind == "{" else "]"
        if len(outer) >= _MOST_NESTING:
            self.complain(f"This is nested more than {_MOST_NESTING} deep. Flatten it.", opener)
            self._fatal_errors += _MOST_ERRORS
            self._take()
        children = list(self._children(closer, outer))
        if self.token.kind == closer:
            end = self._take().end
        else:
            self._complain_after(f"A `{closer}` is missing after this.")
            end = self.token.start
        plain = [child.value for child in children]
        value = plain if closer == "]" else {child.name: child.value for child in children}
        return Node(opener.start, end, value, children)

    def _children(self, closer: str, outer: tuple[str, ...]) -> Iterator[Node]:
        inner = (*outer, closer)
        # In a list of objects, a `{` in place of a key starts the next one.
        ends = {"end", *inner, *("{" if closer == "}" and "]" in outer else "")}
        starts = ("string", "word") if closer == "}" else ("string", "word", "{", "[")
        comma: _JsonToken | None = None
        needs_comma = False
        while self.token.kind not in ends:
            if self.token.kind == "," and needs_comma:
                comma, needs_comma = self._take(), False
            elif self.token.kind in starts:
                if needs_comma:
                    self._complain_after("A comma is missing after this.")
                shared = self._valid_objects() if inner == _IN_TOP_LIST and self.token.kind == "{" else []
                yield from shared or [self._member(inner) if closer == "}" else self.value(inner)]
                comma, needs_comma = None, True
            else:
                self.complain(f"This `{self.token.kind}` is out of place.")
                self._take()
        if comma and self.token.kind == closer:
            message = f"JSON allows no comma before `{closer}`."
            self.errors.append(JsonError(comma.start, comma.end, message, is_recoverable=True))

    def _valid_objects(self) -> list[Node]:
        """Take the run of valid objects that starts here, without reading those that are known."""
        text, start = self.text, self.token.start
        nodes: list[Node] = []
        parsed = _object_at(text, start)
        while parsed:
            nodes.append(node := SharedNode(parsed, start))
            if not (gap := _BETWEEN_OBJECTS.match(text, node.end)):
                break
            start, following = gap.end(), parsed.successor
            if not (following and text.startswith(following.text, start)):
                following = parsed.successor = _object_at(text, start)
            parsed = following
        if nodes:
            end = nodes[-1].end
            self.token, self._tokens = _JsonToken("}", end - 1, end), self._scan(end)
            self._take()
        return nodes

    def _member(self, closers: tuple[str, ...]) -> Node:
        if self.token.kind == "string":
            key = self._scalar()
        else:
            self.complain("A key needs straight double quotes.")
            _, start, end = self._take()
            key = Node(start, end, self.text[start:end].strip("'“”"))
        if self.token.kind == ":":
            self._take()
            node = self.value(closers)
        else:
            self._complain_after("A `:` and a value are missing after this key.")
            node = Node(key.end, key.end, None, broken=True)
        node.key = key
        return node

    def _scalar(self) -> Node:
        token = self._take()
        typed = self.text[token.start : token.end]
        return Node(token.start, token.end, (self._string if token.kind == "string" else self._word)(typed))

    def _string(self, typed: str) -> Any:
        try:
            return json.loads(typed)
        except json.JSONDecodeError as error:
            if error.msg.startswith("Unterminated"):
                self._complain_after(r"This string does not end on its line. Close it; a line break is `\n`.")
            elif "escape" in error.msg:
                self._complain_after(r"This string holds an unknown escape. Write a backslash as `\\`.")
            else:
                self._complain_after(r"This string holds a control character. Write a tab as `\t`.")
            return typed[1:].removesuffix('"')

    def _word(self, typed: str) -> Any:
        if typed in _LITERALS:
            return _LITERALS[typed]
        if number := _NUMBER.fullmatch(typed):
            if not number.lastindex and len(typed) < 100:
                return int(typed)
            # JSON cannot spell infinity, should the value be written again.
            return max(-sys.float_info.max, min(float(typed), sys.float_info.max))
        if typed.lower() in _LITERALS:
            self._complain_after(f"JSON spells this `{typed.lower()}`.")
        else:
            self._complain_after("This is not a JSON value. Text needs straight double quotes.")
        return typed.strip("'“”")
