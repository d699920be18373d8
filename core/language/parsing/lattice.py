"""A word lattice: what each word may be meant for, and what may be passed over, at what cost."""

from collections.abc import Callable, Iterable, Mapping
from itertools import dropwhile, islice

from core.text.words import PAUSE, Words

_HESITATIONS = ("um", "uh", "er", "erm")
_STAMMER_COST = 2.0
_LONGEST_STAMMER = 3


class Lattice:
    def __init__(
        self,
        words: Words,
        variants: Callable[[str], Mapping[str, float]] = lambda word: {},
        filler: Iterable[tuple[int, int, float]] = (),
    ) -> None:
        """`filler` is the start, end and cost of each stretch that says nothing."""
        self.words = words
        self.options = [{**variants(word), word: 0.0} for word in words]
        skips = [(at, at + 1, 0.0) for at, word in enumerate(words) if word == PAUSE]
        skips += [*filler, *self._stammers()]
        # From each position: where the next word may be, and the words that may come next.
        self.starts: list[dict[int, float]] = [{at: 0.0} for at in range(len(words) + 1)]
        for start, end, cost in sorted(skips, reverse=True):
            for later, more in self.starts[end].items():
                known = self.starts[start].get(later, cost + more)
                self.starts[start][later] = min(known, cost + more)
        self.following = [
            [
                (word, start + 1, skipped + cost)
                for start, skipped in starts.items()
                if start < len(words)
                for word, cost in self.options[start].items()
            ]
            for starts in self.starts
        ]

    def pause_after(self, at: int) -> list[tuple[int, float]]:
        """The pause that comes next, if one does, and the cost of the way to it. An end is one."""
        if at == 0 or self.words[at - 1] == PAUSE:
            return [(at, 0.0)]
        ahead = sorted(self.starts[at].items())
        return [pair for pair in ahead if self.words[pair[0] :][:1] in ((), (PAUSE,))][:1]

    def runs_on_at(self, at: int) -> bool:
        """The pauses around an "um" are none."""
        return self.words[at : at + 1] != (PAUSE,) or self.words[at + 1] in _HESITATIONS

    def _stammers(self) -> Iterable[tuple[int, int, float]]:
        for at in range(len(self.words)):
            for end in range(at + 1, min(at + _LONGEST_STAMMER + 1, len(self.words))):
                said = self.words[at:end]
                again = dropwhile(lambda word: word in (PAUSE, *_HESITATIONS), self.words[end:])
                if said == tuple(islice(again, len(said))) and "".join(said).isalpha():
                    yield at, end, _STAMMER_COST
