"""The headers that are understood unaided. Case, spaces and punctuation in them do not matter."""

_ITEM_NOUNS = ("item", "movie", "film", "book", "product", "game", "track", "song", "show", "work")
_ITEM_IDS = tuple(f"{noun}_id" for noun in (*_ITEM_NOUNS, "anime", "article", "content"))
_ITEM_CODES = ("iid", "sku", "asin", "isbn")
_ITEM = (*_ITEM_IDS, *_ITEM_NOUNS, *_ITEM_CODES)
_USER_NOUNS = ("user", "customer", "reader", "member", "person", "reviewer", "viewer", "account")
_USER = (*(f"{noun}_id" for noun in _USER_NOUNS), *_USER_NOUNS, "uid", "username")

SPELLINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "ratings": {
        "user": _USER,
        "item": _ITEM,
        "rating": ("rating", "stars", "score", "rate", "book_rating", "user_rating", "value"),
    },
    "items": {
        "id": (*_ITEM_IDS, "id", *_ITEM_NOUNS, *_ITEM_CODES),
        "title": (
            "title",
            "name",
            *(f"{noun}_{word}" for noun in _ITEM_NOUNS for word in ("title", "name")),
        ),
        "author": ("author", "authors", "book_author", "creator", "artist", "writer", "director"),
        "genres": ("genres", "genre", "categories", "category"),
        "year": ("year", "release_year", "publication_year", "year_of_publication"),
        "imdb": ("imdb", "imdb_id", "tconst"),
        "isbn": ("isbn", "isbn13", "isbn10"),
    },
    "tags": {
        "item": (*_ITEM, "id"),
        "tag": ("tag", "tag_name", "tags", "label", "shelf", "keyword", "tag_id"),
        "score": ("score", "relevance", "weight", "value", "strength", "tag_score"),
        "count": ("count", "counts", "votes", "n", "frequency", "tag_count"),
        "user": _USER,
    },
    "tag_names": {"id": ("tag_id", "id"), "tag": ("tag", "tag_name", "name")},
    "cards": {"id": (*_ITEM, "id"), "title": ("title",), "genres": ("genres",)},
    "links": {"item": _ITEM, "imdb": ("imdb_id",)},
}

# MovieLens's `::` files have no header.
DAT_COLUMNS = {
    "ratings": ("user", "item", "rating", "time"),
    "items": ("id", "title", "genres"),
    "tags": ("user", "item", "tag", "time"),
}
