"""A request while it is put together, and the choice of the limits that leave a full list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from engine.arrays import Bools
from engine.asking.pieces import Piece
from engine.data.dataset import Dataset
from engine.errors import SteerError
from engine.ranking.limits import DialScores, Limit, passing
from engine.results import Request
from engine.steering.controller import MOST_NOTCHES

MOST_DIALS = 4  # more get slow, and each gets weak
ENOUGH = 12  # titles: a full list, and a little to spare for those already seen
FEWEST = 5  # so few of a subject or a genre still beat a list that is padded with others


class Rank(IntEnum):
    """The order in which wishes get their limits."""

    CEILING = 0
    GENRE = 1
    SUBJECT = 2
    MOOD = 3
    LIKENESS = 4


@dataclass
class Lean:
    """A dial, and the limits that would make sure of it, the strictest first."""

    piece: Piece
    dial: str | None
    notch: int
    rank: Rank = Rank.MOOD
    limits: Sequence[str] = ()
    limit: str | None = None  # the one that was taken
    needs_dial: bool = True  # False: its limit says it all


@dataclass
class Draft:
    dataset: Dataset
    scores: DialScores
    suitable: Bools  # for whoever asks
    leans: list[Lean] = field(default_factory=list)
    hold: list[str] = field(default_factory=list)
    where: list[str] = field(default_factory=list)
    liked: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)
    popularity: float = 0.0
    fewest: int = FEWEST
    unused: list[Piece] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def leave(self, piece: Piece, why: str = "") -> None:
        self.unused.append(piece)
        self.notes.append(why)

    def limit(self, piece: Piece, *limits: str) -> None:
        """Limits that were asked for outright, however few titles they leave."""
        try:
            for text in limits:
                passing(self.dataset, Limit.parse(text), self.scores)
        except SteerError as error:
            self.leave(piece, error.problem)
        else:
            self.where += [str(Limit.parse(text)) for text in limits]

    def finished(self, text: str, within: Sequence[str], nouns: str) -> Request:
        self._choose_limits(within, nouns)
        dials = self._choose_dials()
        unused = sorted(set(self.unused), key=lambda piece: piece.start)
        named = [f"Not used: {', '.join(f'“{run}”' for run in _runs(text, unused))}."]
        return Request(
            dials=dials,
            hold=[name for name in dict.fromkeys(self.hold) if name not in dials],
            where=list(dict.fromkeys(self.where)),
            liked=list(dict.fromkeys(self.liked)),
            unwanted=list(dict.fromkeys(self.unwanted)),
            popularity=self.popularity,
            unused=list(dict.fromkeys(word for piece in unused for word in piece.typed.split())),
            notes=list(dict.fromkeys(filter(None, [*named * bool(unused), *self.notes]))),
        )

    def _choose_limits(self, within: Sequence[str], nouns: str) -> None:
        left = np.ones(self.dataset.n_items, bool)
        # Scary for a household of children is less scary, unless they name a title or an age.
        knows_best = bool(self.liked) or any(text.startswith("age") for text in self.where)
        for text in [*within, *self.where]:
            if (passes := self._passing(text)) is not None:
                left &= passes
        for lean in sorted(self.leans, key=lambda lean: lean.rank):
            masks = {t: left & mask for t in lean.limits if (mask := self._passing(t)) is not None}
            counted = left & self.suitable if lean.rank is Rank.MOOD and not knows_best else left
            counts = {text: int((mask & counted).sum()) for text, mask in masks.items()}
            full = [text for text in counts if counts[text] >= min(ENOUGH, max(counted.sum(), 1))]
            count, is_firm = max(counts.values(), default=0), lean.rank <= Rank.SUBJECT
            if full or (is_firm and count >= (self.fewest if lean.dial else 1)):
                lean.limit = full[0] if full else max(counts, key=counts.__getitem__)
                left = masks[lean.limit]
                self.where.append(lean.limit)
            elif is_firm and lean.limits:
                self._do_without(lean, count, nouns)

    def _do_without(self, lean: Lean, count: int, nouns: str) -> None:
        few = f"Only {count}" if count else "None"
        why = f"{few} of the {nouns} left would pass {lean.limits[-1]}"
        if lean.dial:
            lean.notch = MOST_NOTCHES if lean.notch > 0 else -MOST_NOTCHES
            self.notes.append(f"{why}, so the list only leans that way.")
        else:
            self.leave(lean.piece, f"{why}.")

    def _choose_dials(self) -> dict[str, int]:
        """A wish that has its limit is the first to do without a dial."""
        wanted = [lean for lean in self.leans if lean.dial and (lean.needs_dial or not lean.limit)]
        dials: dict[str, int] = {}
        for lean in sorted(wanted, key=lambda lean: (bool(lean.limit), -lean.rank)):
            if lean.dial and (lean.dial in dials or len(dials) < MOST_DIALS):
                dials[lean.dial] = max(dials.get(lean.dial, 0), lean.notch, key=abs)
            elif not lean.limit:
                self.leave(lean.piece, f"A request turns {MOST_DIALS} dials at most.")
        return {lean.dial: dials[lean.dial] for lean in wanted if lean.dial in dials}

    def _passing(self, text: str) -> Bools | None:
        try:
            return passing(self.dataset, Limit.parse(text), self.scores)
        except SteerError:
            return None


def _runs(text: str, pieces: list[Piece]) -> list[str]:
    """Neighbours are named together."""
    spans: list[list[int]] = []
    for piece in pieces:
        if not spans or text[spans[-1][1] : piece.start].strip(" -"):
            spans.append([piece.start, 0])
        spans[-1][1] = max(spans[-1][1], piece.start + len(piece.typed))
    return list(dict.fromkeys(text[start:end] for start, end in spans))
