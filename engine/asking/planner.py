"""Turns wishes into dials, holds, limits and liked titles."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import isnan

from engine.arrays import Floats
from engine.asking.dial_scores import EITHER
from engine.asking.draft import Draft, Lean, Rank
from engine.asking.pieces import Cue, Fame, Maker, Range, Term, Unknown, Work, Written
from engine.asking.ranges import settle_ranges
from engine.asking.scanner import Lexicon
from engine.asking.wishes import Wish
from engine.errors import SteerError
from engine.ranking.dials import LIKE, DialFinder

A_BIT, PLAINLY, VERY = 1, 3, 5  # notches
FLOORS = {A_BIT: (0.3,), PLAINLY: (0.5, 0.3), VERY: (0.7, 0.5, 0.3)}
NONE, NOT, NOT_TOO = 0.15, 0.3, 0.5  # ceilings
A_BIT_AT_MOST = 0.7
LIKENESS = (0.1, 0.01)  # floors: about the nearest twentieth of the titles, and the nearest tenth
STEP = 0.1  # “funnier than X” is funnier by at least this
POPULARITY = 0.5

# A genre label is loose: Fargo is a comedy. Its mood brings the clearest cases to the top.
_GENRE_MOODS = {"comedy": "funny", "horror": "scary", "romance": "romantic", "thriller": "tense"}


class Planner:
    """For one request."""

    def __init__(
        self, draft: Draft, lexicon: Lexicon, dials: DialFinder, toward: Callable[[str], str]
    ) -> None:
        self._draft, self._lexicon, self._dials, self._toward = draft, lexicon, dials, toward
        self._dataset = draft.dataset
        self._anchor: int | None = None  # the title that “funnier” compares with
        self._turns = False  # whether anything is to change, so that “keep” can mean a hold

    def plan(self, wishes: list[Wish]) -> None:
        wishes = [wish for wish in wishes if not wish.has(Cue.ALLOW)]
        self._turns = any(w.has(Cue.MORE, Cue.LESS) and not w.has(Cue.KEEP) for w in wishes)
        rows = [
            w.piece.sense.row for w in wishes if isinstance(w.piece.sense, Work) and _is_liked(w)
        ]
        self._anchor = next((row for row in rows if row < self._dataset.n_items), None)
        settle_ranges(self._draft, wishes, self._anchor)
        self._makers([wish for wish in wishes if isinstance(wish.piece.sense, Maker)])
        for group in _alternatives(wishes):
            wish, sense = group[0], group[0].piece.sense
            if group[1:]:
                self._either(group)
            elif isinstance(sense, Term):
                self._term(wish, sense)
            elif isinstance(sense, Work):
                self._work(wish, sense)
            elif isinstance(sense, Fame):
                against = wish.is_negated or wish.has(Cue.LESS)
                self._draft.popularity = POPULARITY * (-sense.sign if against else sense.sign)
            elif isinstance(sense, Written) and not wish.is_negated:
                self._draft.limit(wish.piece, sense.limit)
            elif isinstance(sense, Unknown | Written):
                self._draft.leave(wish.piece, sense.note if isinstance(sense, Unknown) else "")
        self._near_the_liked()
        self._for_children(wishes)
        self._drop_contradictions()

    # Moods, subjects and genres

    def _term(self, wish: Wish, term: Term) -> None:
        dial, negated = self._steerable(term.dial), wish.is_negated
        if dial is None and not term.genre and term.dial not in self._dataset.tags.row_of:
            self._draft.leave(wish.piece)
            return
        keeps = wish.has(Cue.KEEP) and self._turns and not (negated or wish.has(Cue.MORE, Cue.LESS))
        no_further = negated and wish.has(Cue.MORE, Cue.LESS)
        if dial and (wish.has(Cue.SAME) or ((keeps or no_further) and term.is_tone)):
            self._hold(wish, term, dial, no_further and wish.has(Cue.MORE))
        elif negated or wish.has(Cue.LESS, Cue.THAN, Cue.TOO):
            self._against(wish, term, dial)
        else:
            self._towards(wish, term, dial)

    def _towards(self, wish: Wish, term: Term, dial: str | None) -> None:
        notch = _notch(wish)
        lean = Lean(wish.piece, dial, notch * term.sign)
        if wish.has(Cue.MORE):
            lean.limits = self._beyond_anchor(term.dial, term.sign, STEP)
        elif term.sign < 0:
            ceilings = {A_BIT: [], PLAINLY: [NOT, NOT_TOO], VERY: [NONE, NOT, NOT_TOO]}[notch]
            lean.limits = self._bounds(term.dial, "<=", *ceilings)
        elif term.genre and notch > A_BIT:
            lean.rank, lean.limits, lean.needs_dial = Rank.GENRE, [f"genre={term.genre}"], False
            mood = self._lexicon.terms.find(_GENRE_MOODS.get(term.genre, ""))
            if mood and self._steerable(mood.dial):
                self._draft.leans.append(Lean(replace(wish.piece, typed=""), mood.dial, notch - 1))
        elif term.is_tone or notch > A_BIT:
            lean.rank = Rank.MOOD if term.is_tone else Rank.SUBJECT
            lean.limits = self._bounds(term.dial, ">=", *FLOORS[notch])
            if notch == A_BIT:
                ceiling = self._bounds(term.dial, "<=", A_BIT_AT_MOST)
                self._draft.leans.append(Lean(wish.piece, None, 0, Rank.MOOD, ceiling))
        self._add(lean)

    def _against(self, wish: Wish, term: Term, dial: str | None) -> None:
        is_mild = wish.has(Cue.TOO, Cue.VERY, Cue.HARDLY, Cue.THAN) and not wish.has(Cue.FREE)
        notch = 2 if is_mild else VERY if wish.has(Cue.FREE) else PLAINLY
        lean = Lean(wish.piece, dial, -notch * term.sign, Rank.CEILING)
        if wish.has(Cue.LESS) and not wish.is_negated:
            lean.notch, lean.rank = -_notch(wish) * term.sign, Rank.MOOD
            lean.limits = self._beyond_anchor(term.dial, -term.sign, STEP)
        elif term.genre and not is_mild:
            self._draft.limit(wish.piece, f"genre!={term.genre}")
            return
        elif term.sign > 0 and not (is_mild and term.genre) and not wish.has(Cue.THAN):
            ceilings = [NONE] * wish.has(Cue.FREE) + [NOT] * (not is_mild) + [NOT_TOO]
            lean.limits = self._bounds(term.dial, "<=", *ceilings)
        self._add(lean)

    def _hold(self, wish: Wish, term: Term, dial: str, is_ceiling: bool) -> None:
        """Beside a title, the level to keep is that title's."""
        sign = -term.sign if is_ceiling else term.sign
        if limits := self._beyond_anchor(dial, sign, -0.01 if is_ceiling else -2.5 * STEP):
            self._add(Lean(wish.piece, None, 0, Rank.CEILING, limits))
        else:
            self._draft.hold.append(dial)

    def _either(self, group: list[Wish]) -> None:
        terms = [wish.piece.sense for wish in group if isinstance(wish.piece.sense, Term)]
        if all(term.genre for term in terms):
            genres = EITHER.join(dict.fromkeys(str(term.genre) for term in terms))
            self._draft.limit(group[0].piece, f"genre={genres}")
            return
        for wish, term in zip(group, terms, strict=True):
            self._add(Lean(wish.piece, self._steerable(term.dial), _notch(wish) * term.sign))
        if all(term.sign > 0 for term in terms) and not group[0].has(Cue.MORE):
            either = EITHER.join(dict.fromkeys(term.dial for term in terms))
            floors = self._bounds(either, ">=", *FLOORS[PLAINLY])
            self._draft.leans.append(Lean(group[0].piece, None, 0, Rank.MOOD, floors))

    def _near_the_liked(self) -> None:
        """Else a long history outweighs them: “like Alien” would stay a list of cartoons."""
        liked = [lean for lean in self._draft.leans if lean.rank is Rank.LIKENESS]
        names = [
            f"{LIKE}id:{item_id}" if re.search("[<>=!|]", name) else name
            for item_id in dict.fromkeys(self._draft.liked)
            for name in [self._toward(item_id)]
        ]
        if liked:
            liked[0].limits = self._bounds(EITHER.join(names), ">=", *LIKENESS)

    def _for_children(self, wishes: list[Wish]) -> None:
        """What a child may see is not yet what a child would like."""
        ranges = (w.piece for w in wishes if not w.is_negated and "pg" not in w.piece.phrase)
        for piece in ranges:
            age = piece.sense
            is_young = isinstance(age, Range) and age.column == "age" and (age.high or 99) <= 10
            if is_young and (dial := self._steerable("children")):
                self._draft.leans.append(Lean(replace(piece, typed=""), dial, 2))

    def _drop_contradictions(self) -> None:
        """What was said outright wins over what a genre implies, and else the later wish does."""
        leans, last = self._draft.leans, {}
        for lean in sorted(leans, key=lambda lean: bool(lean.piece.typed)):
            last[lean.dial] = lean
        for lean, winner in [(lean, last[lean.dial]) for lean in leans if lean.dial]:
            if not lean.piece.typed and lean.dial in self._draft.hold:
                leans.remove(lean)
            elif lean.notch * winner.notch >= 0:
                continue
            elif abs(winner.notch) == 2 and winner.rank is Rank.CEILING and lean.piece.typed:
                # “Scary but not too scary” is a band.
                lean.notch, lean.limits = 1, self._bounds(str(lean.dial), ">=", *FLOORS[A_BIT])
                winner.dial, winner.limits = None, [f"{lean.dial}<={A_BIT_AT_MOST}"]
            else:
                leans.remove(lean)
                if lean.piece.typed:
                    self._draft.leave(lean.piece, f"“{winner.piece.typed}” says the opposite.")

    def _add(self, lean: Lean) -> None:
        if lean.dial or lean.limits:
            self._draft.leans.append(lean)
        else:
            self._draft.leave(lean.piece, f"“{lean.piece.typed}” cannot steer this catalogue.")

    def _bounds(self, tag: str, sign: str, *bounds: float) -> list[str]:
        """None where a column has the dial's name, or where the dial is a guess."""
        is_known = tag not in self._lexicon.columns and self._scores(tag) is not None
        return [f"{tag}{sign}{bound:g}" for bound in bounds if is_known]

    def _scores(self, name: str) -> Floats | None:
        tags = self._dataset.tags
        return tags.scores[tags.row_of[name]] if name in tags.row_of else self._draft.scores(name)

    def _beyond_anchor(self, tag: str, sign: int, step: float) -> list[str]:
        scores = None if self._anchor is None else self._scores(tag)
        if scores is None or isnan(score := float(scores[self._anchor])):
            return []
        near = round(min(max(score + sign * step, 0.05), 0.95), 2)
        clear = max(near, NOT_TOO) if sign > 0 else min(near, NOT_TOO)
        return self._bounds(tag, ">=" if sign > 0 else "<=", *[clear] * (step > 0), near)

    def _steerable(self, name: str) -> str | None:
        try:
            self._dials.steerable(name)
        except SteerError:
            return None
        return name

    # Titles and people

    def _work(self, wish: Wish, work: Work) -> None:
        draft, catalogue = self._draft, self._dataset.catalogue
        if work.row >= self._dataset.n_items:
            why = f"Too little is known of {catalogue.titles[work.row]} to steer by it."
            draft.leave(wish.piece, why)
            return
        item_id, is_liked = catalogue.ids[work.row], _is_liked(wish)
        (draft.liked if is_liked else draft.unwanted).append(item_id)
        draft.notes.append(work.note)
        if is_liked or wish.has(Cue.LIKE, Cue.LESS):
            notch = max(_notch(wish), 2) if is_liked else -PLAINLY
            rank = Rank.LIKENESS if is_liked else Rank.MOOD
            draft.leans.append(Lean(wish.piece, self._toward(item_id), notch, rank))

    def _makers(self, wishes: list[Wish]) -> None:
        draft, names, wanted = self._draft, self._lexicon.names, {}
        for wish in wishes:
            maker = wish.piece.sense
            assert isinstance(maker, Maker)
            if names.role == "director" and _is_cast(wish, maker):
                why = f"The catalogue names no cast. For the director, write “by {maker.name}”."
                draft.leave(wish.piece, why)
                continue
            draft.notes.append(maker.note)
            if wish.is_negated and not wish.has(Cue.THAN):
                draft.limit(wish.piece, f"{names.role}!={maker.name}")
            elif wish.has(Cue.SEEN):
                draft.limit(wish.piece, f"{names.role}!={maker.name}")
                self._work(Wish(wish.piece), names.typical_of(maker))
            elif wish.has(Cue.LIKE, Cue.THAN) or wish.piece.phrase.endswith(("esque", "kian")):
                self._work(wish, names.typical_of(maker))
            else:
                wanted[maker.name] = wish.piece
        if wanted:
            draft.fewest = 2
            draft.limit(next(iter(wanted.values())), f"{names.role}={EITHER.join(wanted)}")


def _is_liked(wish: Wish) -> bool:
    """“No longer than Heat” and “not as dark as Se7en” have nothing against the title."""
    return not (wish.is_negated or wish.has(Cue.LESS, Cue.SEEN))


def _is_cast(wish: Wish, maker: Maker) -> bool:
    """Many actors have directed a film or two."""
    is_star = wish.has(Cue.STARRING) or len(maker.rows) <= 2
    return is_star and not wish.has(Cue.BY, Cue.LIKE)


def _notch(wish: Wish) -> int:
    return A_BIT if wish.has(Cue.A_BIT) else VERY if wish.has(Cue.VERY) else PLAINLY


def _alternatives(wishes: list[Wish]) -> list[list[Wish]]:
    """Terms that “or” joins stand together, and every other wish alone."""
    groups: list[list[Wish]] = []
    for wish in wishes:
        pair = [*(groups[-1][-1:] if groups else []), wish]
        are_wanted = (
            isinstance(one.piece.sense, Term) and not (one.is_negated or one.has(Cue.LESS))
            for one in pair
        )
        if wish.or_previous and pair[1:] and all(are_wanted):
            groups[-1].append(wish)
        else:
            groups.append([wish])
    return groups
