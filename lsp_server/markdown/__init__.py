"""Markdown syntax: sections, items, lists, tables, links and suppressions. It knows no words."""
