"""Gives the words that are left to the sentence model, if it is installed."""

from dataclasses import replace

from engine.asking.pieces import Piece, Term, Unknown
from engine.errors import SteerError
from engine.ranking.dials import DialFinder
from engine.words import sentences

MOST_GUESSES = 2
SHORTEST = 4  # letters


def with_guesses(pieces: list[Piece], dials: DialFinder, notes: list[str]) -> list[Piece]:
    """Neighbouring words are tried as one phrase."""
    runs: list[list[int]] = []
    for at in (at for at, piece in enumerate(pieces) if _is_content(piece)):
        if runs and runs[-1][-1] == at - 1:
            runs[-1].append(at)
        else:
            runs.append([at])
    if runs and (missing := sentences.available()):
        notes.append(missing)
        return pieces
    guessed = list(pieces)
    for run in reversed(runs[:MOST_GUESSES]):
        typed = " ".join(pieces[at].typed for at in run)
        phrase = " ".join(pieces[at].phrase for at in run)
        try:
            term = Term(dials.steerable(phrase).name)
        except SteerError:
            continue
        guessed[run[0] : run[-1] + 1] = [
            replace(pieces[run[0]], sense=term, typed=typed, phrase=phrase)
        ]
        notes.append(f"“{typed}” is not in the vocabulary, so its dial is a guess.")
    return guessed


def _is_content(piece: Piece) -> bool:
    """The model would find some sense in a name or an adverb too."""
    is_name = piece.start > 0 and piece.typed.istitle()
    is_word = piece.phrase.isalpha() and len(piece.phrase) >= SHORTEST
    return piece.sense == Unknown() and is_word and not is_name and not piece.phrase.endswith("ly")
