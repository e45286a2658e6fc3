"""Decides which tag each name in the data counts towards."""

import fnmatch
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from engine.data.recipe import Recipe

Vocabulary = dict[str, list[int]]  # for each tag, the positions of the names that count for it


def folded(name: str) -> str:
    """“feel-good”, “feel_good” and “feel good.” are one tag."""
    return unicodedata.normalize("NFKC", name).replace("-", " ").replace("_", " ").strip(" .")


def vocabulary_of(names: Sequence[str], recipe: Recipe) -> Vocabulary:
    """Synonyms are merged into their tag, spellings into one, and ignored names left out."""
    spellings: dict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        spellings[folded(name)].append(position)

    tags: Vocabulary = {}
    merged: set[str] = set()
    named = {**dict.fromkeys(recipe.genre_tags, ()), **recipe.synonyms}
    for tag, synonyms in named.items():
        keys = {folded(name) for name in (tag, *synonyms)}
        merged |= keys
        if sources := sorted(position for key in keys for position in spellings.get(key, ())):
            tags[tag] = sources

    ignored = re.compile(
        "|".join(fnmatch.translate(folded(name)) for name in ("", *recipe.ignore_tags))
    )
    for key, sources in spellings.items():
        if key not in merged and not ignored.match(key):
            tags[min((names[position] for position in sources), key=lambda n: (len(n), n))] = (
                sources
            )
    return dict(sorted(tags.items()))
