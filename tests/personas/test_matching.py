from dataclasses import replace

import pytest

IMDB = "Const,Your Rating,Title,Title Type,Year\n"


def match_of(result):
    return result.matched[0].id if result.matched else None


@pytest.mark.parametrize(
    ("title", "year", "item_id"),
    [
        ("Psycho", 1960, "psycho"),
        ("Psycho", 1999, "psycho98"),
        ("Psycho", 1962, None),
        ("Toy Story", 1999, None),
        ("Toy Story 3", 1999, None),
        ("Rocky 2", 1979, "rocky2"),
        ("Rocky", 1979, None),
        ("The Godfather Part II", 1974, "godfather"),
        ("The Godfather", 1974, None),
        ("The Empire Strikes Back", 1980, "empire"),
        ("Wallace & Gromit: A Close Shave", 1995, "shave"),
        ("Frozen: The Making Of", 2013, None),
        ("Frozen: Part One", 2013, "frozen"),
        ("Frozen: Part Two", 2013, None),
        ("Life of Brian", 1979, "brian"),
        ("X2", 2003, "x2"),
        ("Se7en", 1995, "seven"),
        ("8½", 1963, "fellini"),
        ("Nine", 2009, None),
        ("Gift", 2015, None),
        ("Moonlight", 2016, "moonlight"),
        ("Frozen", "", None),
    ],
)
def test_film_by_title_and_year(imported, title, year, item_id):
    assert match_of(imported(f'Date,Name,Year,Letterboxd URI\n,"{title}",{year},')) == item_id


@pytest.mark.parametrize(
    ("title", "authors", "item_id"),
    [
        ("The Hunger Games", "Suzanne Collins", "hunger"),
        ("The Hunger Games (The Hunger Games, #1-3)", "Suzanne Collins", None),
        ("The Hunger Games: Official Movie Companion", "Suzanne Collins", None),
        ("Divergent", "Veronica Roth", None),
        ("Inferno", "Dante", "dante"),
        ("Inferno", "Dan Brown", "brown"),
        ("Inferno", "Larry Niven", None),
        ("Inferno", "August Strindberg, Anthony Esolen", None),
        ("Inferno", "Eleanor Brown", None),
        ("Slaughterhouse 5", "Vonnegut, Kurt", "five"),
        ("Crime and Punishment (Penguin Classics)", "Fyodor Dostoevsky", "crime"),
        ("The Martian: A Novel", "Andy  Weir", "martian"),
        ("Sapiens", "Yuval Harari", "sapiens"),
        ("Sapiens: A Graphic History", "Yuval Noah Harari", None),
        ("Northern Lights", "Philip Pullman", "compass"),
        ("The Hobbit, or There and Back Again", "JRR Tolkien", "hobbit"),
        ("The Hobbit: A Graphic Novel", "J. R. R. Tolkien", None),
        ("Jurassic Park: The Lost World", "Michael Crichton", "lost"),
        ("Mistborn", "Brandon Sanderson", None),
        ("Saga (Saga, #2)", "Brian K. Vaughan", None),
        ("Saga: Volume 2", "Brian K. Vaughan", None),
        ("Prince Caspian (Narnia, #4)", "C. S. Lewis", "caspian"),
        ("Good Omens", "Neil Gaiman, Terry Pratchett", "omens"),
    ],
)
def test_book_by_title_and_author(imported, title, authors, item_id):
    text = f'Title,Authors,Read Status\n"{title}","{authors}",read'
    assert match_of(imported(text, "book")) == item_id


@pytest.mark.parametrize(
    ("book_id", "isbn", "item_id"),
    [
        ("2767052", "0804139024", "hunger"),
        ("2767052.0", "", "hunger"),
        ("1", '"=""0804139024"""', "martian"),
        ("1", "804139024", "martian"),
        ("2.767052E+06", "9.7808E+12", None),
    ],
)
def test_ids_come_before_titles(imported, book_id, isbn, item_id):
    text = f"Book Id,Title,Author,ISBN,My Rating\n{book_id},Another Edition,Someone,{isbn},4"
    assert match_of(imported(text, "book")) == item_id


def test_an_imdb_id_that_is_absent_never_falls_back_to_the_title(imported):
    result = imported(IMDB + "tt99999999,8,Psycho,Movie,1960\n,8,Psycho,Movie,1960")
    assert (result.matched, len(result.unmatched)) == ([], 2)


def test_a_catalogue_without_imdb_ids_is_searched_by_title_for_films_only(imported, catalogues):
    catalogues["film"] = replace(catalogues["film"], keys=[[] for _ in catalogues["film"].ids])
    result = imported(IMDB + "tt1,8,Psycho,Film,1960\ntt2,8,Heat,Série télévisée,1995")
    assert [match.id for match in result.matched] == ["psycho"]
    assert [skip.title for skip in result.skipped] == ["Heat"]


@pytest.mark.parametrize(
    "kind", ["tvEpisode", "Épisode télévisé", "Fernsehserie", "Videojuego", "टीवी सीरीज़"]
)
def test_the_title_type_only_explains_a_miss(imported, kind):
    result = imported(IMDB + f"tt0067023,8,Duel,{kind},1971\ntt5,8,Other,{kind},1971")
    assert (match_of(result), [skip.row for skip in result.skipped]) == ("duel", [2])


def test_a_plain_list_of_films(imported):
    lines = [
        "# seen",
        "1. Matrix, The",
        "- Psycho (1998)",
        "",
        "Paris, Texas",
        "Heat, 1986",
        "Blade Runner 2049",
        "Stand by Me",
        "Psycho",
    ]
    result = imported("\n".join(lines), name="seen.txt")
    ids = ["matrix", "psycho98", "paris", "heat86", "runner", "stand"]
    assert [match.id for match in result.matched] == ids
    assert [(miss.row, miss.ambiguous) for miss in result.unmatched] == [(7, True)]


def test_a_plain_list_of_books(imported):
    text = "Matilda\nInferno by Dan Brown\nMartian - Andy Weir\nInferno\nMatilda by Mary Shelley"
    result = imported(text, "book")
    assert [match.id for match in result.matched] == ["matilda", "brown", "martian"]
    assert [miss.ambiguous for miss in result.unmatched] == [True, False]
