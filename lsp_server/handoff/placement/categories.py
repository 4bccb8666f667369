"""What an item can be about, and the home of each."""

from enum import StrEnum, auto

from lsp_server.core.vocabulary import Role


class Category(StrEnum):
    """The values are the labels of the corpus, and the columns of `data/weights.tsv` in their order."""

    CURRENT = auto()
    HISTORY = auto()
    BACKLOG = auto()
    REFERENCE = auto()
    LESSON = auto()
    RULE = auto()
    STATUS = auto()


HOME_OF = {
    Category.CURRENT: Role.SESSION,
    Category.HISTORY: Role.RUNS,
    Category.BACKLOG: Role.BACKLOG,
    Category.REFERENCE: Role.INBOX,
    Category.LESSON: Role.INBOX,
    Category.RULE: Role.RULES,
    Category.STATUS: Role.STATUS,
}
CATEGORY_OF = {home: category for category, home in HOME_OF.items()}

# As a reason says it.
WORDS_FOR = {
    Category.CURRENT: "current state",
    Category.HISTORY: "finished",
    Category.BACKLOG: "future work",
    Category.REFERENCE: "reference",
    Category.LESSON: "reusable knowledge",
    Category.RULE: "a standing rule",
    Category.STATUS: "long-term status",
}
