"""Works out how each thing in a request is wanted: the scope of “not”, “very” and “more”."""

import re
from dataclasses import dataclass, replace

from engine.asking.pieces import Cue, Maker, Piece, Range, Term, Unknown, Work

_NEGATIONS = (Cue.NOT, Cue.NO, Cue.HARDLY)
_AFTERWARDS = (Cue.FREE, Cue.LOW, Cue.UNCHANGED, Cue.ALLOWED, Cue.ISH)
_TRAILING = ("at all", "whatsoever", "a lot", "a bit", "a little", "as hell", "as possible")
_GRADES = (Cue.A_BIT, Cue.VERY, Cue.TOO, Cue.MORE, Cue.LESS)
_ADJECTIVE = re.compile(
    r"(?<!ed)y$|(ic|ful|ing|al|ive|ous|ent|ish|less|ed|dark|sad|light|fun|good)$"
)


@dataclass(frozen=True)
class Wish:
    piece: Piece
    cues: frozenset[Cue] = frozenset()
    or_previous: bool = False

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def is_negated(self) -> bool:
        return self.has(*_NEGATIONS)

    def adding(self, *cues: Cue) -> "Wish":
        return replace(self, cues=self.cues.union(cues))


def wishes_of(pieces: list[Piece]) -> list[Wish]:
    """A negation that nothing follows is a wish for something unknown, so that it is named."""
    wishes: list[Wish] = []
    pending: set[Cue] = set()
    between: list[Piece] = []  # the cues since the last wish
    for at, piece in enumerate(pieces):
        sense, last = piece.sense, wishes[-1] if wishes else None
        if not isinstance(sense, Cue):
            joints: set[object] = {cue.sense for cue in between if cue.sense is not Cue.FILLER}
            cues = pending | _own_cues(piece)
            if last:
                cues |= _inherited(last, joints, pieces[at:], cues, not between)
            is_either = Cue.OR in joints or (joints == {Cue.PAUSE} and _in_a_list(pieces[at - 2 :]))
            wishes.append(Wish(piece, frozenset(cues), is_either))
            pending, between = set(), []
            continue
        is_last = _sense_after(pieces, at) in (None, Cue.PAUSE, Cue.BUT, Cue.AND)
        follows = last and all(cue.sense in (Cue.FILLER, Cue.VERY) for cue in between)
        if last and follows and (sense in _AFTERWARDS or (is_last and _looks_back(piece))):
            wishes[-1] = _amended(last, sense, piece.phrase)
        elif sense in (Cue.PAUSE, Cue.BUT) or (sense is Cue.AND and pending != {Cue.KEEP}):
            if not (sense is Cue.BUT and piece.phrase in ("just", "only") and not is_last):
                wishes += _dangling(between, pending)
                pending = set()
        elif sense in _NEGATIONS and pending & {Cue.NO, Cue.NOT} and sense is not Cue.HARDLY:
            pending -= {Cue.NO, Cue.NOT}  # nothing that isn't funny
        elif piece.phrase == "with" and isinstance(_sense_after(pieces, at), Maker):
            pending.add(Cue.STARRING)
        elif sense is Cue.HATE:
            pending = pending - {Cue.VERY} | {Cue.NO, Cue.LIKE}
        elif sense in _NEGATIONS:
            pending = pending - {Cue.VERY} | {sense}  # “really not gory” is not “not very gory”
        elif sense is Cue.FREE:
            wishes.append(Wish(replace(piece, sense=Unknown())))
        else:
            pending.add(sense)
        between.append(piece)
    return wishes + _dangling(between, pending)


def _sense_after(pieces: list[Piece], at: int) -> object:
    return pieces[at + 1].sense if at + 1 < len(pieces) else None


def _own_cues(piece: Piece) -> set[Cue]:
    if isinstance(piece.sense, Term) and piece.sense.form:
        return {piece.sense.form}
    return {Cue.MORE} if isinstance(piece.sense, Range) and piece.sense.is_comparative else set()


