"""The width of text in a terminal, where Hangul and emoji take two columns and combining marks none."""


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import width  # takes 25 ms to load

    return int(width(text, control_codes="ignore"))


def truncated(text: str, columns: int) -> str:
    """Return the text, cut and ended with `…` if it is wider than `columns`."""
    if display_width(text) <= columns:
        return text
    end = 0
    while display_width(text[: end + 1]) < columns:
        end += 1
    return text[:end] + "…"


def padded(text: str, columns: int) -> str:
    """Return the text, truncated or filled with spaces to exactly `columns`."""
    text = truncated(text, columns)
    return text + " " * (columns - display_width(text))
