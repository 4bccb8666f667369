"""A line of Markdown as it reads: without its markup, and cut into cells if it is a row."""

import re

_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")
_NOT_SHOWN = re.compile(
    r"<!--.*?(?:-->|$)|</?(?:summary|details|br|b|i|em|strong|sub|sup|kbd)\s?/?>", re.DOTALL
)
_CODE_SPAN = re.compile(r"`[^`]*`|https?://\S+")
_UNDERSCORED = re.compile(r"(?<![\w`/])__(?=[^\s_])([^`\n_]+)__(?![\w`.(])")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def plain(source: str) -> str:
    """The text without bold marks, comments and the targets of links. Code spans keep their backticks."""
    if "](" in source:
        source = _LINK.sub(r"\1", source)
    if "__" in source:
        source = _UNDERSCORED.sub(r"\1", source)
    return shown(source).replace("**", "").strip()


def shown(source: str) -> str:
    """The text with a space for each comment and each tag that only lays text out."""
    return _NOT_SHOWN.sub(" ", source) if "<" in source else source


def prose(text: str) -> str:
    """The text with a `0` for each code span and URL, whose words are not the author's."""
    return _CODE_SPAN.sub("0", text) if "`" in text or "://" in text else text


def cells_of(row: str) -> tuple[str, ...]:
    return tuple(map(plain, written_cells(row)))


def written_cells(row: str) -> list[str]:
    """The cells with their markup."""
    return [cell.strip() for cell in _CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|"))]


def as_cell(text: str) -> str:
    """The text with each bar escaped, so that it stays one cell of a row."""
    return _CELL_BORDER.sub(r"\\|", text)


def is_fence(line: str) -> bool:
    """Whether the line opens or closes fenced code, at any indentation."""
    return line.lstrip().startswith(("```", "~~~"))
