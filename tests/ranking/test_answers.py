import numpy as np
import pytest

from engine.cache.build import BuildOptions
from engine.steering.controllers import CONTROLLERS
from engine.steering.retrieval import Shape
from engine.ranking.bench import Workbench
from engine.ranking.card import card
from engine.ranking.query import Query
from engine.ranking.why import why
from engine.ranking.why_not import why_not


@pytest.mark.parametrize(
    "shape", [RerankOptions(), RerankOptions(variety=0.4, per_author=2)], ids=["plain", "shaped"]
)
@pytest.mark.parametrize("steering", CONTROLLERS)
def test_a_change_that_why_not_offers_always_works(planted_bench, steering, shape):
    bench = planted_bench
    query = Query(bench.persona("reader"), steering=steering, shape=shape).turned("sad", 1)
    offered = 0
    for row in range(0, bench.dataset.n_items, 23):
        found, changed = why_not(bench, query, row, bench.model.dial_names), query
        for name, notch in found.change:
            changed = changed.turned(name, notch)
        if found.change:
            offered += 1
            assert row not in bench.listing(query).rows
            assert bench.listing(changed).rows[found.rank_after - 1] == row
    assert offered >= 2


def test_why_not_gives_the_rank_and_no_change_larger_than_one_that_works(film_bench):
    query, dials = Query(film_bench.persona("pixar")), film_bench.model.dial_names
    deep = film_bench.listing(Query(query.persona, top=30)).rows
    assert [why_not(film_bench, query, deep[n], dials).rank for n in (2, 24)] == [3, 25]
    newcomer = next(
        r for r in film_bench.listing(query.turned("scary", 2)).rows if r not in deep[:10]
    )
    assert sum(abs(notch) for _, notch in why_not(film_bench, query, newcomer, dials).change) <= 2


def test_why_not_names_what_no_dial_can_mend(film_bench):
    ids, pixar = film_bench.catalogue.ids, film_bench.persona("pixar")
    query = Query(pixar.not_wanting(ids[9]))
    rows = film_bench.catalogue.row_of[pixar.history[0].id], 9, film_bench.dataset.n_items
    seen, unwanted, thin = (why_not(film_bench, query, row, ["scary"]).obstacle for row in rows)
    assert "history" in seen
    assert "not wanted" in unwanted
    assert "too few ratings" in thin


def test_why_splits_off_the_score_at_rest_and_credits_the_history(film_bench):
    query = Query(film_bench.persona("horror"))
    listing = film_bench.listing(query.turned("scary", 2))
    found = why(film_bench, listing, listing.rows[0])
    assert found.parts.taste == pytest.approx(
        film_bench.listing(query).all_scores[found.row], abs=1e-5
    )
    assert found.parts.dials["scary"] > 0
    seen = {entry.id for entry in query.persona.history}
    assert len(found.history) == 5
    assert {film_bench.catalogue.ids[row] for row, _ in found.history} <= seen


def test_a_cards_ends_are_the_tags_ends_and_its_drags_are_its_synonyms(film_bench):
    found = card(film_bench, Query(film_bench.persona("pixar")), "scary")
    assert np.mean(found.dial.known[found.most]) > np.mean(found.dial.known[found.least]) + 0.5
    assert found.own_slope > 0.02
    assert dict(found.drags)["suspense"] > 0


def test_goodbooks_neighbours_make_sense(shared, tmp_path):
    bench = Workbench.load(shared("data/goodbooks"), tmp_path, wishes=BuildOptions(256, 100))
    for title, author in (("The Shining", "Stephen King"), ("Pride and Prejudice", "Jane Austen")):
        nearest = bench.model.space.neighbours(bench.search.resolve(title), 5)
        assert [bench.catalogue.author(row) for row, _ in nearest].count(author) >= 2
