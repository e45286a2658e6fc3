import pytest

from engine.errors import SteerError
from engine.personas.persona import Entry

IMDB = """Const,Your Rating,Title,Title Type
tt0133093,9,The Matrix,Movie
tt0114709,5,Toy Story,Movie
tt0093164,6,Heat,Movie
tt0959621,9,Breaking Bad: Pilot,tvEpisode
tt15398776,8,Oppenheimer\x1b[31m,Movie
"""


def test_stars_are_scaled_and_dislikes_shape_nothing(imported):
    persona = imported(IMDB).persona("me")
    assert persona.history == (Entry("matrix", 4.5), Entry("heat86", 3))
    assert persona.unwanted == (Entry("toy", 2.5),)


def test_json_keeps_the_files_scale_and_flags_what_is_not_modelled(imported):
    account = imported(IMDB).as_json()
    assert [(row["id"], row["rating"], row["modelled"]) for row in account["matched"]] == [
        ("matrix", 9, True),
        ("toy", 5, True),
        ("heat86", 6, False),
    ]
    assert account["skipped"] == [
        {"row": 4, "title": "Breaking Bad: Pilot", "reason": "TV Episode"}
    ]
    assert account["unmatched"] == [{"row": 5, "title": "Oppenheimer", "ambiguous": False}]


def test_the_summary_counts_every_row_and_names_a_larger_data_set(imported):
    text = " ".join(imported(IMDB).summary())
    for fact in ("5 rows from IMDb", "Matched 3", "TV Episode (1)", "1 title is not", "ml-latest"):
        assert fact in text


def test_of_several_viewings_the_last_rating_counts(imported):
    diary = "Date,Name,Year,Rating\n,Heat,1995,1\n,Heat,1995,4\n,Heat,1995,\n"
    assert imported(diary).persona("me").history == (Entry("heat", 4),)


def test_a_table_of_ones_own_says_which_scale_was_assumed(imported):
    result = imported("Title;Rating\nFrozen;8\nDuel;4")
    assert result.persona("me").history == (Entry("frozen", 4),)
    assert "Its ratings were taken to be out of 10." in result.summary()


def test_dislikes_and_unmodelled_films_alone_make_no_persona(imported):
    result = imported(IMDB.replace("9,The Matrix", "1,The Matrix"))
    with pytest.raises(SteerError, match="no film to build a taste from"):
        result.persona("me")


@pytest.mark.parametrize(
    ("file", "into", "noun", "data"),
    [
        ("storygraph_export.csv", "film", "film", "--data goodbooks"),
        ("storygraph_export.csv", "film", "item", "--data goodbooks"),
        ("imdb_ratings_new.csv", "book", "book", "--data films"),
    ],
)
def test_the_wrong_kind_of_catalogue_says_which_to_use(imported, exports, file, into, noun, data):
    with pytest.raises(SteerError, match=data):
        imported(exports / file, into, noun=noun)