def _inherited(
    last: Wish, joints: set[object], rest: list[Piece], own: set[Cue], is_adjacent: bool
) -> set[Cue]:
    """What carries over from the wish before, as “no” does in “no gore or ghosts”."""
    sense, before = rest[0].sense, last.piece.sense
    kept = set(last.cues & {*_NEGATIONS, *_GRADES, Cue.LIKE, Cue.SEEN, Cue.ALLOW, Cue.STARRING})
    kept -= _own_cues(last.piece) | (set(_GRADES) if own & set(_GRADES) else set())
    joints = joints - {*_GRADES, Cue.LIKE}
    if own & {*_NEGATIONS, Cue.ALLOW}:
        return set()
    if isinstance(sense, Work | Maker) and type(sense) is type(before):
        return kept if joints <= {Cue.AND, Cue.OR, Cue.PAUSE} else set()
    if not last.has(*_NEGATIONS, Cue.LESS, Cue.ALLOW):
        return set()
    if Cue.OR in joints and joints <= {Cue.OR, Cue.PAUSE, Cue.WITH, Cue.BY}:
        return kept
    is_noun = isinstance(sense, Term | Unknown) and not _is_adjective(rest[0]) and not own
    if joints == {Cue.PAUSE} and last.has(Cue.NO, Cue.NOT) and _in_a_list(rest):
        return kept
    if joints == {Cue.AND} and last.has(Cue.NO, Cue.HARDLY, Cue.ALLOW) and is_noun:
        return kept
    if not joints and isinstance(before, Unknown) and isinstance(sense, Term | Unknown):
        return kept  # no gratuitous violence
    if is_adjacent and last.has(Cue.NO) and isinstance(sense, Term | Unknown) and is_noun:
        return kept | {Cue.TOO}  # “no teen dramas” does not rule out every drama
    return set()


def _in_a_list(rest: list[Piece]) -> bool:
    """Whether this is “a, b or c”."""
    senses = [piece.sense for piece in rest[:8] if piece.sense is not Cue.FILLER]
    shape = "".join(
        "x" if not isinstance(sense, Cue) else {Cue.PAUSE: ",", Cue.OR: "|"}.get(sense, "-")
        for sense in senses
    )
    return bool(re.match(r"(x,)*x,?\|x", shape))


def _is_adjective(piece: Piece) -> bool:
    is_tone = not isinstance(piece.sense, Term) or piece.sense.is_tone
    return is_tone and bool(_ADJECTIVE.search(piece.phrase))


def _looks_back(piece: Piece) -> bool:
    """“Keep the gore low”, “not scary at all”, “horror I hate”."""
    return piece.sense in (Cue.HARDLY, Cue.HATE) or piece.phrase in (*_TRAILING, "the better")


def _amended(wish: Wish, cue: Cue, phrase: str) -> Wish:
    if phrase == "the better":  # the scarier, or the less gore
        return replace(wish, cues=frozenset([Cue.NO if wish.has(Cue.LESS) else Cue.VERY]))
    if cue is Cue.ISH and isinstance(wish.piece.sense, Work | Maker):
        return wish.adding(Cue.LIKE)
    if cue is Cue.ISH:
        return wish.adding(Cue.A_BIT) if phrase == "ish" else wish
    meant = {
        Cue.FREE: Cue.NO,
        Cue.HATE: Cue.NO,
        Cue.LOW: Cue.HARDLY,
        Cue.UNCHANGED: Cue.SAME,
        Cue.ALLOWED: Cue.ALLOW,
    }.get(cue, cue)
    if cue is Cue.VERY and wish.is_negated:
        meant = Cue.FREE  # not at all
    return replace(wish, cues=wish.cues - {Cue.KEEP} | {meant})


def _dangling(between: list[Piece], pending: set[Cue]) -> list[Wish]:
    left = pending & {*_NEGATIONS, Cue.LESS}
    return [Wish(replace(cue, sense=Unknown())) for cue in between if cue.sense in left][-1:]
