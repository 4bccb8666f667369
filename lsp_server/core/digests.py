"""Hashes that name a text in requests, plans and receipts. Stored ones depend on them."""

import hashlib

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on


@cached_on
def version_of(file: File) -> str:
    """The SHA-256 of a file's lines, whatever their endings and encoding."""
    return sha256("\n".join(file.lines))


def sha256(text: str) -> str:
    # An editor's buffer can hold half a surrogate pair.
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
