"""What a person should know about a list that the list does not show."""

from collections.abc import Iterator

import numpy as np

from engine.ranking.eligibility import Eligibility
from engine.steering.controller import Controller, Notches

FEWEST_SHARED = 10  # of their own top titles, for people to have common ground


def about_setup(controller: Controller, steering: str, unrated: int) -> Iterator[str]:
    """`unrated` counts the titles of the history that this controller cannot use."""
    users, options, model = controller.users, controller.options, controller.model
    if not len(users.histories.items):
        yield f"With no history in this model, the most-rated {model.recipe.nouns} lead."
    elif (steering, options.placement) == ("classic", "ridge_fold_in") and (
        not users.ridge_fold_in.any()
    ):
        yield "ridge_fold_in needs ratings that differ, so the centroid stands in."
    if unrated:
        yield f"Classic steering needs ratings, so it passes over {unrated:,} of the history."
    if users.members and controller.needs_ratings:
        yield "Classic steering takes a group for one person with all of their histories."
    if options.per_author and not any(model.dataset.catalogue.authors):
        yield "This catalogue names no authors, so there is nothing to cap."
    if controller.held and not controller.can_hold:
        yield f"{steering.capitalize()} steering cannot hold a dial."


def about_group(shared: int, own_top: int) -> Iterator[str]:
    if shared < FEWEST_SHARED:
        titles = f"{shared or 'no'} title{'s' * (shared != 1)}"
        yield f"There is little common ground: their own top {own_top}s share {titles}."


def about_dials(controller: Controller, notches: Notches) -> Iterator[str]:
    for dial, notch in notches.items():
        if controller.has_run_out(notches, dial)[0]:
            way = "more" if notch > 0 else "less"
            yield f"Nothing {way} {dial.label} to offer within this taste."


def about_shortfall(
    controller: Controller, eligibility: Eligibility, listed: int, filtered: bool
) -> str:
    nouns, options = controller.model.recipe.nouns, controller.options
    reasons = eligibility.reasons(controller.model.recipe)
    if filtered:
        reasons.append("the filter cuts the rest")
    if (options.per_author or options.per_series) and listed < np.isfinite(controller.taste).sum():
        reasons.append("each author or series is capped")
    if controller.needs_ratings and eligibility.limits:
        reasons.append(f"classic steering lists only rated {nouns}")
    cause = "; ".join(reasons) or "the rest are in the history"
    return f"{f'Only {listed:,}' if listed else 'None'} can be listed: {cause}."
