"""No sequel before its earlier parts, no book twice, and caps that absorb no press."""

from collections import Counter

import pytest

from engine import Entry, Persona, RerankOptions

SAGA = {"40", "41", "42", "43", "44"}


def offered(store, history, unwanted=()):
    persona = Persona("me", "Me", "", tuple(map(Entry, ["20", *history])), unwanted)
    return {item.id for item in store.recommend(persona, in_order=True, top=1000).items}


@pytest.mark.parametrize(
    ("read", "next_up"),
    [
        ([], {"40"}),
        (["40"], {"41", "43"}),
        (["40", "41"], {"42", "43"}),
        (["44"], set()),
        (["42"], {"40"}),
    ],
)
def test_only_the_next_part_is_offered(store, read, next_up):
    assert offered(store, read) & SAGA == next_up


def test_a_part_that_was_rated_low_was_seen_but_an_unwanted_one_was_not(store):
    assert "41" in offered(store, [], (Entry("40", 1.0),))
    assert "41" not in offered(store, [], (Entry("40"),))


def test_a_second_edition_is_never_offered(store):
    assert len(offered(store, []) & {"50", "51"}) == 1
    assert not offered(store, ["50"]) & {"50", "51"}
    assert not offered(store, ["51"]) & {"50", "51"}


def test_the_default_offers_everything(store):
    assert {item.id for item in store.recommend("reader", top=1000).items} >= {*SAGA, "50", "51"}


def test_why_not_names_the_earlier_part(films):
    ranker = films.ranker("scifi", options=RerankOptions(in_order=True))
    found = ranker.why_not(films.find("Back to the Future Part III").id, among=[])
    assert "Back to the Future (1985) comes before it" in found.obstacle


@pytest.mark.parametrize("dials", [{}, {"sad": 2}])
def test_a_cap_holds_and_absorbs_no_press(store, dials):
    options, counted = RerankOptions(per_author=1, in_order=True), 0
    for user in store.user_ids[:12]:
        ranker = store.ranker(f"user:{user}", options=options)
        lists = [ranker.recommend(dials | {"funny": n}, watch="funny") for n in range(4)]
        assert all(max(Counter(item.author for item in r.items).values()) == 1 for r in lists)
        for notch in (1, 2, 3):
            if not ranker.has_run_out("funny", notch, dials):
                counted += 1
                assert lists[notch].mean > lists[notch - 1].mean
    assert counted >= 25


def test_a_series_is_capped(films):
    def bonds(**options):
        items = films.recommend(like=["GoldenEye", "Goldfinger"], **options).items
        return sum(item.facts["series"] == "James Bond" for item in items)

    assert bonds() > bonds(per_series=2) == 2
