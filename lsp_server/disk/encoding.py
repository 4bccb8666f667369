"""Bytes to text and back, such that an untouched text gives the same bytes."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal

if TYPE_CHECKING:
    import chardet

_BOM = "\ufeff"
# Windows-1252 is left out: almost any bytes are valid in it, so damaged UTF-8 would pass for it.
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp949", "gb18030", "cp932"),
)
# chardet gives about 0.03 for one right word in an English file, and up to 0.16 for a wrong phrase.
_LEAST_CONFIDENCE = 0.02
_SURE_CONFIDENCE = 0.25


def decode(path: Path, data: bytes) -> File:
    """Read the bytes as UTF-8, or else as chardet says. A file that they do not fit says why."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:  # without its mark, UTF-16 may be valid UTF-8 too
            text = data.decode()
            return File(path, text.removeprefix(_BOM), bom=text.startswith(_BOM))
    import chardet  # few files need it, and every command would wait for it

    found = chardet.detect(
        data,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
        # A last line may end in half a UTF-8 character, which would pass for a whole one in CP932.
        max_bytes=len(data) if data.endswith(b"\n") else max(len(data) - 2, 4),
    )
    encoding = _codec(found, data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        return File(path, problem=_cause(error))
    if "\0" in text:
        return File(path, problem="It holds NUL bytes: it is binary, or mixes encodings. Save it as UTF-8.")
    if text.encode(encoding) != data:  # CP932 spells some characters in two ways
        return File(path, problem=f"{encoding.upper()} would not keep its bytes. Save it as UTF-8.")
    is_guess = not encoding.startswith("utf") and found["confidence"] < _SURE_CONFIDENCE
    return File(path, text.removeprefix(_BOM), encoding, text.startswith(_BOM), is_guess=is_guess)


def encode(text: str, like: File | None) -> bytes:
    """The text in the encoding of the file that it replaces."""
    encoding = like.encoding if like else "utf-8"
    marked = _BOM + text if like and like.bom else text
    try:
        return marked.encode(encoding)
    except UnicodeEncodeError as error:
        name = like.path.name if like else "The new file"
        character = f"U+{ord(marked[error.start]):04X}"
        raise Refusal(
            f"{name} is in {encoding.upper()}, which cannot hold {character}. Save it as UTF-8."
        ) from None


def _codec(found: "chardet.DetectionDict", data: bytes) -> str:
    """Turn chardet's answer into the name of a codec that also writes the same bytes back."""
    name = found["encoding"]
    # Another MIME type means that chardet believed the text, such as a quoted `<meta charset>`.
    if name is None or found["confidence"] < _LEAST_CONFIDENCE or found["mime_type"] != "text/plain":
        return "utf-8"
    if name in ("utf-16", "utf-32"):  # these would write the machine's byte order, not the file's
        return f"{name}-le" if data.startswith(b"\xff") else f"{name}-be"
    return name


def _cause(error: UnicodeDecodeError) -> str:
    if error.reason in ("unexpected end of data", "truncated data", "incomplete multibyte sequence"):
        return "It ends in half a character: a write was cut short. Mend its last line."
    line = error.object.count(b"\n", 0, error.start) + 1
    return (
        f"Line {line} is not valid {error.encoding.upper()} (byte 0x{error.object[error.start]:02X}): "
        "the file is damaged or in a legacy encoding. Save it as UTF-8."
    )
