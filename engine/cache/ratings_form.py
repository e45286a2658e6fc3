"""The stored form of who rated what, which a Dataset and the Ratings within it share."""

from typing import TYPE_CHECKING, Any

from engine.cache.store import Stored
from engine.data.dataset import Dataset, FullCounts, Histories

if TYPE_CHECKING:
    from engine.data.ratings import Ratings


def stored_ratings(
    source: "Dataset | Ratings", more_facts: dict[str, Any], more_arrays: dict[str, Any]
) -> Stored:
    histories = source.histories
    facts = {"users": source.user_ids, "n_items": histories.n_items, "dropped": source.dropped}
    arrays = {"starts": histories.starts, "items": histories.items, "stars": histories.stars}
    if source.full_counts:
        facts["all_users"], arrays["item_counts"] = (
            source.full_counts.users,
            source.full_counts.item_counts,
        )
    return Stored(facts | more_facts, arrays | more_arrays)


def restored_ratings(stored: Stored) -> dict[str, Any]:
    """By the names of the fields that both have."""
    facts, arrays = stored.facts, stored.arrays
    sampled = "all_users" in facts
    return {
        "user_ids": facts["users"],
        "histories": Histories(
            arrays["starts"], arrays["items"], arrays["stars"], facts["n_items"]
        ),
        "dropped": facts["dropped"],
        "full_counts": FullCounts(facts["all_users"], arrays["item_counts"]) if sampled else None,
    }
