"""Find literal credentials. Only their kind and place leave this module, never their text."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import LineIndex, Span, newline_of

_QUOTE = r"""\\?["']"""
_VALUE = r"""(?P<value>[^\s"'\\&,;`]{1,2000}+)"""
_IN_CONTEXT = {
    "a password in a URL": r"://[^\s/:@\"']{0,100}:(?P<value>[^\s/@\"']{1,200})@",
    "an authorization header": r"(?:Bearer|Basic|Token) (?P<value>[\w.~+/=-]{8,2000}+)(?![({])",
    "a key in a URL": r"[?&](?:key|sig|auth)=" + _VALUE,
    "a password": r"curl [^\n]{0,200}?(?:-u|--user) [^\s:]{1,100}:" + _VALUE,
    "a command's password": r"(?:mysql[^\n|;&]{0,200}? -p|sshpass -p ?|redis-cli[^\n|;&]{0,200}? -a )"
    + _VALUE,
}
# A variable, a template, a command's output, a vault's address, a path, or a call in a script.
_REFERENCE = re.compile(
    r"\$[{(A-Z_]|^[$<\[({%~@/]|\{\{|^\.\.?/|^[a-z][a-z0-9+]*://|^(?:env|vault|secret|file|keychain):|^[A-Z]:$"
    r"|^[A-Z]+(?:_[A-Z0-9]+)+$|^[A-Za-z_][\w.]*+[(\[]|^(?:process|os|self|this|config|settings|args|secrets)\."
    r"|\.(?:json|pem|txt|key|env|ya?ml)$"
)
_MASK = re.compile(r"[xX]{8}|\*{4}|0{12}|(?i:your)")
# Shorter values are words or numbers more often than secrets.
_SHORTEST_SETTING = 6
_SHORTEST_RANDOM = 10
# A camel-case name has fewer changes from lower to upper case.
_LEAST_CASE_CHANGES = 5
_MOST_PIECES_KEPT = 8192
_LONGEST_PIECE_KEPT = 2000


class Credential(NamedTuple):
    what: str
    """Its kind, as in `a GitHub token`."""
    span: Span


@cached_on
def credentials_in(file: File) -> list[Credential]:
    """Find the literal credentials in a file, in order and without overlaps."""
    # In settings any literal under such a name is one. Prose and code also use those words for other things.
    is_settings = file.path.suffix.lower() == ".json" or ".env" in file.path.name
    # No match spans the end of a JSON object and of its line. Cut there, an edit leaves most pieces known.
    cut = "}," + newline_of(file.text)
    pieces = file.text.split(cut)
    found = [
        (_in_piece if len(piece) < _LONGEST_PIECE_KEPT else _in_piece.__wrapped__)(piece, is_settings)
        for piece in pieces
    ]
    if not any(found):
        return []
    lines, offsets = LineIndex(file.text), accumulate((len(piece + cut) for piece in pieces), initial=0)
    return [
        Credential(what, lines.span(offset + start, offset + end))
        for offset, matches in zip(offsets, found, strict=False)
        for start, end, what in matches
    ]


def has_credential(text: str) -> bool:
    return any(_candidates(text, is_settings=True))


@lru_cache(maxsize=_MOST_PIECES_KEPT)
def _in_piece(text: str, is_settings: bool) -> list[tuple[int, int, str]]:
    """List the matches in order, without overlaps."""
    found: list[tuple[int, int, str]] = []
    for match in sorted(_candidates(text, is_settings), key=lambda each: each[0]):
        if not found or match[0] >= found[-1][1]:
            found.append(match)
    return found


def _candidates(text: str, is_settings: bool) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and kind of each match: by its form, its context, or the name it is given."""
    kinds = list(bundled("apx")["credentials"]["forms"])
    for found in _forms().finditer(text):
        if not _MASK.search(found.group()) and (is_settings or "EXAMPLE" not in found.group()):
            yield *found.span(), kinds[int(str(found.lastgroup)[1:])]
    for what, pattern in _IN_CONTEXT.items():
        for found in re.finditer(pattern, text):
            is_password = "password" in what and not re.fullmatch(
                "(?i)pass(?:word)?|secret|pwd?", found["value"]
            )
            if _is_literal(found["value"]) and (
                (is_password and is_settings) or _looks_random(found["value"])
            ):
                yield *found.span("value"), what
    for found in _assignment().finditer(text):
        value = found["value"]
        is_whole_setting = is_settings and found["quote"] and text[found.end() : found.end() + 1] in "\"'\\"
        # `MAPS_KEY` and `SORT_KEY` differ only in their values.
        is_enough = is_whole_setting and len(value) >= _SHORTEST_SETTING and not found["vague"]
        if _is_literal(value) and (is_enough or _looks_random(value)):
            yield *found.span("value"), "a credential"


def _is_literal(value: str) -> bool:
    """Whether the value is neither a reference to a secret nor a placeholder."""
    return not _REFERENCE.search(value) and not _placeholder().search(value)


def _looks_random(value: str) -> bool:
    is_mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    changes_case_often = len(re.findall("[a-z][A-Z]", value)) >= _LEAST_CASE_CHANGES
    return value.isascii() and len(value) >= _SHORTEST_RANDOM and bool(is_mixed or changes_case_often)


@cache
def _forms() -> re.Pattern[str]:
    forms = bundled("apx")["credentials"]["forms"].values()
    alternatives = "|".join(f"(?P<f{index}>{form})" for index, form in enumerate(forms))
    return re.compile(rf"(?:(?<![\w-])|(?<=\\[nt]))(?:{alternatives})", re.ASCII)


@cache
def _assignment() -> re.Pattern[str]:
    """Match `TOKEN=…`, `"api_key": "…"`, `--password …`, and `"--token", "…"` in a list of arguments."""
    names = "|".join(bundled("apx")["credentials"]["names"])
    flag = rf"--(?<!---)[a-z-]{{0,30}}?(?:{names})(?:{_QUOTE},\s{{0,80}}| )"
    setting = rf"(?:{names}|(?P<vague>(?-i:_KEY)))(?:{_QUOTE})?[ \t]{{0,8}}[:=][ \t]{{0,8}}"
    scheme = "(?:(?:Bearer|Basic|Token) )?"
    return re.compile(rf"(?:{flag}|{setting})(?P<quote>{_QUOTE})?{scheme}{_VALUE}", re.IGNORECASE | re.ASCII)


@cache
def _placeholder() -> re.Pattern[str]:
    return re.compile("|".join(bundled("apx")["credentials"]["placeholders"]), re.IGNORECASE)
