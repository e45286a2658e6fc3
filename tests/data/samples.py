"""One small invented catalogue, written out in each layout that can be read."""

import csv
import gzip
import json
import random
import zipfile

import openpyxl

from engine.data.locate import locate
from engine.data.read import read_dataset

ITEMS = range(1, 21)
UNRATED, UNTAGGED = 20, 19
TAGGED = [item for item in ITEMS if item != UNTAGGED]
RATINGS = [
    (user, item, 1 + (user * item + user) % 10 / 2 - 0.5)
    for user in range(1, 31)
    for item in ITEMS
    if item != UNRATED and (user + item) % 4
]
SCORES = [
    (item, tag, round(score, 2))
    for item in TAGGED
    for tag, score in (("scary", item / 20), ("funny", 1 - item / 20))
]
COUNTS = [(item, tag, round(20 * score)) for item, tag, score in SCORES if score]
TAG_IDS = {"scary": 7, "funny": 8}


def title(item):
    return f"Café Story {item}"


def genre(item):
    return "Horror" if item > 10 else "Comedy"


def write(path, header, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(
            [header.split(","), *rows]
        )


def write_lines(path, lines, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding)


def write_json(path, header, rows):
    write_lines(path, (json.dumps(dict(zip(header.split(","), row, strict=True))) for row in rows))


def own(folder):
    write(folder / "ratings.csv", "user,item,rating", RATINGS)
    write(folder / "items.csv", "id,title,genres", [(i, title(i), genre(i)) for i in ITEMS])
    write(folder / "tags.csv", "item,tag,score", SCORES)
    return folder


def own_with_counts(folder):
    write(own(folder) / "tags.csv", "item,tag,count", COUNTS)
    return folder


def own_with_a_column_for_each_tag(folder):
    rows = [(i, title(i), i / 20, 1 - i / 20) for i in TAGGED]
    write(own(folder) / "tags.csv", "item,title,scary,funny", rows)
    return folder


def movielens_with_genres(folder):
    write(folder / "ratings.csv", "userId,movieId,rating,timestamp", [(*r, 9) for r in RATINGS])
    films = [(i, f"{title(i)}, The (1999)", genre(i)) for i in TAGGED]
    films.append((UNTAGGED, f"{title(UNTAGGED)} (1999)", "(no genres listed)"))
    write(folder / "movies.csv", "movieId,title,genres", films)
    write(folder / "links.csv", "movieId,imdbId,tmdbId", [(i, f"{i + 500:07}", "") for i in ITEMS])
    return folder


def movielens_with_applications(folder):
    rows = [(user, item, tag.title(), 9) for item, tag, count in COUNTS for user in range(count)]
    write(movielens_with_genres(folder) / "tags.csv", "userId,movieId,tag,timestamp", rows)
    return folder


def movielens_with_genome(folder):
    rows = [(item, TAG_IDS[tag], score) for item, tag, score in SCORES]
    write(
        movielens_with_applications(folder) / "genome-scores.csv", "movieId,tagId,relevance", rows
    )
    write(folder / "genome-tags.csv", "tagId,tag", [(n, tag) for tag, n in TAG_IDS.items()])
    return folder


def movielens_with_colons(folder):
    write_lines(folder / "ratings.dat", (f"{u}::{i}::{stars}::9" for u, i, stars in RATINGS))
    films = (f"{i}::{title(i)} (1999)::{genre(i) if i in TAGGED else ''}" for i in ITEMS)
    write_lines(folder / "movies.dat", films, "latin-1")
    return folder


def goodbooks(folder):
    """Goodreads ids run backwards, so that a join on the wrong id gives the wrong book."""
    write(folder / "ratings.csv", "user_id,book_id,rating", RATINGS)
    write(
        folder / "books.csv",
        "book_id,goodreads_book_id,best_book_id,isbn,isbn13,authors,"
        "original_publication_year,original_title,title",
        [
            (
                i,
                21 - i,
                900 + i,
                306406152,
                "9.78e+12",
                "A.  Pen, Jr., B. Ink",
                "1999.0",
                "Old",
                title(i),
            )
            for i in ITEMS
        ],
    )
    shelves = [(21 - item, TAG_IDS[tag], count) for item, tag, count in COUNTS]
    shelves += [(21 - item, 9, 1000) for item in ITEMS]
    write(folder / "book_tags.csv", "goodreads_book_id,tag_id,count", shelves)
    write(folder / "tags.csv", "tag_id,tag_name", [(7, "horror"), (8, "humour"), (9, "to-read")])
    return folder


def book_genome(folder):
    root = folder / "book_dataset"
    write_json(root / "raw/ratings.json", "user_id,item_id,rating", RATINGS)
    books = [
        (i, f"https://example.org/book/show/{i}.Name", title(i), "A. Pen", 1999) for i in ITEMS
    ]
    write_json(root / "raw/metadata.json", "item_id,url,title,authors,year", books)
    write_lines(root / "raw/reviews.json", ["never read"])
    write(root / "scores/glmer.csv", "tag,item_id,score", [(t, i, s) for i, t, s in SCORES])
    write(root / "scores/tagdl.csv", "tag,item_id,score", [("scary", 1, -0.2)])
    return folder


def movie_genome(folder):
    root = folder / "movie_dataset_public_final"
    write_json(root / "raw/ratings.json", "user_id,item_id,rating", RATINGS)
    films = [(f"{title(i)}, The (1999)", "A. Lens", "B. Star", 3.5, f"{i:07}", i) for i in ITEMS]
    write_json(
        root / "raw/metadata.json", "title,directedBy,starring,avgRating,imdbId,item_id", films
    )
    write(root / "scores/glmer.csv", "tag,item_id,score", [(t, i, s) for i, t, s in SCORES])
    return folder


def old_genres(item):
    return [genre(item), "Children's"][: 1 + (item == 1)] if item in TAGGED else ["unknown"]


def ml_100k(folder):
    write_lines(folder / "u.data", (f"{u}\t{i}\t{stars}\t9" for u, i, stars in RATINGS))
    write_lines(folder / "u1.base", ["1\t1\t1\t9"])
    names = ["unknown", "Horror", "Children's", "Comedy"]
    write_lines(folder / "u.genre", [*(f"{name}|{n}" for n, name in enumerate(names)), ""])
    films = (
        f"{i}|{title(i)}, The (1999)|01-Jan-1999||http://example.org/?{i},a|"
        + "|".join(str(int(name in old_genres(i))) for name in names)
        for i in ITEMS
    )
    write_lines(folder / "u.item", films, "latin-1")
    return folder


def recbole(folder):
    header = "user_id:token\titem_id:token\trating:float\ttimestamp:float"
    write_lines(folder / "mini.inter", [header, *(f"{u}\t{i}\t{r}\t9" for u, i, r in RATINGS)])
    header = "item_id:token\tmovie_title:token_seq\trelease_year:token\tclass:token_seq"
    films = (f"{i}\t{title(i)}, The\t1999\t{' '.join(old_genres(i))}" for i in ITEMS)
    write_lines(folder / "mini.item", [header, *films])
    return folder


def lastfm(folder):
    plays = (f"{u}\t{i}\t{int(4**stars)}" for u, i, stars in RATINGS)
    write_lines(folder / "user_artists.dat", ["userID\tartistID\tweight", *plays])
    names = (f'{i}\t"Odd" {title(i)}' + '"' * (i == 3) for i in ITEMS)
    write_lines(folder / "artists.dat", ["id\tname", *names])
    tags = ["tagID\ttagValue", "7\theavy", "8\tfrançais", "9\tseen live", "10\tfavourites"]
    write_lines(folder / "tags.dat", tags, "latin-1")
    counts = [(i, TAG_IDS[tag], n) for i, tag, n in COUNTS] + [(i, 9 + i % 2, 5) for i in ITEMS]
    applied = (f"{u}\t{i}\t{tag}\t1\t4\t2009" for i, tag, n in counts for u in range(n))
    header = "userID\tartistID\ttagID\tday\tmonth\tyear"
    write_lines(folder / "user_taggedartists.dat", [header, *applied])
    return folder


def amazon(folder):
    reviews = [(stars, "3", f"A{u}", f"B{i:09}", 9) for u, i, stars in RATINGS]
    write_json(folder / "Films_5.json", "overall,vote,reviewerID,asin,unixReviewTime", reviews)
    shelves = ["Movies & TV", "Studio Specials", "Art, Music &amp; More", "</span>", "Long " * 20]
    products = [
        (
            [*shelves, genre(i)],
            ["<p>One.</p>", "Two"],
            f"{title(i)} &amp; <i>Co</i>",
            "X",
            f"B{i:09}",
        )
        for i in ITEMS
    ]
    products.append(([], [], "var aPageStart = (new Date()).getTime();", "", "B000000001"))
    write_json(folder / "meta_Films.json", "category,description,title,brand,asin", products)
    for path in list(folder.glob("*.json")):
        path.with_suffix(".json.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    return folder


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def zipped(folder):
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*"):
            archive.write(file, f"inner/{file.relative_to(folder)}")
        archive.writestr("__MACOSX/inner/._ratings.csv", b"\x00\x05")
    return path


def shuffle_rows(folder):
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        lines = path.read_bytes().splitlines(keepends=True)
        start = path.suffix in (".csv", ".inter") or path.name == "mini.item"
        lines[start:] = random.Random(0).sample(lines[start:], len(lines) - start)
        path.write_bytes(b"".join(lines))


def add_recipe(folder, text):
    (folder / "recipe.toml").write_text(f"format = 1\n{text}", encoding="utf-8")


def recipe_of(path):
    return locate(path, path.parent / "home")


def read(path):
    return read_dataset(recipe_of(path))


def contents(dataset):
    """All that a model is made from, in a form that == compares."""
    histories = dataset.histories
    arrays = (histories.starts, histories.items, histories.stars, dataset.tags.scores)
    columns = {name: value for name, value in vars(dataset.catalogue).items() if name != "row_of"}
    return columns, dataset.user_ids, dataset.tags.names, [repr(array.tolist()) for array in arrays]


def score(dataset, tag, item):
    return dataset.tags.scores[dataset.tags.row_of[tag], dataset.catalogue.row_of[str(item)]]
