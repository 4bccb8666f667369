"""Strings in, values out: word lists, tokens, dates, IDs, tense and mood. It knows no Markdown."""
