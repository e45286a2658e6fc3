"""Titles without ratings are recommended, steered and liked, by their tags."""

import numpy as np
import pytest

import engine
from engine import SteerError
from tests import planted

RECENT = {
    "horror": ["Hereditary", "Get Out", "Midsommar", "Barbarian", "Talk to Me (2022)"],
    "animation": ["Coco", "Encanto", "Soul", "Luca"],
    "drama": ["Lady Bird", "Past Lives", "Aftersun", "Portrait of a Lady on Fire"],
}


def test_new_stock_is_placed_but_an_untagged_item_is_not(store):
    assert (store.data.items, store.data.placed) == (planted.ITEMS, 60)
    assert store.find("New 250").placed_by_tags
    assert not store.find("Untagged").modelled
    result = store.recommend(like=["New 250", "Untagged"])
    assert "Untagged has too few ratings" in result.notes[0]
    with pytest.raises(SteerError, match="None of those"):
        store.recommend(like="Untagged")


def test_new_stock_neither_swamps_nor_vanishes_and_suits_its_reader(store):
    lists = [store.recommend(user=user).items for user in store.user_ids[:40]]
    new = [[int(item.id) for item in items if item.placed_by_tags] for items in lists]
    assert 0.05 < sum(map(len, new)) / 400 < 0.4  # it is a fifth of the catalogue
    truth, alike = planted.traits(), []
    for user, own in zip(store.user_ids, new, strict=False):
        taste = truth[[int(entry.id) for entry in store.persona(f"user:{user}").history]].mean(0)
        alike += [taste @ truth[n - planted.ITEMS + 100] for n in own]
    assert np.mean(np.array(alike) > 0) > 0.9


def test_new_stock_leaves_classic_as_it_was(store, planted_build):
    without = engine.Recommender(planted_build)
    for user in store.user_ids[:5]:
        asked = {"user": user, "dials": {"scary": 2}, "steering": "classic", "top": 300}
        old, new = (model.recommend(**asked).items for model in (without, store))
        assert [item.id for item in old] == [item.id for item in new]


@pytest.mark.parametrize("genre", RECENT)
def test_a_recent_history_gets_mostly_recent_films_of_its_kind(films, genre):
    facts = [item.facts for item in films.recommend(like=RECENT[genre]).items]
    assert sum(card["year"] > 2016 for card in facts) > 5
    assert sum(genre in card["genres"] for card in facts) >= 8


def test_an_unrated_title_is_steered_and_explained(films):
    result = films.recommend(like=RECENT["drama"], dials={"funny": 3}, explain=True)
    new = next(item for item in result.items if item.placed_by_tags and not item.rank_at_rest)
    why = new.explanation
    assert why.taste + why.dials["funny"] == pytest.approx(new.score)
    assert why.dials["funny"] > 0
    assert why.reason.startswith("Because you liked")
    assert why.history[0].title.partition(" (")[0] in RECENT["drama"]


def test_classic_says_what_it_passes_over(films):
    result = films.recommend(like=["Coco", "Toy Story"], steering="classic", top=3000)
    assert not any(item.placed_by_tags for item in result.items)
    assert "passes over 1" in result.notes[0]
