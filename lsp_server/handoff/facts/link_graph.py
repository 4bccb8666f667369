"""Which statements repeat or contradict each other, kept up to date as they come and go.

Two nodes are compared only if they share a key, or two words, that few others have. Whether they are
linked depends on the two alone and on which band of rarity each of their words is in. A node that comes or
goes therefore disturbs others only when it moves a word across the edge of a band, and then only the few that
have that word. So the links are always those that a fresh index would find.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from itertools import chain
from typing import Generic, Protocol, TypeVar

RARE = 5
"""A word that at most this many nodes have is good evidence."""
CROWD = 24
"""A word or key that more nodes have leads to no comparison."""


class Indexed(Protocol):
    @property
    def words(self) -> Collection[str]: ...

    @property
    def keys(self) -> Collection[Hashable]: ...


Node = TypeVar("Node", bound=Indexed)
Link = TypeVar("Link")


class LinkGraph(Generic[Node, Link]):
    def __init__(self, compare: Callable[[Node, Node, Callable[[str], int]], Link | None]) -> None:
        """`compare` is symmetric. Its third argument gives a word's band: 0 is rare, 2 is common."""
        self.links: dict[Node, dict[Node, Link]] = {}
        self.holders: dict[Hashable, tuple[Node, ...] | set[Node]] = {}
        """Most terms have few, for which a tuple takes a quarter of the memory."""
        self._compare = compare

    def update(self, gone: Collection[Node], new: Collection[Node]) -> set[Node]:
        """Returns the nodes whose links may have changed."""
        terms = {term for node in chain(gone, new) for term in chain(node.words, node.keys)}
        bands = {term: self.rarity(term) for term in terms if term in self.holders}
        for node in gone:
            for term in chain(node.words, node.keys):
                self._remove(term, node)
        shifted: set[Node] = set(new)
        stayers = {term: len(self.holders[term]) for term in bands}
        for node in new:
            for term in chain(node.words, node.keys):
                self._add(term, node)
        for term, band in bands.items():
            if not self.holders[term]:
                del self.holders[term]
            elif stayers[term] and self.rarity(term) != band:
                shifted.update(self.holders[term])
        touched = self._unlink(chain(gone, shifted))
        waiting = set(shifted)
        for node in shifted:
            waiting.discard(node)
            self._link(node, waiting)
            touched.update(self.links.get(node, ()))
        return touched.union(shifted).difference(gone)

    def rarity(self, term: Hashable) -> int:
        holders = len(self.holders.get(term, ()))
        return (holders > RARE) + (holders > CROWD)

    def _add(self, term: Hashable, node: Node) -> None:
        holders = self.holders.get(term, ())
        if isinstance(holders, set):
            holders.add(node)
        elif node not in holders:
            self.holders[term] = (*holders, node) if len(holders) < CROWD else {*holders, node}

    def _remove(self, term: Hashable, node: Node) -> None:
        holders = self.holders[term]
        if isinstance(holders, set):
            holders.discard(node)
        else:
            self.holders[term] = tuple([each for each in holders if each is not node])

    def _unlink(self, nodes: Iterable[Node]) -> set[Node]:
        touched = set()
        for node in nodes:
            for other in self.links.pop(node, ()):
                touched.add(other)
                del self.links[other][node]
                if not self.links[other]:
                    del self.links[other]
        return touched

    def _link(self, node: Node, later: set[Node]) -> None:
        """Those that come `later` will compare themselves with this one."""
        shared = Counter(chain.from_iterable(self._few_holders(node.words)))
        candidates = {other for other, count in shared.items() if count > 1}
        for other in candidates.union(*self._few_holders(node.keys)) - later:
            if other is not node and (link := self._compare(node, other, self.rarity)) is not None:
                self.links.setdefault(node, {})[other] = link
                self.links.setdefault(other, {})[node] = link

    def _few_holders(self, terms: Iterable[Hashable]) -> list[Collection[Node]]:
        return [holders for term in terms if 1 < len(holders := self.holders[term]) <= CROWD]
