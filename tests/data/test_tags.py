import numpy as np
import pytest

from engine.data.tags import scores as scoring
from tests.data import samples
from tests.data.samples import COUNTS, SCORES, UNTAGGED, add_recipe, read, score, write


def test_counts_follow_the_documented_formula(tmp_path):
    dataset = read(samples.own_with_counts(tmp_path))
    shares = np.arange(1, 19) / (20 + 50)
    knee, top = np.median(shares) / 2, np.percentile(shares, 98)
    expected = np.minimum(1, np.log(1 + shares / knee) / np.log(1 + top / knee))
    assert [score(dataset, "scary", item) for item in range(1, 19)] == pytest.approx(expected)


def test_synonyms_and_spellings_merge_and_ignored_tags_count_for_nothing(tmp_path):
    folder = samples.own_with_counts(tmp_path)
    plain = read(folder)
    spellings = {"scary": ["Spine-chilling", "spine_chilling"], "funny": ["Funny", "FUNNY "]}
    rows = [(item, spellings[tag][item % 2], count) for item, tag, count in COUNTS]
    rows += [(item, "Owned-books", 500) for item in samples.ITEMS]
    write(folder / "tags.csv", "item,tag,count", rows)
    add_recipe(folder, 'ignore_tags = ["own*"]\n[synonyms]\nscary = ["spine chilling"]')
    assert samples.contents(read(folder)) == samples.contents(plain)


def test_a_score_that_is_not_listed_is_unknown_unless_the_recipe_says_zero(own):
    write(own / "tags.csv", "item,tag,score", [row for row in SCORES if row[2] >= 0.5])
    assert np.isnan(score(read(own), "scary", 1))
    add_recipe(own, "missing_is_zero = true")
    dataset = read(own)
    assert score(dataset, "scary", 1) == 0
    assert np.isnan(score(dataset, "scary", UNTAGGED))


def test_a_genre_is_a_tag_but_never_replaces_one(own):
    write(own / "tags.csv", "item,tag,score", [*SCORES, (18, "Horror", 0.25)])
    dataset = read(own)
    assert score(dataset, "horror", 18) == 0.25
    assert (score(dataset, "comedy", 1), score(dataset, "comedy", 18)) == (1, 0)


def test_a_genre_among_the_synonyms_is_evidence(own):
    add_recipe(own, '[synonyms]\nscary = ["genre:horror"]')
    dataset = read(own)
    found = [score(dataset, "scary", item) for item in (10, 15, UNTAGGED)]
    assert found == pytest.approx([0.5, 0.6 + 0.4 * 0.75, 0.6])


def test_past_the_cap_the_recipes_tags_stay(own, monkeypatch):
    monkeypatch.setattr(scoring, "MAX_SCORED_TAGS", 2)
    write(own / "tags.csv", "item,tag,score", [*SCORES[1:], (1, "rare", 1)])
    add_recipe(own, "[synonyms]\nrare = []")
    assert read(own).tags.names == ["comedy", "funny", "horror", "rare"]
