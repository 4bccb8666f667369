"""APX is JavaScript, whose strings differ from Python's in what they trim and how they count."""

WHITESPACE = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)


def trim(text: str) -> str:
    """`text.trim()`."""
    return text.strip(WHITESPACE)


def length(text: str) -> int:
    """`text.length`, which counts UTF-16 code units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def head(text: str, units: int) -> str:
    """`text.slice(0, units)`, which may end in half a surrogate pair."""
    return text[:units].encode("utf-16-le", "surrogatepass")[: units * 2].decode("utf-16-le", "surrogatepass")


def is_truthy(value: object) -> bool:
    """`Boolean(value)`: unlike in Python, an empty list or object is true."""
    return isinstance(value, list | dict) or bool(value)
