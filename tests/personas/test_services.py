"""What each service's columns mean, and that the summary says how they were taken."""

import zipfile

import pytest

from engine.errors import SteerError
from engine.personas.persona import Entry

TMDB = """TMDb ID,IMDb ID,Type,Name,Release Date,Season Number,Rating,Your Rating
603,tt0133093,movie,The Matrix,1999-03-31T00:00:00Z,,8.2,2.0
862,,movie,Toy Story,11/22/1995,,7.97,
1,tt1,tv,Heat,1995-01-01T00:00:00Z,,9.1,9.0
"""
ACTIVITY = """Profile Name,Start Time,Duration,Title,Supplemental Video Type
Ann,2024-01-02 20:00:00,00:10:00,The Matrix,
Ann,2024-01-03 20:00:00,00:10:00,The Matrix,
Ann,2024-01-03 20:00:00,00:00:07,Duel,
Ann,2024-01-03 20:00:00,01:50:00,Frozen,TRAILER
Ann,2024-01-04 20:00:00,00:50:00,Heat: Season 1: Pilot (Episode 1),
Kids,2024-01-05 20:00:00,0:30:00,Toy Story,
"""
LIBRARYTHING = """Book Id\tTitle\tPrimary Author\tDate\tRating\tCollections\tISBN
2767052\tInferno\tNiven, Larry\t1976\t5\tYour library\t[]
2\tSlaughterhouse-five\tVonnegut, Kurt, Jr.\t2009\t4.5\tRead but unowned, Wishlist\t
3\tMatilda\tDahl, Roald\t1988\t\tYour library, To read\t
4\tDer Marsianer – Roman\tWeir, Andy\t2014\t\tYour library\t[0804139024]
"""


def fates(result):
    """By row: the id and rating of a match, or the reason for a skip."""
    return {match.row: (match.id, match.rating) for match in result.matched} | {
        skip.row: skip.reason for skip in result.skipped
    }


def test_tmdbs_crowd_rating_is_passed_over_even_where_ones_own_is_blank(imported):
    result = imported(TMDB)
    assert fates(result) == {1: ("matrix", 2), 2: ("toy", None), 3: "TV Series"}
    assert result.summary()[1] == (
        "export.csv: title from “Name”; year from “Release Date”; id from “IMDb ID”; "
        "rating from “Your Rating”; type from “Type”. Passed over: TMDb ID, Season Number, Rating."
    )


def test_tmdbs_watchlist_is_known_by_its_name(imported):
    assert [match.id for match in imported(TMDB, name="watchlist_2024.csv").watchlist] == ["toy"]


@pytest.mark.parametrize(
    ("columns", "cells", "stars"),
    [
        ("Rating10", "4", 2),
        ("Rating,Rating10", "4,8", 4),
        ("Rating,Rating10", ",8", 4),
        ("Score (1-100)", "70", 3.5),
        ("Rating,My Score", "8.1,4", 4),
        ("Rating,Your Rating", "8.1,", None),
        ("IMDb Rating", "8.1", None),
    ],
)
def test_the_rating_of_a_table_of_ones_own(imported, columns, cells, stars):
    persona = imported(f"Title,Year,{columns}\nHeat,1995,{cells}\nDuel,1971,").persona("me")
    assert Entry("heat", stars) in persona.history + persona.unwanted


@pytest.mark.parametrize("column", ["Author Name", "Writer", "Written by", "Main author"])
def test_the_author_and_status_of_a_table_of_ones_own(imported, column):
    rows = "Matilda,Mary Shelley,read\nInferno,Dan Brown,finished\nThe Hobbit,Tolkien,Want to read"
    result = imported(f"Title,{column},Status\n{rows}", "book")
    assert fates(result) == {2: ("brown", None), 3: "to-read"}


def test_librarything(imported):
    result = imported(LIBRARYTHING, "book")
    assert fates(result) == {2: ("five", 4.5), 3: "to-read", 4: ("martian", None)}
    assert result.persona("me").watchlist == ("matilda",)


def test_librarythings_stray_bytes_do_not_spoil_its_utf_8(imported):
    result = imported(LIBRARYTHING.encode().replace(b"1976", b"1976\xe2\x80"), "book")
    assert result.matched[-1].title == "Der Marsianer – Roman"
    assert "export.csv is UTF-8 but for 2 broken bytes." in result.summary()


def test_bookwyrm(imported):
    text = """title,author_text,isbn_13,rating,shelf
Matilda,Mary Shelley,,5,read
Good Omens,"Terry Pratchett, Neil Gaiman",,4,
Sapiens,Yuval Noah Harari,,2,stopped-reading
Marsjanin,Andy Weir,9780804139021,,read"""
    assert fates(imported(text, "book")) == {
        2: ("omens", 4),
        3: "did-not-finish",
        4: ("martian", None),
    }


@pytest.mark.parametrize("date", ["1/2/12", "02.01.2012", "2012-01-02", "40910"])
def test_a_netflix_film_is_no_newer_than_its_viewing(imported, date):
    result = imported(f"Title,Date\nFrozen,{date}\nDuel,{date}")
    assert fates(result) == {2: ("duel", None)}


def test_netflix_episodes_are_counted_and_films_with_colons_found(imported):
    titles = [
        "Duel: Season 1: Pilot",
        "Frozen: Part 2: The Thaw",
        "Star Wars: Episode V: The Empire Strikes Back",
        "Ice Age: Continental Drift",
        "Psycho",
    ]
    result = imported("\n".join(["Title,Date", *(f'"{title}",1/2/24' for title in titles)]))
    assert fates(result) == {
        1: "TV Episode",
        2: "TV Episode",
        3: ("empire", None),
        4: ("ice", None),
    }
    assert result.unmatched[0].candidates[:2] == ["psycho", "psycho98"]


def test_netflix_activity_takes_one_profile_and_what_was_really_watched(imported):
    result = imported(ACTIVITY)
    assert fates(result) == {
        1: ("matrix", None),
        2: ("matrix", None),
        3: "watched under 15 minutes",
        4: "trailer or preview",
        5: "TV Episode",
        6: "another profile",
    }
    assert "Took the profile “Ann”; --profile names another: Kids." in result.summary()
    assert imported(ACTIVITY, profile="kids").item_ids == ["toy"]
    with pytest.raises(SteerError, match="no profile “Bob”"):
        imported(ACTIVITY, profile="Bob")


def test_netflixs_whole_zip(imported, tmp_path):
    with zipfile.ZipFile(tmp_path / "netflix-report.zip", "w") as archive:
        archive.writestr("CONTENT_INTERACTION/ViewingActivity.csv", ACTIVITY)
        archive.writestr("CONTENT_INTERACTION/Ratings.csv", "Profile Name,Title Name")
    result = imported(tmp_path / "netflix-report.zip")
    assert result.item_ids == ["matrix"]
    assert "Not read: CONTENT_INTERACTION/Ratings.csv." in result.summary()
